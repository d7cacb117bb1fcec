"""A validated price history: sorted, unique, finite and positive."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from trendcast.dates.days import to_date, to_day, to_stamps
from trendcast.dates.spacing import after_holes, spacing_before, usual_spacing
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.moments import Timeline
from trendcast.options.choices import Kind
from trendcast.series.remarks import Remark

LONGEST_DAILY_SPACING = 3  # in days: between trading days it averages 1.45


@dataclass(frozen=True)
class Source:
    """What the prices are, and where they came from. None, or "", is what nobody knows."""

    name: str
    origin: Literal["provider", "file", "sample", "series"]
    slug: str  # tells it from every other series, before any adjustment
    symbol: str = ""
    listed_as: str = ""  # its own name, where the user has given it another
    credit: str = ""
    currency: str = ""
    quoted_in: str = ""  # the currency before any adjustment
    exchange: str = ""  # Yahoo's code
    instrument: str = ""  # Yahoo's type, such as INDEX or ETF
    kind: Kind | None = None  # where the user gave it
    dividends: bool | None = None  # whether the closes include them
    real: bool | None = None
    money_of: str = ""  # the month whose money deflated prices are in
    weights: tuple[tuple[str, float], ...] = ()  # of a mix: each part's name and fraction
    blend: tuple[tuple[Kind, float], ...] = ()  # and each part's kind and fraction
    stale: bool = False  # its provider's market has closed again since
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class History:
    days: Ints  # since 1970-01-01
    closes: Floats
    source: Source
    payout: Floats | None = None  # the log growth, so far, of the dividends that the closes leave out
    layers: Mapping[str, Floats] = field(default_factory=dict)  # by adjustment: the log of its factor in each close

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

    def to_series(self) -> pd.Series[float]:
        return pd.Series(self.closes, pd.DatetimeIndex(to_stamps(self.days), name="date"), name="close", copy=True)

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

    @cached_property
    def gaps(self) -> Flags:
        """Where a hole in the data ends."""
        return after_holes(self.days, self.spacing_days)

    @cached_property
    def clock(self) -> Floats:
        """The days of history so far. A hole counts as one ordinary step, since nothing was seen in it."""
        steps = np.diff(self.days, prepend=self.days[0]).astype(np.float64)
        holes = np.flatnonzero(self.gaps)
        steps[holes] = spacing_before(self.spacing_days, holes)
        return steps.cumsum()

    @cached_property
    def returns(self) -> Floats:
        """The log return up to each close, and 0 at the first. One across a hole is scaled to its step on `clock`."""
        returns = np.diff(self.log_closes, prepend=self.log_closes[0])
        holes = np.flatnonzero(self.gaps)
        steps = [times[holes] - times[holes - 1] for times in (self.clock, self.days)]
        returns[holes] *= np.sqrt(steps[0] / steps[1])
        return returns

    def keep(self, rows: Flags) -> History:
        """Only these rows, and the remarks on the time that they span."""
        days = self.days[rows]
        remarks = tuple(remark for remark in self.source.remarks if remark.concerns(days[0], days[-1]))
        payout = None if self.payout is None else self.payout[rows]
        layers = {name: layer[rows] for name, layer in self.layers.items()}
        return History(days, self.closes[rows], replace(self.source, remarks=remarks), payout, layers)

    def between(self, start: date | None, end: date | None) -> History:
        if start is None and end is None:
            return self
        rows = (self.days >= to_day(start or date.min)) & (self.days <= to_day(end or date.max))
        if not rows.any():
            raise TrendcastError(
                f"{self.source.name} runs from {self.date_at(0)} to {self.date_at(-1)}, "
                "so `start` and `as_of` leave no prices."
            )
        return self.keep(rows)

    def only(self, rows: Flags, cause: str) -> History:
        """Without the rows that an adjustment cannot serve. If the last ones go, what is left is stale."""
        if rows.all():
            return self
        if not rows.any():
            raise TrendcastError(f"No prices of {self.source.name} are left: {cause}.")
        edges = np.flatnonzero(np.diff(rows, prepend=True, append=True)).reshape(-1, 2) - np.arange(2)
        remarks = (
            Remark(f"Prices are left out, as {cause}", (first, last)) for first, last in self.days[edges].tolist()
        )
        return self.keep(rows).noting(*remarks).described(stale=self.source.stale or not rows[-1])

    def scaled(self, adjustment: str, factors: Floats) -> History:
        """Each close times its factor, which is remembered so that a page can say what the adjustment did."""
        return replace(self, closes=self.closes * factors, layers={**self.layers, adjustment: np.log(factors)})

    def described(self, **facts: Any) -> History:
        """With these fields of its source changed."""
        return replace(self, source=replace(self.source, **facts))

    def crediting(self, source: str) -> History:
        return self.described(credit=f"{self.source.credit}, {source}")

    def noting(self, *remarks: Remark | str) -> History:
        added = (Remark(remark) if isinstance(remark, str) else remark for remark in remarks)
        return self.described(remarks=(*self.source.remarks, *added)) if remarks else self


def first_clash(days: Ints, closes: Floats) -> tuple[int, int] | None:
    """Two rows that give one day different prices."""
    order = np.argsort(days, kind="stable")
    clashes = np.flatnonzero((np.diff(days[order]) == 0) & (np.diff(closes[order]) != 0))
    return (int(order[clashes[0]]), int(order[clashes[0] + 1])) if len(clashes) else None


def label_column(labels: list[Any], rows: list[int]) -> pd.Categorical[Any]:
    """Each label on so many rows in turn, without a Python object for every row."""
    codes = np.arange(len(labels), dtype=np.min_scalar_type(-len(labels))).repeat(rows)
    return pd.Categorical.from_codes(codes, dtype=_categories(*labels), validate=False)


@lru_cache(maxsize=64, typed=True)
def _categories(*labels: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(labels))
