"""Closes with dividends reinvested, each at the close of its ex-date."""

from dataclasses import replace
from datetime import date

import numpy as np

from trendcast.dates.days import local_days
from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.numerics.arrays import Floats
from trendcast.options.groups import PriceOptions
from trendcast.series.history import History
from trendcast.sources.loading import admitted
from trendcast.sources.market import market_history
from trendcast.sources.reference.monthly import sp500_yields

SP500, SP500_TOTAL = ("^GSPC", "^SPX"), "^SP500TR"
TOTAL_STARTS = date(1988, 1, 4)
_PAY_NOTHING = "CRYPTOCURRENCY", "CURRENCY", "FUTURE"


def adjust(parts: list[History], options: PriceOptions) -> list[History]:
    return [_reinvested(part, options) for part in parts]


def _reinvested(history: History, options: PriceOptions) -> History:
    source = history.source
    if source.origin == "provider" and source.symbol in (*SP500, SP500_TOTAL):
        return _sp500(history, options)
    if source.dividends or source.instrument in _PAY_NOTHING:
        return history
    if history.payout is not None:
        return _with(history, history.payout - history.payout[0])
    raise TrendcastError(
        f"The dividends of {source.name} are not known. Use a fund that tracks it, or go on with `dividends=False`."
    )


def _with(history: History, log_factors: Floats) -> History:
    return replace(history.scaled("dividends", np.exp(log_factors)), payout=None).described(dividends=True)


def _sp500(history: History, options: PriceOptions) -> History:
    """The total-return index, and before it starts, the price index with Shiller's dividends."""
    total: History | None
    if history.source.symbol == SP500_TOTAL:
        if history.date_at(0) > TOTAL_STARTS:
            return history
        try:
            price, total = _other(SP500[0], options), history
        except TrendcastError as error:
            return history.noting(f"It is not extended before 1988. {error}")
    else:
        price, total = history, _other(SP500_TOTAL, options) if history.date_at(-1) >= TOTAL_STARTS else None
    factors = np.full(len(price), np.nan)
    if total is not None:
        _, ours, theirs = np.intersect1d(price.days, total.days, assume_unique=True, return_indices=True)
        factors[ours] = total.log_closes[theirs] - price.log_closes[ours]
        price = price.described(stale=price.source.stale or total.source.stale).noting(*total.source.remarks)
        price = price.crediting(f"dividends from {SP500_TOTAL}")
    cause = "the total-return index has no close for them"
    if price.date_at(0) < TOTAL_STARTS:
        try:
            factors = _extended(price, factors, options)
            price = price.crediting("dividends before 1988 from Robert Shiller")
        except SourceUnavailable as error:
            cause += f", and the older dividends cannot be had ({error})"
    known = ~np.isnan(factors)
    result = _with(price, np.where(known, factors, 0)).only(known, cause)
    if history is total:  # it keeps its own name, and its closes are the quoted ones
        return replace(result, layers={}).described(
            name=history.source.name, symbol=SP500_TOTAL, slug=history.source.slug
        )
    return result


def _other(symbol: str, options: PriceOptions) -> History:
    try:
        return admitted(market_history(symbol, options), options)
    except TrendcastError as error:
        raise type(error)(f"The dividends need {symbol}. {error} Or go on with `dividends=False`.") from None


def _extended(price: History, factors: Floats, options: PriceOptions) -> Floats:
    """Each month's yield accrues day by day, up to the first factor that is known."""
    join = int(np.argmax(np.append(~np.isnan(factors[:-1]), True)))
    days = price.days[: join + 1]
    yields = sp500_yields(TOTAL_STARTS, options)
    month = np.searchsorted(local_days(yields.index), days, side="right") - 1
    accrued = (yields.to_numpy()[month.clip(0)] * np.diff(days, prepend=days[0]) / DAYS_PER_YEAR).cumsum()
    start = 0 if np.isnan(factors[join]) else factors[join] - accrued[-1]
    return np.concatenate([np.where(month >= 0, start + accrued, np.nan), factors[join + 1 :]])
