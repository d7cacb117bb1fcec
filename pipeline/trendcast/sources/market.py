"""A symbol's closes: from the cache where it is current, else from Yahoo, else from the cache as it is."""

import re
from dataclasses import replace
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from trendcast.dates import trading_days
from trendcast.errors import LateClose, SourceUnavailable, TrendcastError
from trendcast.series.history import History
from trendcast.settings import Settings
from trendcast.sources.cache import DamagedCache, PriceCache

if TYPE_CHECKING:
    from trendcast.sources.providers.yahoo import Yahoo

WORTH_WAITING = timedelta(hours=4)  # after the close; a price that is later than this is not just late
_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_-]{0,31}")


class NothingCached(SourceUnavailable):
    """There was no download, and there is no cache to fall back on."""


def market_history(symbol: str, settings: Settings) -> History:
    symbol = symbol.strip().upper()
    if not _SYMBOL.fullmatch(symbol):
        raise TrendcastError(f"{symbol!r} is not a Yahoo symbol, such as ^GSPC. To read a file, use `csv`.")
    store, damage = PriceCache(settings.data_dir, symbol), ""
    try:
        history = store.read()
    except DamagedCache as error:
        history, damage = None, f" {error}"

    failure = "`offline` forbids a download"
    if not settings.offline and (history is None or settings.refresh or not _is_current(history, settings)):
        try:
            return _checked(store.update(_yahoo().download(symbol)), settings)
        except SourceUnavailable as error:
            failure = str(error)
            if history is not None:
                history = history.noting(f"{failure}, so the cache is used. It ends on {history.date_at(-1)}.")
    if history is None:
        kind = SourceUnavailable if damage else NothingCached
        remedy = "Run once without it" if settings.offline else "Try again later"
        raise kind(f"No prices for {symbol}: {failure}.{damage or ' Nothing is cached.'} {remedy}, or use `csv`.")
    return _checked(history, settings)


@cache
def _yahoo() -> "Yahoo":
    from trendcast.sources.providers.yahoo import Yahoo  # yfinance is slow to import, and often not needed

    return Yahoo()


def _is_current(history: History, settings: Settings) -> bool:
    last = history.date_at(-1)
    if settings.as_of is not None and last >= settings.as_of:
        return True
    return last >= trading_days.last_possible(history.source.exchange, settings.as_of)


def _checked(history: History, settings: Settings) -> History:
    if _is_current(history, settings):
        return history
    due = trading_days.last_finished(history.source.exchange, settings.as_of)
    if history.date_at(-1) >= due.day:
        return history
    problem = f"The prices of {history.source.symbol} end on {history.date_at(-1)}, but its market closed on {due.day}."
    if not settings.require_fresh:
        return replace(history, source=replace(history.source, stale=True)).noting(problem)
    may_yet_come = trading_days.now() - due.settled_at < WORTH_WAITING and due.day - history.date_at(-1) < timedelta(7)
    kind = LateClose if may_yet_come and not settings.offline else TrendcastError
    raise kind(" ".join([problem, *history.source.notes, "Try again later."]))
