"""Bringing a cache up to date: what to ask for, what may be stored, and whom to ask when Yahoo is down."""

import logging
from dataclasses import replace
from datetime import date
from typing import cast

import numpy as np

from trendcast.dates.days import to_date, to_day
from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.options.groups import SourceOptions, as_of
from trendcast.series.history import History
from trendcast.series.mending import TWO_UNITS, mended, split_adjusted, was_mended
from trendcast.series.quality import doubts, refusal
from trendcast.series.remarks import DATES_IN_A_MESSAGE, Remark, sentences
from trendcast.sources.cache import PriceCache
from trendcast.sources.merging import agree
from trendcast.sources.providers import Loan, Provider, Quotes, UnknownSymbol, spares

log = logging.getLogger(__name__)

OVERLAP = 15  # cached closes that an update asks for again
UNCHANGED = 1e-5  # Yahoo's closes have seven digits


class HeldBack(TrendcastError):
    """A download is probably wrong, and there is a cache that is not."""


class _NotToBeStored(Exception):
    def __init__(self, quotes: Quotes) -> None:
        self.quotes = quotes


def updated(yahoo: Provider, store: PriceCache, cached: Quotes | None, options: SourceOptions) -> Quotes:
    """From the latest days alone if they continue the cache, and else from the whole history."""
    good = mended(cached.without_loan().history) if cached else None
    is_trusted = options["trust_prices"]
    wants_all = options["refresh"] or (is_trusted and good and was_mended(good))
    if good and good.source.instrument and not wants_all:
        fresh = _mended(yahoo.download(store.symbol, _overlap_start(good)), good)
        if agree(good, fresh.history, UNCHANGED) and not (is_trusted and was_mended(fresh.history)):
            return _stored(store, fresh, cached, options)
    sent = yahoo.download(store.symbol, None)
    whole = _stored(store, _mended(sent, good), cached, options)
    # Even then the cache gets only mended prices, for the sake of other runs.
    return sent if is_trusted and was_mended(whole.history) else whole


def borrowed(store: PriceCache, cached: Quotes, options: SourceOptions) -> Quotes:
    """The cache, continued by the first spare provider that has later closes and agrees on the earlier ones."""
    own = cached.without_loan()
    history, since = own.history, _overlap_start(own.history)
    for spare in spares():
        try:
            lent = spare.download(store.symbol, since).history
            is_new = (lent.days > history.days[-1]) & [own.market.has_settled(to_date(day)) for day in lent.days]
            if lent.days[is_new].max(initial=0) <= cached.history.days[-1]:
                continue
            if not agree(history, lent):
                raise SourceUnavailable("its closes differ from the cache's")
            days, closes = np.append(history.days, lent.days[is_new]), np.append(history.closes, lent.closes[is_new])
            loan = Loan(lent.source.credit, int(lent.days[is_new][0]))
            return _stored(
                store, replace(own, history=History(days, closes, history.source), loan=loan), cached, options
            )
        except UnknownSymbol:
            continue
        except (SourceUnavailable, HeldBack) as error:
            log.info("No second source for %s: %s", store.symbol, error)
    return cached


def in_use(remarks: list[Remark], options: SourceOptions) -> list[Remark]:
    """Those that lie wholly between `start` and `as_of`."""
    first, last = to_day(cast(date | None, options["start"]) or date.min), to_day(as_of(options) or date.max)
    return [remark for remark in remarks if remark.days and first <= remark.days[0] and remark.days[1] <= last]


def _overlap_start(history: History) -> int:
    return int(history.days[-OVERLAP:][0])


def _mended(sent: Quotes, cached: History | None) -> Quotes:
    """Without what is certainly wrong, and in the cache's unit unless a split of 100 has just changed that."""
    adjusted = split_adjusted(sent.history, sent.splits)
    if cached and any(day >= _overlap_start(cached) and ratio in (0.01, 100) for day, ratio in sent.splits.items()):
        cached = None
    history, factor = mended(adjusted, cached), 1.0
    then, now = cached.source.currency if cached else "", history.source.currency
    if history is not adjusted and then != now and {then, now} <= TWO_UNITS.keys():
        history, factor = history.described(currency=then), 100.0 ** (TWO_UNITS[then] - TWO_UNITS[now])
    # Nothing tells whether the payments beside unadjusted closes were adjusted.
    known_from = (
        adjusted.days[np.argmax(adjusted.closes == sent.history.closes)] if adjusted is not sent.history else -np.inf
    )
    dividends, gains = (
        {day: paid * factor if day >= known_from else np.nan for day, paid in payments.items()}
        for payments in (sent.dividends, sent.gains)
    )
    return replace(sent, history=history, dividends=dividends, gains=gains)


def _stored(store: PriceCache, fresh: Quotes, cached: Quotes | None, options: SourceOptions) -> Quotes:
    """A new doubt enters a cache only if the user trusts it, or if it lies before `start` and no good cache is lost."""

    def vet(quotes: Quotes) -> Quotes:
        quotes = replace(quotes, history=mended(quotes.history))
        if cached and cached.loan and not quotes.loan:
            quotes = _with_rest_of_loan(quotes, cached)
        known = {doubt.days for doubt in doubts(mended(cached.history))} if cached else set()
        new = [doubt for doubt in doubts(quotes.history) if doubt.days not in known]
        if options["trust_prices"] or not new:
            return quotes
        if (found := in_use(new, options)) and not cached:
            raise refusal(quotes.history, found)
        if found:
            causes = " ".join(sentences(found, DATES_IN_A_MESSAGE))
            raise HeldBack(f"{causes} If that is real, add `trust_prices`. The download is held back")
        if cached or as_of(options):
            raise _NotToBeStored(quotes)
        return quotes

    try:
        return store.update(fresh, vet)
    except _NotToBeStored as unstored:
        return unstored.quotes


def _with_rest_of_loan(quotes: Quotes, cached: Quotes) -> Quotes:
    """Yahoo may come back with fewer days than were borrowed meanwhile."""
    ours, theirs = quotes.history, cached.history
    later = theirs.days > ours.days[-1]
    if not (cached.loan and later.any() and agree(cached.without_loan().history, ours)):
        return quotes
    days, closes = np.append(ours.days, theirs.days[later]), np.append(ours.closes, theirs.closes[later])
    loan = Loan(cached.loan.credit, int(theirs.days[later][0]))
    return replace(quotes, history=History(days, closes, ours.source), loan=loan)
