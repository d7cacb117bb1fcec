"""The sheet of a file that holds its prices, with their dates in one column."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from trendcast.sources.files import vocabulary
from trendcast.sources.files.counted_dates import NOT_A_DATE
from trendcast.sources.files.dates import is_written_date, parse_dates
from trendcast.sources.files.header import cell_at
from trendcast.sources.files.layout import find_dates
from trendcast.sources.files.numbers import BadCell
from trendcast.sources.files.opening import read_sheets
from trendcast.sources.files.sheet import Sheet, spread_sample


def read_dated_sheet(path: Path) -> Sheet:
    sheets = [_without_summaries(_with_whole_dates(sheet)) for sheet in read_sheets(path)]
    return sheets[0] if len(sheets) == 1 else max(sheets, key=lambda sheet: (_timeline(sheet), len(sheet.lines)))


def _timeline(sheet: Sheet) -> int:
    """How many dates follow one another. A fund's list of holdings may be longer, but its dates are in no order."""
    if not (found := find_dates(sheet)):
        return 0
    try:
        days = parse_dates(sheet.column(found[0], sheet.all_rows), None).days
    except BadCell:
        return len(sheet.lines)  # a fault is to be named, and must not hand the choice to a lesser sheet
    steps = np.sign(np.diff(days[days != NOT_A_DATE]))
    in_order = max(2 * abs(int(steps.sum())) - int(np.count_nonzero(steps)), 0)
    # A fund's chart of growth has weekends too, and must not win by them.
    top = (cell for row in sheet.all_rows[:30] for cell in sheet.row(row)[:50])
    names_close = any(vocabulary.close_rank(cell) < vocabulary.NO_RANK for cell in top)
    return in_order * (2 if names_close else 1)


def _with_whole_dates(sheet: Sheet) -> Sheet:
    """Columns of the year, the month and perhaps the day become one, unless another holds the dates already."""
    for header in sheet.all_rows[:30]:
        labels = [vocabulary.plain(cell) if cell[:1].isalpha() else "" for cell in sheet.row(header)[:50]]
        year, month, day = (
            [i for i, label in enumerate(labels) if label in names][:1]
            for names in (vocabulary.YEAR, vocabulary.MONTH, vocabulary.DAY)
        )
        if year and month:
            parts, found = year + month + day, find_dates(sheet)
            sample = [_joined(sheet.row(row), parts) for row in spread_sample(sheet.all_rows[header + 1 :])]
            if (found is None or found[0] in parts) and 2 * sum(map(is_written_date, sample)) > len(sample):
                return Sheet.of(sheet.name, _joined_rows(sheet, header, parts), sheet.dialect)
    return sheet


def _without_summaries(sheet: Sheet) -> Sheet:
    """A statistics office may list a series by year, then by quarter, and then by month."""
    sample = sheet.column(0, spread_sample(sheet.all_rows))
    quarters = sum("Q" in cell and is_written_date(cell) for cell in sample)
    if not (0 < 2 * quarters < sum(map(is_written_date, sample)) and any(map(str.isdigit, sample))):
        return sheet
    rows = (row for row in sheet.all_rows if not re.fullmatch(r"\d{4}([- ]?Q[1-4])?", sheet.row(row)[0]))
    return Sheet.of(sheet.name, ((sheet.lines[row], sheet.row(row)) for row in rows), sheet.dialect)


def _joined(cells: list[str], parts: list[int]) -> str:
    return "-".join(cell_at(cells, i).removesuffix(".0") for i in parts).strip("-")


def _joined_rows(sheet: Sheet, header: int, parts: list[int]) -> Iterator[tuple[int, list[str]]]:
    for row in sheet.all_rows[header:]:
        cells = sheet.row(row)
        date = "date" if row == header else _joined(cells, parts)
        yield sheet.lines[row], [date, *(cell for i, cell in enumerate(cells) if i not in parts)]
