"""A symbol's closes: from the cache where it is current, else from a provider, else from the cache as it is."""

import threading
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path

from trendcast.dates import trading_days
from trendcast.dates.days import to_day
from trendcast.errors import LateClose, SourceUnavailable, TrendcastError
from trendcast.options.groups import PriceOptions, as_of
from trendcast.series.history import History
from trendcast.series.mending import was_mended
from trendcast.series.remarks import DATES_IN_A_MESSAGE, Remark, sentences
from trendcast.sources.cache import DamagedCache, PriceCache
from trendcast.sources.payouts import with_payout
from trendcast.sources.providers import Loan, Provider, Quotes, UnknownSymbol
from trendcast.sources.symbols import index_called, may_be_ticker, require_symbol
from trendcast.sources.updating import HeldBack, borrowed, in_use, updated

WORTH_WAITING = timedelta(hours=4)  # after the close; a price that is later than this is not just late
UNKNOWN_HOLIDAYS = 5  # trading days in a row on which an exchange without a calendar may be shut
_starting = threading.Lock()


class NothingCached(SourceUnavailable):
    """There was no download, and there is no cache to fall back on."""


def market_history(name: str, options: PriceOptions) -> History:
    """`name` is a symbol, or what a well-known index is called."""
    name = name.strip().upper()
    index = index_called(name)
    if index is None:
        return _symbol_history(name, options)
    if may_be_ticker(name):
        hint = f"{name} is taken as a ticker. For the index, ask for {index}."
        try:
            return _symbol_history(name, options).noting(hint)
        except NothingCached as error:
            raise NothingCached(f"{error} {hint}") from None
        except UnknownSymbol:
            pass
    return _symbol_history(index, options).noting(f"{name} is taken to mean {index}.")


def _symbol_history(symbol: str, options: PriceOptions) -> History:
    require_symbol(symbol)
    store, damage = PriceCache(Path(options["data_dir"]), symbol), ""
    try:
        quotes = store.read()
    except DamagedCache as error:
        quotes, damage = None, f" {error}"

    failure: TrendcastError | None = None
    if not options["offline"] and (quotes is None or _needs_download(quotes, options)):
        with _starting:
            yahoo = _yahoo()
        try:
            quotes = updated(yahoo, store, quotes, options)
        except (SourceUnavailable, UnknownSymbol, HeldBack) as error:
            failure = error
            if quotes and isinstance(error, SourceUnavailable) and _missed(quotes, options):
                quotes = borrowed(store, quotes, options)
    if quotes is None:
        if isinstance(failure, UnknownSymbol):
            raise UnknownSymbol(f"{failure}. Check its spelling.")
        kind = SourceUnavailable if damage else NothingCached
        cause, remedy = (
            (failure, "Try again later") if failure else ("`offline` forbids a download", "Run once without it")
        )
        raise kind(f"No prices for {symbol}: {cause}.{damage or ' Nothing is cached.'} {remedy}, or use `csv`.")
    history = _paying(quotes, options, failure)
    if loan := _loan(quotes, options):
        days = loan.first, int(history.days[-1])
        history = history.noting(Remark(f"Yahoo was down, so these closes are from {loan.credit}", days))
        history = history.crediting(f"the latest closes from {loan.credit}")
    if failure and not (loan and isinstance(failure, SourceUnavailable) and not _missed(quotes, options)):
        history = history.noting(f"{failure}, so the cache is used. It ends on {history.date_at(-1)}.")
    return _judged(replace(quotes, history=history), options, failure)


@cache
def _yahoo() -> Provider:
    from trendcast.sources.providers.yahoo import Yahoo  # yfinance is slow to import, and often not needed

    return Yahoo()


def _missed(quotes: Quotes, options: PriceOptions) -> list[date]:
    return quotes.market.finished_after(quotes.history.date_at(-1), as_of(options))


def _needs_download(cached: Quotes, options: PriceOptions) -> bool:
    history = cached.history
    lacks_dividends = options["dividends"] and not history.source.instrument
    wants_raw = options["trust_prices"] and was_mended(history)
    return bool(
        options["refresh"] or lacks_dividends or wants_raw or _loan(cached, options) or _missed(cached, options)
    )


def _loan(quotes: Quotes, options: PriceOptions) -> Loan | None:
    return quotes.loan if quotes.loan and quotes.loan.first <= to_day(as_of(options) or date.max) else None


def _paying(quotes: Quotes, options: PriceOptions, failure: Exception | None) -> History:
    """With its dividends where they can be believed. Plain prices do not depend on them."""
    history, doubts = with_payout(quotes)
    source, doubts = history.source, in_use(doubts, options)
    if not options["dividends"]:
        return replace(quotes.history, payout=None if doubts else history.payout)
    if doubts:
        (cause,) = sentences(doubts, DATES_IN_A_MESSAGE)
        raise TrendcastError(f"{source.symbol}: {cause} Use a later `start`, or `dividends=False`.")
    if not source.instrument and source.dividends is None:
        cause = str(failure or "`offline` forbids a download")
        raise SourceUnavailable(f"The cache of {source.symbol} has no dividends yet, and {cause}.")
    return history


def _judged(quotes: Quotes, options: PriceOptions, failure: Exception | None) -> History:
    """Marked as stale, or refused under `require_fresh`, if a close is overdue or Yahoo has none to give."""
    history, market = quotes.history, quotes.market
    source, last = history.source, history.date_at(-1)
    missed = _missed(quotes, options)
    if source.instrument == "MUTUALFUND":  # its price comes hours after the bell, or the next day
        missed = missed[:-1]
    if missed and not failure and not market.knows_holidays:
        missed = missed if len(missed) > (1 if source.instrument == "CURRENCY" else UNKNOWN_HOLIDAYS) else []
    outage = isinstance(failure, SourceUnavailable)
    if not missed and (outage or not failure):
        return history
    overdue = [f"The prices of {source.symbol} end on {last}, but its market closed on {day}." for day in missed[-1:]]
    if not options["require_fresh"]:
        return history.described(stale=True).noting(*overdue)
    just_late = 0 < len(missed) < 5 and trading_days.now() - market.settled_at(missed[-1]) < WORTH_WAITING
    kind = LateClose if outage or (just_late and not options["offline"]) else TrendcastError
    causes = sentences(remark for remark in source.remarks if not remark.days)
    raise kind(" ".join([*overdue, *causes, "Try again later."]))
