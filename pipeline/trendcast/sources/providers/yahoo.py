"""Daily closes and dividends from Yahoo's chart service. The only module that knows yfinance.

yfinance keeps the session that Yahoo accepts: its browser's handshake, cookie and consent. The reply is read here,
because `Ticker.history` makes a second request for each symbol, remembers failures and drops Yahoo's reasons.
"""

import logging
import re
import tempfile
import threading
from collections.abc import Callable
from datetime import datetime, time
from functools import cache
from typing import Any
from urllib.parse import quote
from zoneinfo import ZoneInfo

import numpy as np
import orjson
import pandas as pd
import yfinance
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, stop_before_delay
from yfinance.exceptions import YFRateLimitError

from trendcast.dates import trading_days
from trendcast.dates.days import to_date, to_day
from trendcast.dates.trading_days import Bell
from trendcast.errors import SourceUnavailable
from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History
from trendcast.series.remarks import Remark
from trendcast.sources.pacing import Pace
from trendcast.sources.providers import Quotes, UnknownSymbol
from trendcast.sources.symbols import yahoo_source

TIMEOUT_SECONDS = 10
RETRY_WAITS_SECONDS = (1.0, 3.0)
PATIENCE_SECONDS = 20  # no new attempt starts after this long
PAUSE_SECONDS = 0.1  # between two requests, after the first burst
DAY = 86_400
_CHART = "https://query2.finance.yahoo.com/v8/finance/chart/"
_LONGEST_REQUEST = 99 * 365 * DAY  # Yahoo refuses over a century of daily bars
_NO_EXCHANGE = "YHD"  # where Yahoo keeps empty records of symbols that are none
_UNUSABLE = "Yahoo sent no usable prices"
_starting = threading.Lock()


class Yahoo:
    def __init__(self) -> None:
        self._pace = Pace(PAUSE_SECONDS)

    def download(self, symbol: str, since: int | None) -> Quotes:
        """On the exchange's own dates, without the bar of an open market."""
        end = int(trading_days.now().timestamp()) + DAY
        start = end - _LONGEST_REQUEST if since is None else (since - 1) * DAY
        retrying = Retrying(
            retry=retry_if_exception_type(SourceUnavailable),
            wait=lambda state: (*RETRY_WAITS_SECONDS, 0)[state.attempt_number - 1],
            stop=stop_after_attempt(len(RETRY_WAITS_SECONDS) + 1) | stop_before_delay(PATIENCE_SECONDS),
            reraise=True,
        )
        with self._pace.unless_failing():
            charts = [retrying(self._chart, symbol, start, end)]
            while since is None and charts[-1].first_trade < start:
                start, end = max(charts[-1].first_trade - DAY, start - _LONGEST_REQUEST), start + 7 * DAY
                charts.insert(0, retrying(self._chart, symbol, start, end))
            return _quotes(charts)

    def _chart(self, symbol: str, start: int, end: int) -> "_Chart":
        get = _getter()
        query = {"period1": start, "period2": end, "interval": "1d", "events": "div,splits,capitalGains"}
        self._pace.wait()
        try:
            content = get(_CHART + quote(symbol), params=query, timeout=TIMEOUT_SECONDS).content
        except YFRateLimitError as error:
            self._pace.slow_down()
            raise SourceUnavailable("Yahoo is limiting requests") from error
        except OSError as error:
            raise SourceUnavailable("Yahoo could not be reached") from error
        except Exception as error:  # only yfinance's code has run
            raise SourceUnavailable(_blaming_yfinance(error)) from error
        try:
            return _Chart(symbol, orjson.loads(content)["chart"])
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise SourceUnavailable(_UNUSABLE) from error


def _getter() -> Callable[..., Any]:
    """yfinance does not promise to keep this. Should it go, the cache and the spares carry on."""
    with _starting:
        _configure()
    try:
        get: Callable[..., Any] = yfinance.data.YfData().get
    except (AttributeError, TypeError) as error:
        raise SourceUnavailable(_blaming_yfinance(error)) from error
    return get


def _blaming_yfinance(error: Exception) -> str:
    return f"yfinance {yfinance.__version__} failed ({type(error).__name__}: {error}), and another release may work"


@cache
def _configure() -> tempfile.TemporaryDirectory[str]:
    logging.getLogger("yfinance").setLevel(logging.CRITICAL)
    # yfinance's SQLite files lock and corrupt when shared, so each process gets disposable ones.
    folder = tempfile.TemporaryDirectory(prefix="trendcast-", ignore_cleanup_errors=True)
    yfinance.set_tz_cache_location(folder.name)
    return folder


