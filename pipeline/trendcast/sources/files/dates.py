"""A column of dates, in whichever one spelling the whole column uses."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.days import to_day
from trendcast.dates.months import days_into_month, first_day, month_of
from trendcast.dates.zones import DAY
from trendcast.numerics.arrays import Flags, Ints
from trendcast.options.choices import DateOrder
from trendcast.sources.files.counted_dates import NOT_A_DATE, SERIAL_NUMBERS, counted_days, unix_seconds
from trendcast.sources.files.numbers import BadCell
from trendcast.sources.files.vocabulary import month_number

CENTURY_DAYS = 36_525
TAIWAN_YEAR_ZERO = 1911

_WORD = r"[^\W\d_]{2,12}"
_BREAK = r"(?:[-/.,年月년월] ?| de |\.[-/]| |(?<=\d)(?=[A-Za-z]{3}\d)|(?<=[^\W\d_]{3})(?=\d))"
_CLOCK = (
    r"(?: ?\(\w+\)|,[一二三四五六日])?(?:(?:T|,? +)(?:\w\w )?\d\d?[:.h]?\d\d(?:[:.]?\d\d(?:[.,]\d+)?)?"
    r" ?(?:[AaPp][Mm])? ?(?:[A-Z]{1,4}|Uhr)?(?:[-+]\d\d?:?\d*)?)?"
)
_DATE = re.compile(
    rf"(?:{_WORD}\.?,? )?(\d{{1,4}}|{_WORD})(?:st|nd|rd|th)?{_BREAK}(\d\d?|{_WORD})(?:st|nd|rd|th)?"
    rf"{_BREAK}(\d{{4}}|\d\d?)[.日일]?{_CLOCK}"
)
_COMPACT = re.compile(rf"(1[6-9]\d\d|20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?:\.0+|\d{{6}})?{_CLOCK}")
_MONTH = re.compile(
    rf"(\d{{4}})(?:[-/ ]|[- ]?[Mm](?=\d)|年|(?=[A-Z][a-z]))(\d\d?|{_WORD})月?"
    r"|(0[1-9]|1[0-2]|[1-9](?![.]))[-/.]((?:18|19|20)\d\d)"
    rf"|({_WORD})(?:{_BREAK}(?=\d{{4}})|-)(\d{{4}}|\d\d)"
)
_QUARTER = re.compile(r"(\d{4})[- ]?[Qq]([1-4])")
# Only in a column that is known to hold dates, since they look like any other number.
_RUN_TOGETHER = [
    (re.compile(r"(19\d\d|20\d\d)(0[1-9]|1[0-2])"), r"\1-\2"),
    (re.compile(r"(1[0-4]\d)(0[1-9]|1[0-2])([0-3]\d)"), r"\1-\2-\3"),
    (re.compile(r"(\d\d)(\d\d)(\d\d|19\d\d|20\d\d)"), r"\1-\2-\3"),
]
_ISO_LINES = re.compile(r"(?:[12]\d{3}-\d\d-\d\d\n)*+")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?\S* ?([ap]m)?", re.IGNORECASE)
_IN_UTC = "Z", "UTC", "GMT", "+00:00", "+0000", "+00"
_COUNT = re.compile(r"-?\d{1,19}(?:\.\d+)?")
_month_number = lru_cache(maxsize=1000)(month_number)


@dataclass(frozen=True)
class Dates:
    days: Ints  # NOT_A_DATE where the cell holds none
    short_years: bool = False  # they had two digits, and are placed within one century for now
    serial: bool = False  # they were a spreadsheet's day numbers
    order: DateOrder | None = None  # of day and month, where the cells left it open
    utc_seconds: Ints | None = None  # where the cells are moments in UTC, whose days may not be the market's


def is_written_date(cell: str) -> bool:
    return _fields(cell) is not None


def is_unmistakable_date(cell: str) -> bool:
    """Unlike 10.2015, which is a price far more often than a month."""
    return is_written_date(cell) and not is_count(cell)


def is_count(cell: str) -> bool:
    """Could be a Unix time or a spreadsheet's serial number."""
    return bool(_COUNT.fullmatch(cell))


