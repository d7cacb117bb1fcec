"""From Yahoo's dividends and capital gains to what a holder was paid, each sum once and in the unit of the closes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trendcast.numerics.arrays import Flags, Floats
from trendcast.series.history import History
from trendcast.series.mending import TWO_UNITS
from trendcast.series.quality import SHARES
from trendcast.series.remarks import Remark
from trendcast.sources.providers import Quotes

# Shares of the close on the ex-date. They are reasoned from ordinary yields and daily moves, not fitted.
SHOWS_IN_PRICE = 0.05
LARGE = 0.1  # the price must fall with such a payment
SURELY_TOO_LARGE = 0.25  # where it did not
TINY = 0.0004  # a hundredth of a generous payment


def with_payout(quotes: Quotes) -> tuple[History, list[Remark]]:
    """The history with its `payout`, and the payments in it that cannot be believed."""
    history = quotes.history
    if history.source.instrument not in SHARES:
        return history, []
    dividends, gains = (_yields(history, amounts) for amounts in (quotes.dividends, quotes.gains))
    falls = np.append(0, history.closes[:-1] / history.closes[1:] - 1)
    paid = dividends + np.where(_gains_are_included(dividends, gains, falls), 0, gains)

    nearby_fall = np.maximum.reduce([np.roll(falls, slip) for slip in (-1, 0, 1)])  # an ex-date may be a day out
    doubtful = np.isnan(paid) | (paid < 0) | ((paid > LARGE) & (nearby_fall < paid / 3))
    factors = np.ones(len(paid))
    if history.source.currency in TWO_UNITS:
        factors[doubtful & (paid > SURELY_TOO_LARGE) & (paid < 100 * LARGE)] = 0.01
        doubtful &= factors == 1
        tiny, usual = (paid > 0) & (paid < TINY), (paid * factors)[(paid >= TINY) & ~doubtful]
        if len(usual):
            factors[tiny & (paid > np.median(usual) / 300) & (paid < np.median(usual) / 30)] = 100
        elif TWO_UNITS[history.source.currency]:
            doubtful |= tiny

    def remarks(text: str, rows: Flags) -> list[Remark]:
        days, sums = history.days[rows].tolist(), (paid * history.closes)[rows]
        details = [
            "in another currency, or from before a split" if np.isnan(amount) else f"{amount:.6g}" for amount in sums
        ]
        return [Remark(text, (day, day), detail) for day, detail in zip(days, details, strict=True)]

    payout = np.log1p(np.where(doubtful, 0, paid * factors)).cumsum()
    mended = remarks("A dividend that is out by a factor of 100 is put in the unit of the prices", factors != 1)
    return replace(history, payout=payout).noting(*mended), remarks("Yahoo's dividend does not fit the price", doubtful)


def _yields(history: History, amounts: Mapping[int, float]) -> Floats:
    """Each amount as a share of the first close on or after its ex-date. The first close's buyer gets none."""
    rows = np.searchsorted(history.days, list(amounts))
    sums = np.bincount(rows, list(amounts.values()), len(history) + 1)
    return np.asarray(np.append(0, sums[1:-1]) / history.closes)


def _gains_are_included(dividends: Floats, gains: Floats, falls: Floats) -> Flags:
    """For some funds Yahoo adds the gains to the dividend as well. Then no dividend is smaller than its gain."""
    could_be = dividends >= gains
    return could_be & (could_be.all() | ((gains > SHOWS_IN_PRICE) & (falls < dividends + gains / 2)))
