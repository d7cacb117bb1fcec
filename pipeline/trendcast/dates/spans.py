"""Windows and horizons as users spell them: `63`, `2w`, `3m`, `1y`, `all`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from trendcast.dates.months import first_day, month_of
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Ints

DAYS_PER_YEAR = 365.25
LONGEST_YEARS = 1000  # of a span: either side of any market's dates, that stays within the years 1 to 9999
MARCH = 2  # months after January
Spelled: TypeAlias = str | int | Iterable[str | int]
Role: TypeAlias = Literal["window", "horizon"]

_UNIT_NAMES = {"": "observation", "d": "day", "w": "week", "m": "month", "y": "year"}
_UNIT_DAYS = {"": 1, "d": 1, "w": 7, "m": DAYS_PER_YEAR / 12, "y": DAYS_PER_YEAR}


@dataclass(frozen=True)
class Span:
    label: str | int  # as the user spelled it
    size: int
    unit: str  # a key of _UNIT_NAMES, or "all"

    @classmethod
    def parse(cls, spelled: str | int, role: Role) -> Span:
        label = spelled.strip() if isinstance(spelled, str) else spelled
        text = str(label).lower()
        if text == "all" and role == "window":
            return cls(label, 0, "all")
        match = re.fullmatch(r"([1-9][0-9]{0,99}) ?([dwmy]?)", text)
        if not match:
            also = ", or all" if role == "window" else ""
            raise TrendcastError(
                f"{label!r} is not a {role}. Use a number of observations, or a span such as 2w, 3m or 1y{also}."
            )
        size, unit = int(match[1]), match[2]
        if size * _UNIT_DAYS[unit] > LONGEST_YEARS * DAYS_PER_YEAR:
            raise TrendcastError(f"The {label} {role} reaches beyond the range of dates. Choose a shorter one.")
        return cls(label, size, unit)

    @property
    def is_calendar(self) -> bool:
        return self.unit not in ("", "all")

    @property
    def canonical(self) -> str:
        """The same for `12m` and `1Y`."""
        unit, factor = {"y": ("m", 12), "w": ("d", 7)}.get(self.unit, (self.unit, 1))
        return f"{self.size * factor}{unit}"

    @property
    def in_words(self) -> str:
        if self.unit == "all":
            return "whole history"
        return f"{self.size:,} {_UNIT_NAMES[self.unit]}{'s' * (self.size > 1)}"

    def shift(self, days: Ints, direction: Literal[1, -1]) -> Ints:
        """Ascending days moved by this calendar span. A month after 31 January is February's last day."""
        if self.unit in "dw" or not len(days):
            return days + direction * self.size * (7 if self.unit == "w" else 1)
        # Days move together by the month, or for whole years from one March to the next.
        step = 12 if self.unit == "y" else 1
        first, last = month_of(days[[0, -1]]).tolist()
        months = np.arange(first - (first - MARCH) % step, last + step + 1, step)
        starts, new_starts = first_day(months), first_day(months + direction * self.size * step)
        bounds = days.searchsorted(starts)
        days_in = bounds[1:] - bounds[:-1]
        moved = days + (new_starts - starts)[:-1].repeat(days_in)
        return np.minimum(moved, (new_starts[1:] - 1).repeat(days_in))


WHOLE_HISTORY = Span("all", 0, "all")


def parse_spans(spelled: Spelled, role: Role) -> list[Span]:
    if isinstance(spelled, str):
        spelled = [part for part in spelled.split(",") if part.strip()]
    spans = [Span.parse(part, role) for part in (spelled if isinstance(spelled, Iterable) else [spelled])]
    if not spans:
        raise TrendcastError(f"No {role} was given. Name one, such as 1y.")
    return list({str(span.label): span for span in spans}.values())


@dataclass(frozen=True)
class Selection:
    spans: list[Span]
    left_out: list[str]  # a sentence for each default that the history cannot support


def select(asked: Spelled | None, default: str, role: Role, obstacle: Callable[[Span], str | None]) -> Selection:
    """The spans that have no obstacle. One that was asked for is refused rather than left out."""
    spans, left_out = [], []
    for span in parse_spans(default if asked is None else asked, role):
        reason = obstacle(span)
        if reason is None:
            spans.append(span)
        elif asked is None:
            left_out.append(f"The {span.label} {role} is left out: it {reason}.")
        else:
            raise TrendcastError(f"The {span.label} {role} {reason}. Choose another {role}, or more history.")
    return Selection(spans, left_out)
