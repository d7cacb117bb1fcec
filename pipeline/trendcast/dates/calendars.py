"""Exchanges' sessions, from exchange_calendars."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache, partial
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from trendcast.numerics.arrays import Ints
from trendcast.storage.scratch import remembered

YEARS_AHEAD = 11  # past the longest usual horizon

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
_building = threading.Lock()


class Calendar(NamedTuple):
    days: Ints
    closes: Ints  # in seconds since 1970
    last_year: int


def calendar_of(exchange: str, year: int, this_year: int) -> Calendar | None:
    """One that covers `year` and the year before, or None. Building one is slow, so recent years share theirs."""
    if exchange not in _CALENDAR_NAMES:
        return None
    with _building:
        calendar = _loaded(_CALENDAR_NAMES[exchange], this_year - 2 if 0 <= this_year - year <= 1 else year - 1)
    return calendar if calendar and year <= calendar.last_year else None


@cache
def _loaded(name: str, first_year: int) -> Calendar | None:
    key = f"calendar-{name.replace('/', '')}-{first_year}-{version('exchange_calendars')}"
    built = remembered(key, partial(_built, name, first_year))
    return Calendar(np.array(built[0]), np.array(built[1]), built[2]) if built else None


def _built(name: str, first_year: int) -> tuple[list[int], list[int], int] | None:
    import exchange_calendars  # with the building, it takes as long as three pages

    # Some exchanges announce their holidays only a year ahead.
    for last_year in (first_year + later for later in (YEARS_AHEAD + 2, 3, 2, 1)):
        start, end = datetime(first_year, 1, 1), datetime(last_year, 12, 31)
        with suppress(ValueError), _holidays_only_between(start, end):
            closes = exchange_calendars.get_calendar(name, start=start, end=end).closes
            days, moments = closes.index.to_numpy("datetime64[D]"), closes.to_numpy("datetime64[s]")
            return days.view("int64").tolist(), moments.view("int64").tolist(), last_year
    return None


@contextmanager
def _holidays_only_between(start: datetime, end: datetime) -> Iterator[None]:
    """By default pandas works out every holiday up to 2200, which is most of what a calendar costs."""
    from pandas.tseries.holiday import AbstractHolidayCalendar

    rules: Any = AbstractHolidayCalendar
    usual = rules.start_date, rules.end_date
    rules.start_date, rules.end_date = datetime(start.year - 1, 1, 1), datetime(end.year + 1, 12, 31)
    try:
        yield
    finally:
        rules.start_date, rules.end_date = usual
