"""Where a price table lies in its sheet: the date column, the header and the rows of data."""

from dataclasses import dataclass

import numpy as np

from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Ints
from trendcast.options.choices import DateOrder
from trendcast.sources.files import vocabulary
from trendcast.sources.files.counted_dates import NOT_A_DATE
from trendcast.sources.files.dates import (
    is_count,
    is_unmistakable_date,
    is_written_date,
    padded_taiwanese_years,
    parse_dates,
)
from trendcast.sources.files.header import cell_at
from trendcast.sources.files.numbers import BadCell, looks_like_number
from trendcast.sources.files.sheet import Sheet, spread_sample
from trendcast.sources.files.vocabulary import NO_RANK, close_rank

HEADER_ROWS = 12  # statistics offices put many lines of details between the names and the data


@dataclass(frozen=True)
class Layout:
    date_column: int
    header: list[list[str]]  # the rows just above the data, nearest first
    rows: Ints  # of the sheet, that hold data
    days: Ints
    short_years: bool
    serial_dates: bool
    utc_seconds: Ints | None


def find_layout(sheet: Sheet, order: DateOrder | None) -> Layout:
    if not (found := find_dates(sheet)):
        raise _no_dates(sheet)
    column, written = found
    cells = sheet.column(column, sheet.all_rows)
    is_date = is_written_date if written else is_count
    priced = (row for row, cell in enumerate(cells) if is_date(cell) and _has_number(sheet.row(row), column))
    start = next(priced, None)
    if start is None:
        raise TrendcastError(f"{sheet.name} has dates but no prices: no close column holds a number.")
    while start and is_date(cells[start - 1]) and not _starts_with_label(sheet.row(start - 1), column):
        start -= 1
    header = [sheet.row(row) for row in range(start)[::-1][:HEADER_ROWS]]
    try:
        dates = parse_dates(padded_taiwanese_years(cells[start:], str(header)), order)
    except BadCell as bad:
        raise sheet.error(start + bad.position, str(bad)) from None
    dated = dates.days != NOT_A_DATE
    if not dated.any():
        raise _no_dates(sheet)
    rows = start + np.flatnonzero(dated)
    if header and _lacks_first_name(sheet, header[0], rows, column):
        header[0] = ["", *header[0]]

    # A row without a date is a note, a total or a repeated header, unless a price would be lost with it.
    for row in [*range(start)[-1:], *(start + np.flatnonzero(~dated)).tolist()]:
        inside = start < row < rows[-1] and sheet.row(row) not in header
        botched = sum(map(str.isdigit, cells[row])) >= 4 or (row > start and not cells[row])
        if (inside or botched) and _has_number(sheet.row(row), column) and not vocabulary.is_summary(sheet.row(row)):
            raise sheet.error(row, f"{cells[row][:40]!r} is not a date. Correct it, or remove the row.")
    seconds = None if dates.utc_seconds is None else dates.utc_seconds[dated]
    return Layout(column, header, rows, dates.days[dated], dates.short_years, dates.serial, seconds)


def _lacks_first_name(sheet: Sheet, labels: list[str], rows: Ints, date_column: int) -> bool:
    """R gives no name to its column of row names. Any other header that is one short stays a fault."""
    if sheet.dialect is None or (sheet.widths(rows) != len(labels) + 1).any() or not sheet.row(rows[0])[-1]:
        return False
    if vocabulary.names_dates(cell_at(labels, date_column)):
        return False
    if date_column:
        return vocabulary.names_dates(labels[date_column - 1])
    as_r_writes = sheet.dialect.separator == " " and sheet.dialect.has_quotes
    return as_r_writes or close_rank(labels[0]) < NO_RANK or vocabulary.denies_price(labels[0])


def _has_number(row: list[str], date_column: int) -> bool:
    return any(looks_like_number(cell) for i, cell in enumerate(row) if i != date_column)


def _starts_with_label(row: list[str], date_column: int) -> bool:
    """Like `As of:, 2023-08-02`."""
    return date_column > 0 and row[0].endswith(":")


def find_dates(sheet: Sheet) -> tuple[int, bool] | None:
    """The column's position, and whether its dates are written out rather than counted."""
    sample, top = spread_sample(sheet.all_rows), sheet.all_rows[:30]
    candidates = []
    for position in range(min(sheet.widths(sample).max(), 50)):
        cells = sheet.column(position, sample)
        labels = [cell for cell in sheet.column(position, top) if not is_count(cell)]
        named = any(map(vocabulary.names_dates, labels))
        written = [cell for cell in cells if is_written_date(cell)]
        counts = [cell for cell in cells if is_count(cell)]
        is_decimal = not named and all("." in cell for cell in counts) and not any(map(is_unmistakable_date, cells))
        if len(written) > len(counts) / 2 and not is_decimal:
            # One date throughout, under no name for dates, is that of the last update.
            candidates.append((named or len(set(written)) > 1, len(set(written)), True, named, -position))
        elif counts and (named or (position == 0 and _is_timeline(counts, labels))):
            candidates.append((False, len(set(counts)), False, named, -position))
    if not candidates:
        return None
    # A lone date in a title does not outrank a whole column of Unix times.
    most = max(each[1] for each in candidates)
    _, _, is_written, _, position = max(each for each in candidates if each[1] > most / 20)
    return -position, is_written


def _is_timeline(counts: list[str], labels: list[str]) -> bool:
    """Rather than prices, volumes or the numbers of the rows."""
    steps = np.diff(np.array(counts, np.float64))
    is_figure = any(vocabulary.denies_price(label) or close_rank(label) < NO_RANK for label in labels)
    bare_years = not labels and 1600 < float(counts[0]) < 2100
    numbers_rows = len(set(steps)) == 1 and abs(float(counts[0])) < 1e8 and not bare_years
    return not (is_figure or numbers_rows) and bool((steps >= 1).all() or (steps <= -1).all())


def _no_dates(sheet: Sheet) -> TrendcastError:
    if not any(looks_like_number(cell) for row in spread_sample(sheet.all_rows) for cell in sheet.row(row)):
        return TrendcastError(f"{sheet.name} has no rows of dates and prices: its table is empty.")
    return TrendcastError(f"{sheet.name} has no column of dates. Write them like 2024-01-31.")
