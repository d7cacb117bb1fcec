"""A symbol's closes: from the cache where it is current, else from Yahoo, else from the cache as it is."""

import re
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from trendcast.dates import trading_days
from trendcast.errors import LateClose, SourceUnavailable, TrendcastError
from trendcast.options.groups import SourceOptions, as_of
from trendcast.series.history import History
from trendcast.series.remarks import sentences
from trendcast.sources.cache import DamagedCache, PriceCache

if TYPE_CHECKING:
    from trendcast.sources.providers.yahoo import Yahoo

WORTH_WAITING = timedelta(hours=4)  # after the close; a price that is later than this is not just late
_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_-]{0,31}")


class NothingCached(SourceUnavailable):
    """There was no download, and there is no cache to fall back on."""


def market_history(symbol: str, options: SourceOptions) -> History:
    symbol = symbol.strip().upper()
    if not _SYMBOL.fullmatch(symbol):
        raise TrendcastError(f"{symbol!r} is not a Yahoo symbol, such as ^GSPC. To read a file, use `csv`.")
    store, damage = PriceCache(Path(options["data_dir"]), symbol), ""
    try:
        history = store.read()
    except DamagedCache as error:
        history, damage = None, f" {error}"

    failure = "`offline` forbids a download"
    if not options["offline"] and (history is None or options["refresh"] or not _is_current(history, options)):
        try:
            return _checked(store.update(_yahoo().download(symbol)), options)
        except SourceUnavailable as error:
            failure = str(error)
            if history is not None:
                history = history.noting(f"{failure}, so the cache is used. It ends on {history.date_at(-1)}.")
    if history is None:
        kind = SourceUnavailable if damage else NothingCached
        remedy = "Run once without it" if options["offline"] else "Try again later"
        raise kind(f"No prices for {symbol}: {failure}.{damage or ' Nothing is cached.'} {remedy}, or use `csv`.")
    return _checked(history, options)


@cache
def _yahoo() -> "Yahoo":
    from trendcast.sources.providers.yahoo import Yahoo  # yfinance is slow to import, and often not needed

    return Yahoo()


def _is_current(history: History, options: SourceOptions) -> bool:
    last = history.date_at(-1)
    if (end := as_of(options)) and last >= end:
        return True
    return last >= trading_days.last_possible(history.source.exchange, as_of(options))


def _checked(history: History, options: SourceOptions) -> History:
    if _is_current(history, options):
        return history
    due = trading_days.last_finished(history.source.exchange, as_of(options))
    if history.date_at(-1) >= due.day:
        return history
    problem = f"The prices of {history.source.symbol} end on {history.date_at(-1)}, but its market closed on {due.day}."
    if not options["require_fresh"]:
        return history.described(stale=True).noting(problem)
    may_yet_come = trading_days.now() - due.settled_at < WORTH_WAITING and due.day - history.date_at(-1) < timedelta(7)
    kind = LateClose if may_yet_come and not options["offline"] else TrendcastError
    raise kind(" ".join([problem, *sentences(history.source.remarks), "Try again later."]))