def parse_dates(cells: list[str], order: DateOrder | None, days_ahead: int = 1) -> Dates:
    """Two-digit years fall in the century that ends `days_ahead` of today."""
    if _ISO_LINES.fullmatch("\n".join(cells) + "\n"):
        with suppress(ValueError):  # the general reading names the cell
            return Dates(np.array(cells, "datetime64[D]").view(np.int64))
    latest = trading_days.now().date() + timedelta(days_ahead)
    codes, distinct = pd.factorize(np.array(cells, dtype=object))
    try:
        dates = _parse_distinct(distinct.tolist(), order, latest)
    except BadCell as bad:
        raise BadCell(cells.index(distinct[bad.position]), str(bad)) from None
    seconds = None if dates.utc_seconds is None else dates.utc_seconds[codes]
    return replace(dates, days=dates.days[codes], utc_seconds=seconds)


def padded_taiwanese_years(cells: list[str], heading: str) -> list[str]:
    """Until 2010 they had two digits, which only later rows or the header's script tell from 1999."""
    if "盤" in heading or re.search(r"\n1[0-4]\d/", "\n".join(["", *cells])):
        return [re.sub(r"^(?=[7-9]\d/\d\d?/\d\d?$)", "0", cell) for cell in cells]
    return cells


def seconds_into_day(cell: str) -> int:
    if not (clock := _TIME.search(cell)):
        return 0
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else int(clock[1])
    return 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)


def unwind_centuries(days: Ints) -> Ints:
    """Take one series with two-digit years back a century wherever it wraps, from its newest row."""
    steps = np.diff(days)
    ascending = (steps > 0).sum() >= (steps < 0).sum()
    if min((steps > 0).sum(), (steps < 0).sum()) > max(0.05 * len(steps), 1):
        return days  # the rows are in no order, so their places say nothing
    backwards = days[::-1] if ascending else days
    centuries = np.concatenate([[0], np.round(np.diff(backwards) / CENTURY_DAYS).cumsum()]).astype(np.int64)
    if to_day(trading_days.now().date()) - backwards[0] > 0.9 * CENTURY_DAYS:
        centuries -= 1  # the newest row is just ahead of today, not a lifetime ago
    unwound = first_day(month_of(backwards) - 1200 * centuries) + days_into_month(backwards)
    return unwound[::-1] if ascending else unwound


def _parse_distinct(cells: list[str], order: DateOrder | None, latest: date) -> Dates:
    digits = [cell for cell in cells if cell.isdigit()]
    for pattern, spaced in _RUN_TOGETHER:
        if 2 * len(digits) > len(cells) and all(map(pattern.fullmatch, digits)) and not all(map(_fields, digits)):
            cells = [pattern.sub(spaced, cell) if cell.isdigit() else cell for cell in cells]
            break
    fields = [_fields(cell) for cell in cells]
    written = np.array([each is not None for each in fields])
    days = np.full(len(cells), NOT_A_DATE)
    if 2 * written.sum() < len(cells):
        counts = np.array([is_count(cell) for cell in cells])
        if counts.sum() > written.sum():
            numbers = np.array(cells)[counts].astype(np.float64)
            if (seconds := unix_seconds(numbers)) is None:
                days[counts] = counted_days(numbers)
                return Dates(days, serial=int(numbers.max()) in SERIAL_NUMBERS)
            moments = days.copy()
            moments[counts], days[counts] = seconds, seconds // DAY
            return Dates(days, utc_seconds=moments)
    if not written.any():
        return Dates(days)
    table = np.array([each for each in fields if each is not None]).T
    spelled = [cell for cell, each in zip(cells, fields, strict=True) if each]
    try:
        order = _settled(table, order, latest, spelled)
    except BadCell as bad:
        raise BadCell(int(np.flatnonzero(written)[bad.position]), str(bad)) from None
    days[written] = _reading(table, order, latest)[0]
    short_years = bool((table[:3].max(axis=0) < 100).all())
    in_utc = not short_years and all(cell.endswith(_IN_UTC) for cell in spelled)
    seconds = days * written * DAY + [*map(seconds_into_day, cells)] if in_utc else None
    return Dates(days, short_years, order=order if (table[3] == _OPEN).any() else None, utc_seconds=seconds)


_OPEN, _YEAR_FIRST, _MONTH_FIRST, _MONTH_IN_MIDDLE = range(4)


