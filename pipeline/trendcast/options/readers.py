"""Values as people type them. Each reader's annotation is what Prefect's form asks for."""

import math
import os
import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, Literal

from trendcast.options.choices import ModelName
from trendcast.options.declaring import coerced

LIKELY_FRACTION = 0.3  # nobody assumes so little growth, in per cent, without saying so
_DATE = re.compile(r"(\d{4})(?:[-/.]?(\d\d?)(?:[-/.]?(\d\d?)(?:[ T].*)?)?)?")


def path(value: str) -> Path:
    return Path(os.path.expanduser(value))  # noqa: PTH111  (Path's own raises on a name like ~prices.csv)


def paths(value: str | list[str]) -> list[Path] | None:
    return [path(each) for each in (value if isinstance(value, list | tuple) else [value])] or None


def path_or_series(value: str) -> Any:
    if getattr(value, "ndim", 1) != 1:
        raise ValueError("it must be a file or one Series")
    return value if hasattr(value, "to_numpy") else path(value)


def name_or_function(value: ModelName) -> Any:
    return value if callable(value) else coerced(value, ModelName)


def first_day(value: str | int) -> date:
    year, month, day = _date_parts(value)
    return date(year, month or 1, day or 1)


def last_day(value: str | int) -> date:
    year, month, day = _date_parts(value)
    return date(year, month or 12, day or monthrange(year, month or 12)[1])


def _date_parts(value: str | int) -> tuple[int, int, int]:
    match = _DATE.fullmatch(str(value).strip())
    if not match or not all(int(part or 1) for part in match.groups()):
        raise ValueError("it must be a date like 2020-03-23, a month like 2020-03, or a year")
    return int(match[1]), int(match[2] or 0), int(match[3] or 0)


def spans(role: Literal["window", "horizon"]) -> Callable[[Any], Any]:
    def read(value: str | int | list[str | int]) -> list[str | int]:
        from trendcast.dates.spans import parse_spans

        return [span.label for span in parse_spans(value, role)]

    return read


def one_span(value: str | int) -> str | int:
    from trendcast.dates.spans import Span

    return Span.parse(value, "window").label


def currency(value: str) -> str:
    if value in ("GBp", "ZAc"):  # pence and cents
        return value
    if not re.fullmatch(r"[A-Za-z]{3}", str(value).strip()):
        raise ValueError("it must be a currency's code of three letters, like EUR")
    return value.strip().upper()


def wanted_currency(value: str) -> str:
    """Pence are GBX, since a file's name cannot tell GBp from GBP."""
    return currency(value).replace("GBp", "GBX")


def percent(low: float, high: float) -> Callable[[Any], float]:
    def read(value: float | str) -> float:
        text = str(value).strip().removesuffix("%").replace(",", ".")
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e-?\d+)? ?", text) or not low <= float(text) <= high:
            raise ValueError(f"it must be in per cent, from {low:g} to {high:g}")
        return float(text)

    return read


def growth(value: float | str) -> float:
    rate = percent(-50, 100)(value)
    if 0 < abs(rate) < LIKELY_FRACTION and "%" not in str(value):
        raise ValueError(f"it is in per cent a year, so write {100 * rate:g}, or {rate:g}% if that little is meant")
    return rate


def weights(value: str | list[float]) -> tuple[float, ...]:
    if hasattr(value, "keys"):
        raise ValueError("it must be a list, in the order of the series")
    shares = tuple(map(percent(0, 100), re.split("[,/]", value) if isinstance(value, str) else value))
    if not math.isclose(sum(shares), 100, abs_tol=0.011):  # thirds, to two decimals
        raise ValueError(f"they must sum to 100, not {sum(shares):g}")
    return shares


def money(value: float | str) -> float | None:
    """0 is none. 10,000 and 10 000 are thousands. 10.000 is refused: it is ten to some, and ten thousand to others."""
    text = re.sub(r"(?<=\d)[,_' ](?=\d{3}(?!\d))", "", str(value).strip())
    unclear = isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)
    if unclear or not re.fullmatch(r"\d+\.?\d*(e[-+]?\d+)?", text) or float(text) > 1e15:
        raise ValueError("it must be a sum of money, like 10000 or 499.50")
    return float(text) or None


def whole(low: int, high: int) -> Callable[[Any], int]:
    def read(value: int) -> int:
        if not re.fullmatch(r"\d+(\.0)?", str(value)) or not low <= float(value) <= high:
            raise ValueError(f"it must be a whole number from {low} to {high}")
        return int(float(value))

    return read