class _Chart:
    """One reply's fields. It only reads them, so whatever fails in here is the reply's fault."""

    def __init__(self, symbol: str, chart: Any) -> None:
        unknown = UnknownSymbol(f"Yahoo does not know the symbol {symbol}")
        if chart.get("error") and re.search("no data found|delisted", chart["error"]["description"], re.IGNORECASE):
            raise unknown
        result = chart["result"][0]
        meta, events = result["meta"], result.get("events") or {}
        if meta.get("exchangeName") == _NO_EXCHANGE and not result.get("timestamp"):
            raise unknown
        name = meta.get("longName") or meta.get("shortName")
        self.facts = symbol, name, meta.get("currency"), meta.get("exchangeName"), meta["instrumentType"]
        self.zone = ZoneInfo(meta["exchangeTimezoneName"])
        session = meta["currentTradingPeriod"]["regular"]
        self.opens, self.ends = (datetime.fromtimestamp(session[edge], self.zone) for edge in ("start", "end"))
        self.first_trade = int(meta.get("firstTradeDate") or 0)
        self.last_trade = datetime.fromtimestamp(meta.get("regularMarketTime") or 0, self.zone)
        self.last_price = float(meta.get("regularMarketPrice") or np.nan)
        self.stamps = np.array(result["timestamp"], np.int64)
        self.closes = np.array(result["indicators"]["quote"][0]["close"], np.float64).reshape(len(self.stamps))
        currency = str(meta.get("currency")).upper()
        self.dividends, self.gains = (
            {
                int(paid["date"]): float(
                    paid["amount"] if (paid.get("currency") or currency).upper() == currency else "nan"
                )
                for paid in events.get(kind, {}).values()
            }
            for kind in ("dividends", "capitalGains")
        )
        self.splits = {
            int(split["date"]): float(split["numerator"] / split["denominator"])
            for split in events.get("splits", {}).values()
            if min(split["numerator"], split["denominator"]) > 0
        }


def _quotes(charts: list[_Chart]) -> Quotes:
    latest = charts[-1]
    source = yahoo_source(*latest.facts)
    midnight = datetime.combine(latest.opens, time(), latest.zone)
    bell = Bell(latest.zone.key, int((latest.ends - midnight).total_seconds()))

    days = _local_days(np.concatenate([chart.stamps for chart in charts]), latest.zone)
    closes = np.concatenate([chart.closes for chart in charts])
    # Overnight the last bar is blank, and only the summary has its close.
    if len(days) and np.isnan(closes[-1]) and to_date(days[-1]) == latest.last_trade.date():
        closes[-1] = latest.last_price if latest.last_trade >= bell.on(to_date(days[-1])) else np.nan
    if not trading_days.Market(source.exchange, bell).has_settled(midnight.date()):
        closes[days >= to_day(midnight)] = np.nan
    days, closes = _last_of_each_day(days, closes)
    if not (closes > 0).any():
        raise SourceUnavailable(_UNUSABLE)
    negative = [Remark("Yahoo's close is negative, and left out", (day, day)) for day in days[closes < 0].tolist()]

    def by_day(kind: str) -> dict[int, float]:
        events = {stamp: size for chart in charts for stamp, size in getattr(chart, kind).items()}
        if not events:
            return {}
        return dict(zip(_local_days(np.array(list(events)), latest.zone).tolist(), events.values(), strict=True))

    history = History(days[closes > 0], closes[closes > 0], source).noting(*negative)
    return Quotes(history, bell, by_day("dividends"), by_day("gains"), by_day("splits"))


def _local_days(stamps: Ints, zone: ZoneInfo) -> Ints:
    local = pd.DatetimeIndex(stamps.view("datetime64[s]"), tz="UTC").tz_convert(zone).tz_localize(None)
    seconds = local.to_numpy().view(np.int64)
    # Where Yahoo mistakes summer time, a bar that is meant for midnight comes an hour or two early.
    early = (seconds % 3600 == 0) & (seconds % DAY >= 22 * 3600)
    return np.asarray(seconds // DAY + early)


def _last_of_each_day(days: Ints, closes: Floats) -> tuple[Ints, Floats]:
    priced = np.isfinite(closes)
    days, rows = np.unique(days[priced][::-1], return_index=True)
    return days, closes[priced][::-1][rows]
