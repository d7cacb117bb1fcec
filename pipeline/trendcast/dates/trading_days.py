"""When an exchange trades: its last finished day, and its days to come."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from trendcast.dates.calendars import YEARS_AHEAD, Calendar, calendar_of
from trendcast.dates.days import to_date, to_day
from trendcast.dates.months import days_into_month, month_of
from trendcast.dates.spacing import LONGEST_HOLIDAY
from trendcast.numerics.arrays import Ints

# Closing auctions and delayed feeds keep moving the last price for some minutes after the bell.
SETTLING_TIME = timedelta(minutes=30)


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
        if calendar is not None:
            ends += [datetime.fromtimestamp(int(end), UTC) for end in calendar.closes[calendar.days == to_day(day)]]
        return max(ends, default=Bell("UTC", 86_400).on(day)) + SETTLING_TIME

    def finished_after(self, last: date, by: date | None = None) -> list[date]:
        """The trading days after `last` and up to `by` whose closes are final, of the latest few weeks."""
        by = min(by or date.max, now().date() + timedelta(1))
        days = np.arange(max(to_day(last), to_day(by) - 3 * LONGEST_HOLIDAY), to_day(by)) + 1
        if len(days) and (calendar := _calendar(self.exchange, by.year)) is not None:
            days = days[np.isin(days, calendar.days)]
        elif self.past is not None and len(self.past) > 7:
            days = _like_the_past(self.past, days)
        else:
            days = days[np.is_busday(days.astype("datetime64[D]"))]
        return [day for day in map(to_date, days) if self.has_settled(day)]


def days_after(past: Ints, exchange: str, years: int) -> tuple[Ints, int]:
    """The trading days that follow the daily history `past`, and the last that is no mere estimate."""
    today = past[-1].astype("datetime64[D]").item()
    calendar = _calendar(exchange, today.year)
    known = past[:0]
    if calendar is not None:
        end = to_day(date(today.year + min(years, YEARS_AHEAD), 12, 31))
        known = calendar.days[(past[-1] < calendar.days) & (calendar.days <= end)]
    known_until = int(known.max(initial=past[-1]))
    beyond = np.arange(known_until + 1, past[-1] + 366 * years + 31)
    return np.append(known, _like_the_past(past, beyond)) if len(beyond) else known, known_until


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


def _calendar(exchange: str, year: int) -> Calendar | None:
    return calendar_of(exchange, year, now().year)