def _fields(cell: str) -> tuple[int, int, int, int] | None:
    """The date's three numbers as written, and what the spelling fixes of their order."""
    cell = (cell if cell.isascii() else unicodedata.normalize("NFKC", cell)).removeprefix("'")
    if match := _DATE.fullmatch(cell) or _COMPACT.fullmatch(cell):
        a, b, c = match.groups()
    elif match := _MONTH.fullmatch(cell):
        month = match[2] or match[3] or match[5]
        number = int(month) if month.isdigit() else _month_number(month)
        return (int(match[1] or match[4] or match[6]), number, 1, _YEAR_FIRST) if number else None
    elif match := _QUARTER.fullmatch(cell):
        return int(match[1]), 3 * int(match[2]) - 2, 1, _YEAR_FIRST
    else:
        return None
    if not a.isdigit():
        return (_month_number(a), int(b), int(c), _MONTH_FIRST) if b.isdigit() and _month_number(a) else None
    if not b.isdigit() and not _month_number(b):
        return None
    if len(a) > 2 and int(a) < 1000:
        is_taiwanese = len(a) == 3 and 70 <= int(a) < 150 and b.isdigit() and len(c) <= 2
        return (int(a) + TAIWAN_YEAR_ZERO, int(b), int(c), _YEAR_FIRST) if is_taiwanese else None
    fixed = _YEAR_FIRST if len(a) > 2 else _OPEN if b.isdigit() else _MONTH_IN_MIDDLE
    return int(a), int(b) if b.isdigit() else _month_number(b), int(c), fixed


def _reading(table: Ints, order: DateOrder, latest: date) -> tuple[Ints, Flags]:
    """The days if the open cells are in this order, and which of them exist."""
    a, b, c, fixed = table
    year_first = (fixed == _YEAR_FIRST) | ((fixed == _OPEN) & (order == "ymd") & (c < 100))
    month_first = (fixed == _MONTH_FIRST) | ((fixed == _OPEN) & (order == "mdy"))
    year, month = np.where(year_first, a, c), np.where(month_first, a, b)
    day = np.where(year_first, c, np.where(month_first, b, a))
    last_year = latest.year - (month * 100 + day > latest.month * 100 + latest.day)
    year = np.where(year < 100, last_year - (last_year - year) % 100, year)
    months = (year - 1970) * 12 + month - 1
    days = first_day(months) + day - 1
    exists = (year >= 1000) & (month >= 1) & (month <= 12) & (month_of(days) == months)
    return days, exists


def _settled(table: Ints, asked: DateOrder | None, latest: date, cells: list[str]) -> DateOrder:
    orders: list[DateOrder] = [asked] if asked else ["dmy", "mdy"]
    if not asked and (table[2] < 100).all():
        orders.append("ymd")
    readings = {order: _reading(table, order, latest) for order in orders}
    valid = {order: days for order, (days, exists) in readings.items() if exists.all()}
    if "ymd" in valid and len(valid) > 1:
        # Years and days swapped make neighbouring rows leap by years, so the shorter path is the true one.
        path = {order: np.abs(np.diff(days)).sum() for order, days in valid.items()}
        if path.pop("ymd") >= min(path.values()):
            del valid["ymd"]
        elif len(cells) > 31:
            return "ymd"
        else:
            raise BadCell(0, f"{cells[0]!r} may start with its year. Write years in full, or add {_ORDER_OPTIONS}.")
    if not valid:
        exists = max((exists for _, exists in readings.values()), key=np.count_nonzero)
        position = int(exists.argmin())
        raise BadCell(position, f"{cells[position]!r} is not a date, read as the rest of the column is.")
    (order, one), (other_order, other) = next(iter(valid.items())), next(reversed(valid.items()))
    still_text, converted = table[3] == _OPEN, table[3] == _YEAR_FIRST
    if still_text.any() and converted.any() and table[2, converted].max() <= 12 and not _in_order(one):
        problem = "may have had its day and month swapped by a spreadsheet, which left other dates as text"
        raise BadCell(position := int(converted.argmax()), f"{cells[position]!r} {problem}. Use the original file.")
    if (one == other).all():
        return order
    for plausible in (_in_order, _evenly_spaced):
        if plausible(one) != plausible(other):
            return order if plausible(one) else other_order
    position = int((one != other).argmax())
    raise BadCell(position, f"day and month could be swapped in {cells[position]!r}. Add {_ORDER_OPTIONS}.")


_ORDER_OPTIONS = "`day_first` or `month_first`"


def _in_order(days: Ints) -> bool:
    steps = np.diff(days)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _evenly_spaced(days: Ints) -> bool:
    """The first of each month, misread, is twelve days of January and then a leap to the next year."""
    gaps = np.diff(np.unique(days))
    return len(gaps) < 12 or bool(gaps.max() < 20 * np.median(gaps))
