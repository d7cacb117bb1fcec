"""Several series as one, which starts at 100 and returns to its weights at the end of each period."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import cast

import numpy as np

from trendcast.dates.months import month_of
from trendcast.dates.spacing import HOLE_DAYS
from trendcast.errors import TrendcastError, listing
from trendcast.numerics.arrays import Floats, Ints
from trendcast.numerics.rebalancing import rebalanced
from trendcast.options.groups import PriceOptions
from trendcast.series.history import History, Source
from trendcast.series.kind import BY_VOLATILITY, kind_of
from trendcast.sources.reference.exchange_rates import whole_unit
from trendcast.storage.slugs import text_slug

START = 100.0
_MONTHS = {"1y": 12, "3m": 3, "1m": 1, "never": 0}


def adjust(parts: list[History], options: PriceOptions) -> list[History]:
    shares = np.array(cast(Sequence[float], options["weights"]))
    weights, source = shares / shares.sum(), _source([part.source for part in parts], shares, options)
    days = _shared_days(parts)
    rows = [np.searchsorted(part.days, days, side="right") - 1 for part in parts]
    months = _MONTHS[options["rebalance"]]
    resets = np.flatnonzero(np.diff(month_of(days) // months)) if months else days[:0]

    def mixed(columns: list[Floats]) -> Floats:
        prices = np.array([column[at] for column, at in zip(columns, rows, strict=True)])
        return START * rebalanced(prices, weights, resets)

    # What each adjustment did to the mix is found by mixing again without it, from the last to the first.
    columns, layers = [part.closes for part in parts], {}
    closes = value = mixed(columns)
    for name in reversed(dict.fromkeys(name for part in parts for name in part.layers)):
        columns = [column / np.exp(part.layers.get(name, 0)) for column, part in zip(columns, parts, strict=True)]
        without = mixed(columns)
        layers[name], value = np.log(value / without), without
    paying = [part.closes * np.exp(part.payout) for part in parts if part.payout is not None]
    payout = np.log(mixed(paying) / closes) if len(paying) == len(parts) else None
    kinds = [kind_of(part) for part in parts]
    for kind in set(kinds) - BY_VOLATILITY.keys():  # by its prices alone, a mix of mostly gold would pass for stocks
        if weights @ np.equal(kinds, kind) > 0.5:
            source = replace(source, kind=kind)
    if not options["kind"]:  # the mix's own volatility tells bonds from stocks, and does so without hindsight
        blend = (
            ("stocks" if kind in BY_VOLATILITY else kind, share) for kind, share in zip(kinds, weights, strict=True)
        )
        source = replace(source, blend=tuple(blend))
    return [History(days, closes, source, payout, layers).keep(np.ones(len(days), bool))]


def _shared_days(parts: list[History]) -> Ints:
    """On one market's holiday its last close stands, but not through a hole, nor between monthly prices."""
    common = reduce(np.intersect1d, (part.days for part in parts))
    if len(common) < 2:
        names = listing(part.source.name for part in parts)
        raise TrendcastError(f"{names} share too few dates to be mixed. They must overlap, and be dated alike.")

    def usable(days: Ints) -> Ints:
        days = days[(days >= common[0]) & (days <= min(part.days[-1] for part in parts))]
        for part in parts:
            days = days[days - part.days[np.searchsorted(part.days, days, side="right") - 1] <= HOLE_DAYS]
        return np.asarray(days)

    if all(part.is_daily for part in parts):
        return usable(reduce(np.union1d, (part.days for part in parts)))
    # Of two monthly parts, the one that is dated later in the month finds a fresh close of the other.
    widest = max(part.spacing_days[-1] for part in parts)
    return max((usable(part.days) for part in parts if part.spacing_days[-1] > widest / 1.5), key=len)


def _source(parts: list[Source], shares: Floats, options: PriceOptions) -> Source:
    def shared(fact: str) -> dict[str, object]:
        values = {getattr(part, fact) for part in parts}
        return {fact: values.pop()} if len(values) == 1 else {}

    labels, currencies = [part.symbol or part.name for part in parts], {whole_unit(part.currency) for part in parts}
    if len(currencies) > 1:
        raise TrendcastError(f"The series are in {listing(sorted(currencies))}. Choose one with `currency`.")
    name = ", ".join(f"{share:g}% {label}" for share, label in zip(shares, labels, strict=True))
    remarks = [
        replace(remark, text=f"{label}: {remark.text}")
        for label, part in zip(labels, parts, strict=True)
        for remark in part.remarks
    ]
    source = Source(
        name=name,
        origin=parts[0].origin,
        slug=text_slug(f"mix {name}", repr(([part.slug for part in parts], shares.tolist()))),
        credit=", ".join(dict.fromkeys(credit for part in parts for credit in part.credit.split(", "))),
        currency=currencies.pop(),
        weights=tuple(zip(labels, (shares / shares.sum()).tolist(), strict=True)),
        stale=any(part.stale for part in parts),
        remarks=tuple(remarks),
    )
    facts = shared("exchange") | shared("instrument") | shared("kind") | shared("dividends") | shared("real")
    return replace(source, **facts | ({"dividends": True} if options["dividends"] else {}))  # type: ignore[arg-type]
