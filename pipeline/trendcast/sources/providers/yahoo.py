"""Daily closes from Yahoo. The only module that knows yfinance."""

import logging
import re
import tempfile
import time
from datetime import date
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import yfinance as yf
from yfinance.data import YfData
from yfinance.exceptions import YFException, YFPricesMissingError, YFRateLimitError, YFTzMissingError

from trendcast.dates import trading_days
from trendcast.dates.days import local_days, to_date, to_day
from trendcast.errors import SourceUnavailable, TrendcastError, listing
from trendcast.series.history import History
from trendcast.sources.cache import yahoo_source

TIMEOUT_SECONDS = 10
RETRY_WAITS_SECONDS = (1.0, 3.0)
PATIENCE_SECONDS = 20  # no new attempt starts after this long
PAUSE_SECONDS = 0.25  # between the starts of two downloads
REST_SECONDS = 60  # without any request, once several symbols in a row have failed
FAILURES_BEFORE_REST = 3
_LONGEST_REQUEST = pd.Timedelta(days=99 * 365)  # Yahoo refuses over a century of daily bars
_FAILURES = YFException, OSError, ValueError, LookupError, TypeError, AttributeError  # a broken reply raises any


class Yahoo:
    """Downloads one symbol at a time, and leaves a failing service alone."""

    def __init__(self) -> None:
        self._last_start = self._last_failure = -np.inf
        self._failures_in_a_row = 0
        self._cause = ""

    def download(self, symbol: str) -> History:
        """The whole history, on the exchange's own dates, without the bar of an open market."""
        if self._failures_in_a_row >= FAILURES_BEFORE_REST and time.monotonic() < self._last_failure + REST_SECONDS:
            raise SourceUnavailable(self._cause)
        _configure()
        time.sleep(max(self._last_start + PAUSE_SECONDS - time.monotonic(), 0))
        self._last_start = time.monotonic()
        for wait in (*RETRY_WAITS_SECONDS, None):
            try:
                history = _attempt(symbol)
            except SourceUnavailable as error:
                self._cause = str(error)
                if wait is None or time.monotonic() + wait > self._last_start + PATIENCE_SECONDS:
                    break
                time.sleep(wait)
            else:
                self._failures_in_a_row = 0
                return history
        self._failures_in_a_row += 1
        self._last_failure = time.monotonic()
        raise SourceUnavailable(self._cause)


@cache
def _configure() -> tempfile.TemporaryDirectory[str]:
    yf.config.debug.hide_exceptions = False
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)
    # yfinance's SQLite files lock and corrupt when shared, so each process gets disposable ones.
    folder = tempfile.TemporaryDirectory(prefix="trendcast-", ignore_cleanup_errors=True)
    yf.set_tz_cache_location(folder.name)
    return folder


def _attempt(symbol: str) -> History:
    YfData.cache_get.cache_clear()  # yfinance remembers replies, errors included
    try:
        return _whole_history(symbol)
    except _FAILURES as error:
        if _is_unknown(symbol, error):
            raise TrendcastError(f"Yahoo does not know the symbol {symbol}. Check its spelling.") from None
        if isinstance(error, YFRateLimitError):
            raise SourceUnavailable("Yahoo is limiting requests") from error
        problem = "could not be reached" if isinstance(error, OSError) else "sent no usable prices"
        raise SourceUnavailable(f"Yahoo {problem}") from error


def _is_unknown(symbol: str, error: Exception) -> bool:
    if isinstance(error, YFTzMissingError) or type(error).__name__ == "HTTPError":
        # An outage can look like this too. A short request needs no time zone, and gets Yahoo's own reason.
        try:
            _closes(yf.Ticker(symbol), period="5d")
        except _FAILURES as second:
            error = second
    reason = error.yahoo_reason if isinstance(error, YFPricesMissingError) else None
    return bool(re.search("no data found|delisted", reason or "", re.IGNORECASE))


def _whole_history(symbol: str) -> History:
    ticker = yf.Ticker(symbol)
    end = pd.Timestamp.now("UTC")
    closes = _closes(ticker, start=end - _LONGEST_REQUEST, end=end)
    meta = ticker.history_metadata  # read by key only: iterating over it makes more requests
    source = yahoo_source(
        symbol, meta.get("longName") or meta.get("shortName"), meta.get("currency"), meta.get("exchangeName")
    )
    unfinished = _first_unfinished_day(meta)
    first_trade = meta.get("firstTradeDate")
    while first_trade is not None and first_trade < (end := end - _LONGEST_REQUEST):
        start = max(first_trade - pd.Timedelta(days=1), end - _LONGEST_REQUEST)
        closes = pd.concat([_closes(ticker, start=start, end=end + pd.Timedelta(days=7)), closes])

    days = local_days(closes.index)
    prices = np.asarray(closes, np.float64)
    kept = ~pd.Index(days).duplicated(keep="last") & (days < to_day(unfinished))
    negative = [str(to_date(day)) for day in days[kept & (prices < 0)]]
    kept &= prices > 0
    if not kept.any():
        raise ValueError("no closes")
    history = History.validated(days[kept], prices[kept], source)
    return history.noting(f"Yahoo's close is negative, and left out, on {listing(negative)}.") if negative else history


def _closes(ticker: Any, **when: object) -> "pd.Series[float]":
    bars = ticker.history(auto_adjust=False, actions=False, repair=False, keepna=True, timeout=TIMEOUT_SECONDS, **when)
    closes: pd.Series[float] = bars["Close"]
    return closes


def _first_unfinished_day(meta: Any) -> date:
    session = meta["currentTradingPeriod"]["regular"]
    if trading_days.now() >= session["end"] + trading_days.SETTLING_TIME:
        return date.max
    day: date = session["start"].date()
    return day
