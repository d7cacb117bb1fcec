"""A validated price history: sorted, unique, finite and positive."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from trendcast.dates.days import local_days, to_date, to_day, to_stamps
from trendcast.dates.spacing import usual_spacing
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.moments import Timeline

IN_MEMORY = "a Series"  # the location of prices that a program passed, and may have changed
LONGEST_DAILY_SPACING = 3  # in days: between trading days it averages 1.45


@dataclass(frozen=True)
class Source:
    """What the prices are, and where they came from."""

    name: str
    kind: Literal["yahoo", "file", "sample", "series"]
    symbol: str = ""
    location: str = ""  # tells apart series that share a name; it is never shown
    credit: str = ""
    currency: str = ""
    exchange: str = ""  # Yahoo's code
    stale: bool = False
    as_of: str = ""  # the date of a replay
    money_of: str = ""  # the month whose money real prices are in; empty for nominal prices
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class History:
    days: Ints  # since 1970-01-01
    closes: Floats
    source: Source

    @classmethod
    def validated(cls, days: Ints, closes: Floats, source: Source) -> History:
        """From rows in any order. Rows with no price (NaN or 0) are skipped, and identical ones merge."""
        if len(closes) and not 0 < closes.min() <= closes.max() < np.inf:
            priced = (closes != 0) & ~np.isnan(closes)
            days, closes = days[priced], closes[priced]
            for row in np.flatnonzero((closes < 0) | np.isinf(closes))[:1]:
                raise TrendcastError(f"{source.name}: {closes[row]} on {to_date(days[row])} is not a price.")
        if not len(closes):
            raise TrendcastError(f"{source.name} has no prices.")
        if not (days[1:] > days[:-1]).all():
            if clash := first_clash(days, closes):
                one, other = clash
                raise TrendcastError(
                    f"{source.name} has two prices for {to_date(days[one])}: {closes[one]} and "
                    f"{closes[other]}. Keep one close a day; intraday prices are not accepted."
                )
            days, kept = np.unique(days, return_index=True)
            closes = closes[kept]
        return cls(days, closes, source)

    @classmethod
    def from_series(cls, series: pd.Series[float]) -> History:
        if not isinstance(series, pd.Series):
            raise TrendcastError(f"Expected a pandas Series of prices by date, not a {type(series).__name__}.")
        name = "Prices" if series.name is None else str(series.name)
        source = Source(name, "series", location=IN_MEMORY, credit="a pandas Series")
        if known := series.attrs.get("trendcast"):  # left by `to_series`
            source = Source(**known)
            source = replace(source, name=source.name if name == "close" else name, location=IN_MEMORY)
            if source.kind != "sample":
                source = replace(source, kind="series", notes=())
        try:
            closes = np.asarray(series.to_numpy(float, na_value=np.nan), np.float64)
        except (TypeError, ValueError) as error:
            raise TrendcastError(f"{name} holds something that is not a number: {error}.") from None
        return cls.validated(local_days(series.index), closes, source)

    def to_series(self) -> pd.Series[float]:
        index = pd.DatetimeIndex(to_stamps(self.days), name="date")
        series = pd.Series(self.closes, index, name="close")
        series.attrs["trendcast"] = asdict(self.source)
        return series

    def __len__(self) -> int:
        return len(self.days)

    def date_at(self, position: int | np.integer) -> date:
        return to_date(self.days[position])

    @cached_property
    def log_closes(self) -> Floats:
        return np.log(self.closes)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.days)

    @cached_property
    def spacing_days(self) -> Floats:
        return usual_spacing(self.days)

    @property
    def is_daily(self) -> bool:
        return bool(self.spacing_days[-1] <= LONGEST_DAILY_SPACING)

    def keep(self, rows: Flags) -> History:
        return History(self.days[rows], self.closes[rows], self.source)

    def between(self, start: date | None, end: date | None) -> History:
        rows = (self.days >= to_day(start or date.min)) & (self.days <= to_day(end or date.max))
        if not rows.any():
            raise TrendcastError(
                f"{self.source.name} runs from {self.date_at(0)} to {self.date_at(-1)}, "
                "so --start and --as-of leave no prices."
            )
        replay = replace(self.source, as_of=str(end or self.source.as_of))
        return History(self.days[rows], self.closes[rows], replay)

    def noting(self, *notes: str) -> History:
        return replace(self, source=replace(self.source, notes=(*self.source.notes, *notes)))


def first_clash(days: Ints, closes: Floats) -> tuple[int, int] | None:
    """Two rows that give one day different prices."""
    order = np.argsort(days, kind="stable")
    clashes = np.flatnonzero((np.diff(days[order]) == 0) & (np.diff(closes[order]) != 0))
    return (int(order[clashes[0]]), int(order[clashes[0] + 1])) if len(clashes) else None


def label_column(labels: list[Any], rows: list[int]) -> pd.Categorical[Any]:
    """Each label on so many rows in turn, without a Python object for every row."""
    codes = np.arange(len(labels), dtype=np.min_scalar_type(-len(labels))).repeat(rows)
    return pd.Categorical.from_codes(codes, pd.Index(labels), validate=False)
