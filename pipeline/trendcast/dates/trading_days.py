"""When an exchange trades: its last finished day, and its days to come."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from trendcast.dates.months import days_into_month, month_of
from trendcast.dates.spacing import LONGEST_HOLIDAY
from trendcast.numerics.arrays import Ints

# Closing auctions and delayed feeds keep moving the last price for some minutes after the bell.
SETTLING_TIME = timedelta(minutes=30)
YEARS_OF_HOLIDAYS = 11  # past the longest usual horizon

_YAHOO_CODES = {
    "XNYS": "SNP DJI NIM NYQ NYS NMS NGM NCM NAS ASE PCX BTS WCB CXI CBO OPI PNK",
    "XLON": "FGI LSE IOB", "XFRA": "GER FRA STU MUN", "XPAR": "PAR", "XAMS": "AMS", "XBRU": "BRU",
    "XLIS": "LIS", "XMAD": "MCE", "XMIL": "MIL", "XSWX": "EBS ZRH", "XWBO": "VIE", "XDUB": "ISE",
    "XSTO": "STO", "XCSE": "CPH", "XHEL": "HEL", "XOSL": "OSL", "XWAR": "WSE", "XIST": "IST",
    "XTKS": "OSA JPX", "XHKG": "HKG", "XSHG": "SHH SHZ", "XKRX": "KSC KOE", "XTAI": "TAI TWO",
    "XSES": "SES", "XBOM": "BSE NSI", "XIDX": "JKT", "XKLS": "KLS", "XBKK": "SET", "XASX": "ASX",
    "XNZE": "NZE", "XTSE": "TOR TSI VAN", "BVMF": "SAO", "XMEX": "MEX", "XBUE": "BUE",
    "XJSE": "JNB", "XTAE": "TLV", "XSAU": "SAU", "ASEX": "ATH", "XSGO": "SGO", "XPRA": "PRA",
    "XBUD": "BUD", "XBOG": "BVC", "XPHS": "PHS", "XMOS": "MCX", "XKAR": "KAR", "24/7": "CCC",
}  # fmt: skip
_CALENDAR_NAMES = {code: name for name, codes in _YAHOO_CODES.items() for code in codes.split()}


class Session(NamedTuple):
    day: date
    settled_at: datetime


def now() -> datetime:
    return datetime.now(UTC)


def last_finished(exchange: str, by: date | None = None) -> Session:
    """The latest trading day, up to `by`, whose close is final.

    An unknown exchange is taken to trade on weekdays, and to have closed by midnight in UTC.
    """
    moment = now()
    by = min(by or date.max, moment.date() + timedelta(1))
    calendar = _calendar(exchange, by.year - 1, by.year)
    if calendar is not None:
        closes = calendar.closes[: str(by)]
        settled = closes[closes + SETTLING_TIME <= moment]
        return Session(settled.index[-1].date(), settled.iloc[-1].to_pydatetime() + SETTLING_TIME)
    day = _weekday_by(min(by, moment.date() - timedelta(1)))
    return Session(day, datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(1))


def last_possible(exchange: str, by: date | None = None) -> date:
    """The latest day whose close may be final. An unknown exchange may have closed today already."""
    today = min(by or date.max, now().date())
    known = _calendar(exchange, today.year - 1, today.year) is not None
    return last_finished(exchange, by).day if known else _weekday_by(today)


def _weekday_by(day: date) -> date:
    return day - timedelta(max(day.weekday() - 4, 0))


def days_after(past: Ints, exchange: str, years: int) -> tuple[Ints, int]:
    """The trading days that follow the daily history `past`, and the last that is no mere estimate."""
    today = past[-1].astype("datetime64[D]").item()
    calendar = _calendar(exchange, today.year, today.year + min(years, YEARS_OF_HOLIDAYS))
    known = past[-1:]
    if calendar is not None:
        known = np.union1d(known, calendar.sessions.to_numpy("datetime64[D]").astype(np.int64))
    guessed = _like_the_past(past, np.arange(known[-1] + 1, past[-1] + 366 * years + 31))
    return np.concatenate([known[known > past[-1]], guessed]), int(known[-1])


def _like_the_past(past: Ints, candidates: Ints) -> Ints:
    """Days on a weekday that traded lately, and not on a date, such as 1 January, that never does."""
    holes = past[1:][np.diff(past) > LONGEST_HOLIDAY]
    recent = past[past >= holes.max(initial=past[-1] - 3653)]
    weekdays = (recent if len(recent) > 7 else past)[-30:] % 7
    passed = np.arange(recent[0], recent[-1])
    chances = np.bincount(_date_in_year(passed[np.isin(passed % 7, weekdays)]), minlength=12 * 31)
    holidays = np.setdiff1d(np.flatnonzero(chances >= 3), _date_in_year(recent))
    return candidates[np.isin(candidates % 7, weekdays) & ~np.isin(_date_in_year(candidates), holidays)]


def _date_in_year(days: Ints) -> Ints:
    return month_of(days) % 12 * 31 + days_into_month(days)


@cache
def _calendar(exchange: str, first_year: int, last_year: int) -> Any:
    """The calendar for those years, or None where it is not known that far."""
    if exchange not in _CALENDAR_NAMES:
        return None
    import exchange_calendars  # slow to import, and files never need it

    try:
        return exchange_calendars.get_calendar(
            _CALENDAR_NAMES[exchange], start=f"{first_year}-01-01", end=f"{last_year}-12-31"
        )
    except ValueError:  # some exchanges announce their holidays only a year ahead
        return None
