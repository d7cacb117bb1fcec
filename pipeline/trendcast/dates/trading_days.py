"""When an exchange trades: its last finished day, and its days to come."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from trendcast.dates.days import to_date, to_day
from trendcast.dates.months import days_into_month, month_of
from trendcast.dates.spacing import LONGEST_HOLIDAY
from trendcast.numerics.arrays import Ints

# Closing auctions and delayed feeds keep moving the last price for some minutes after the bell.
SETTLING_TIME = timedelta(minutes=30)
YEARS_OF_HOLIDAYS = 11  # past the longest usual horizon

_YAHOO_CODES = {
    # American futures trade on most holidays, but settle on the days of the stock market.
    "XNYS": "SNP DJI NIM NYQ NYS NMS NGM NCM NAS ASE PCX BTS WCB CXI CGI CBO OPI PNK OQB OQX CME CBT CMX NYM NYB",
    "XLON": "FGI LSE IOB", "XFRA": "GER FRA STU MUN BER DUS HAM", "XPAR": "PAR", "XAMS": "AMS", "XBRU": "BRU",
    "XLIS": "LIS", "XMAD": "MCE", "XMIL": "MIL", "XSWX": "EBS ZRH", "XWBO": "VIE", "XDUB": "ISE",
    "XSTO": "STO", "XCSE": "CPH", "XHEL": "HEL", "XOSL": "OSL", "XWAR": "WSE", "XIST": "IST",
    "XTKS": "OSA JPX", "XHKG": "HKG", "XSHG": "SHH SHZ", "XKRX": "KSC KOE", "XTAI": "TAI TWO",
    "XSES": "SES", "XBOM": "BSE NSI", "XIDX": "JKT", "XKLS": "KLS", "XBKK": "SET", "XASX": "ASX",
    "XNZE": "NZE", "XTSE": "TOR TSI VAN CNQ NEO", "BVMF": "SAO", "XMEX": "MEX", "XBUE": "BUE",
    "XJSE": "JNB", "XTAE": "TLV", "XSAU": "SAU", "ASEX": "ATH", "XSGO": "SGO", "XPRA": "PRA",
    "XBUD": "BUD", "XBOG": "BVC", "XPHS": "PHS", "XMOS": "MCX", "XKAR": "KAR", "24/7": "CCC",
    "XICE": "ICE", "XTAL": "TAL", "XRIS": "RIS", "XLIT": "LIT", "XBSE": "BVB",
}  # fmt: skip
_CALENDAR_NAMES = {code: name for name, codes in _YAHOO_CODES.items() for code in codes.split()}


class Bell(NamedTuple):
    """When a day's trading ends."""

    zone: str
    seconds: int  # after midnight there

    def on(self, day: date) -> datetime:
        return datetime.combine(day, time(), ZoneInfo(self.zone)) + timedelta(seconds=self.seconds)


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Market:
    """An exchange's sessions, by its calendar and by the provider's bell: whichever ends later."""

    exchange: str
    bell: Bell | None = None
    past: Ints | None = None  # a series' days, which show the week of an exchange that has no calendar

    @property
    def knows_holidays(self) -> bool:
        return _calendar(self.exchange, now().year) is not None

    def has_settled(self, day: date) -> bool:
        return day < now().date() - timedelta(2) or self.settled_at(day) <= now()

    def settled_at(self, day: date) -> datetime:
        """When that day's close is final. With nothing known, trading is taken to end at midnight in UTC."""
        calendar = _calendar(self.exchange, day.year)
        ends = [self.bell.on(day)] if self.bell else []
        if calendar is not None and str(day) in calendar.closes:
            ends.append(calendar.closes[str(day)].to_pydatetime())
        return max(ends, default=Bell("UTC", 86_400).on(day)) + SETTLING_TIME

    def finished_after(self, last: date, by: date | None = None) -> list[date]:
        """The trading days after `last` and up to `by` whose closes are final, of the latest few weeks."""
        by = min(by or date.max, now().date() + timedelta(1))
        days = np.arange(max(to_day(last), to_day(by) - 3 * LONGEST_HOLIDAY), to_day(by)) + 1
        if len(days) and (calendar := _calendar(self.exchange, by.year)) is not None:
            days = days[np.isin(days, _sessions(calendar))]
        elif self.past is not None and len(self.past) > 7:
            days = _like_the_past(self.past, days)
        else:
            days = days[np.is_busday(days.astype("datetime64[D]"))]
        return [day for day in map(to_date, days) if self.has_settled(day)]


def days_after(past: Ints, exchange: str, years: int) -> tuple[Ints, int]:
    """The trading days that follow the daily history `past`, and the last that is no mere estimate."""
    today = past[-1].astype("datetime64[D]").item()
    calendar = _calendar(exchange, today.year, min(years, YEARS_OF_HOLIDAYS))
    known = past[-1:]
    if calendar is not None:
        known = np.union1d(known, _sessions(calendar))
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


def _sessions(calendar: Any) -> Ints:
    return np.asarray(calendar.sessions.to_numpy("datetime64[D]"), np.int64)


@cache
def _calendar(exchange: str, year: int, years_ahead: int = 0) -> Any:
    """The calendar for those years, or None where it is not known that far."""
    if exchange not in _CALENDAR_NAMES:
        return None
    import exchange_calendars  # slow to import, and files never need it

    try:
        return exchange_calendars.get_calendar(
            _CALENDAR_NAMES[exchange], start=f"{year - 1}-01-01", end=f"{year + years_ahead}-12-31"
        )
    except ValueError:  # some exchanges announce their holidays only a year ahead
        return None
