"""Any table of numbers, for regression. Here a bare number is never a date, and 0 is a value."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.errors import TrendcastError, listing
from trendcast.numerics.arrays import Ints
from trendcast.options.choices import DateOrder
from trendcast.sources.files.counted_dates import NOT_A_DATE
from trendcast.sources.files.dates import is_unmistakable_date, is_written_date, parse_dates, seconds_into_day
from trendcast.sources.files.marks import NumberReader
from trendcast.sources.files.numbers import BadCell, is_missing, looks_like_number
from trendcast.sources.files.opening import read_sheet
from trendcast.sources.files.sheet import Sheet, spread_sample
from trendcast.sources.files.vocabulary import is_summary

TWO_DIGIT_YEARS_AHEAD = 20  # a table to predict from may hold dates to come


class TableFile:
    def __init__(self, path: Path, known_column: str, order: DateOrder | None, decimal: str | None) -> None:
        """The header is the row that names `known_column`."""
        self._sheet, self.order = read_sheet(path), order
        header = _header_row(self._sheet, known_column)
        # pandas calls a saved row number `Unnamed: 0`.
        self._labels = ["" if label.startswith("Unnamed: ") else label for label in self._sheet.row(header)]
        self._positions: dict[str, list[int]] = {}
        for position, label in enumerate(self._labels):
            self._positions.setdefault(label.casefold(), []).append(position)
        self._rows, self.footer_lines = _data_rows(self._sheet, header)
        if not len(self._rows):
            raise TrendcastError(f"{path.name} has too few rows: there are none under its header.")
        width = max(i for i, label in enumerate(self._labels) if label) + 1
        self._sheet.refuse_slipped(self._rows, width)
        self._kinds = [_kind(self._sheet.column(i, spread_sample(self._rows))) for i in range(width)]
        dates = {i for i, kind in enumerate(self._kinds) if kind == "date"}
        self._numbers = NumberReader(self._sheet, self._rows, dates, decimal)

    def sibling(self, path: Path, known_column: str) -> "TableFile":
        """Another table from the same hand: what it leaves open is read as this one settled it."""
        other = TableFile(path, known_column, self.order, self._numbers.asked)
        other._numbers.usual_mark = self._numbers.mark_of_file
        return other

    def labels(self, *, usable: bool) -> list[str]:
        """The named columns that hold numbers or dates, or else those that hold neither."""
        return [label for label, kind in zip(self._labels, self._kinds, strict=False) if label and bool(kind) == usable]

    def label_of(self, name: str) -> str:
        return self._labels[self._position(name)]

    def read(self, names: list[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self._column(self._position(name)) for name in names}, copy=False)

    def _position(self, name: str) -> int:
        alike = self._positions.get(name.strip().casefold(), [])
        found = [i for i in alike if self._labels[i] == name.strip()] or alike
        if len(found) != 1:
            problem = "several columns named" if found else "no column"
            raise TrendcastError(f"{self._sheet.name} has {problem} {name!r}. Its columns are {listing(self._labels)}.")
        return found[0]

    def _column(self, position: int) -> np.ndarray:
        cells = self._sheet.column(position, self._rows)
        if self._kinds[position] != "date":
            if all(cell.endswith("%") or is_missing(cell) for cell in cells):
                cells = [cell.rstrip("% ") for cell in cells]
            return self._numbers.read(cells, self._rows)
        try:
            dates = parse_dates(cells, self.order, days_ahead=365 * TWO_DIGIT_YEARS_AHEAD)
            for row in np.flatnonzero(dates.days == NOT_A_DATE):
                if not is_missing(cells[row]):
                    raise BadCell(int(row), f"{cells[row][:40]!r} is not a date.")
        except BadCell as bad:
            raise self._sheet.error(self._rows[bad.position], str(bad)) from None
        self.order = self.order or dates.order
        stamps = to_stamps(dates.days) + np.array([*map(seconds_into_day, cells)], "timedelta64[s]")
        return np.where(dates.days == NOT_A_DATE, np.datetime64("NaT", "us"), stamps)


def _same(label: str, name: str) -> bool:
    return label.strip().casefold() == name.strip().casefold()


def _is_value(cell: str) -> bool:
    return looks_like_number(cell) or is_written_date(cell)


def _header_row(sheet: Sheet, known_column: str) -> int:
    top = [sheet.row(row) for row in sheet.all_rows[:100]]
    naming = [i for i, row in enumerate(top) if any(_same(cell, known_column) for cell in row)]
    if naming:
        return max(naming, key=lambda i: sum(map(bool, top[i])))  # a title may be the column's name too
    width = Counter(map(len, top)).most_common(1)[0][0]
    labels = next(row for row in top if len(row) == width)
    if all(map(_is_value, labels)):
        raise TrendcastError(f"{sheet.name} has no header. Add a first line that names its columns.")
    raise TrendcastError(f"{sheet.name} has no column {known_column!r}. Its columns are {listing(labels)}.")


def _data_rows(sheet: Sheet, header: int) -> tuple[Ints, list[int]]:
    """Without a row of units and repeats of the header; and the lines of the notes and totals at the end."""
    labels, rows = sheet.row(header), sheet.all_rows[header + 1 :]
    named = next(i for i, label in enumerate(labels) if label)
    alike = rows[np.array(sheet.column(named, rows), dtype=object) == labels[named]]
    rows = np.setdiff1d(rows, [row for row in alike if sheet.row(row) == labels], assume_unique=True)

    def is_words(row: int) -> bool:
        return not any(map(_is_value, sheet.row(row))) and not all(map(is_missing, sheet.row(row)))

    def is_footer(row: int) -> bool:
        cells = sheet.row(row)
        is_note = len(cells) <= 2 and re.match(r"[^\W\d]+:", cells[0]) is not None
        stands_apart = not cells[0] and sheet.lines[row] > sheet.lines[row - 1] + 1
        # `average` can also be a grade, which earlier rows will then have too.
        is_total = is_summary(cells) and cells[0] not in sheet.column(0, rows[rows < row])
        return is_words(row) or is_note or stands_apart or is_total

    end = len(rows)
    while len(labels) > 1 and end and is_footer(rows[end - 1]):
        end -= 1
    has_units = len(labels) > 1 and end > 0 and is_words(rows[0])
    return rows[has_units:end], [sheet.lines[row] for row in rows[end:]]


def _kind(sample: list[str]) -> str:
    """Whether a column holds dates, numbers, or neither."""
    cells = [cell for cell in sample if not is_missing(cell)]
    if 2 * sum(map(is_unmistakable_date, cells)) > len(cells):
        return "date"
    # `12 kg` is a number with a fault to be named, where `12 Oak St` is a name: its unit never repeats.
    units = Counter(cell.lstrip("0123456789.,- ") for cell in cells if cell[0].isdigit())
    with_unit = max(units.values(), default=0)
    return "number" if 5 * sum(map(looks_like_number, cells)) > len(cells) or 2 * with_unit > len(cells) else ""
