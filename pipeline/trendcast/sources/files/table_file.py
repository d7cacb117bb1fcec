"""Any table of numbers, for regression. Here a bare number is never a date, and 0 is a value."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.errors import TrendcastError, listing
from trendcast.history import to_stamps
from trendcast.numerics.arrays import Ints
from trendcast.settings import DateOrder
from trendcast.sources.files.dates import NOT_A_DATE, is_written_date, parse_dates
from trendcast.sources.files.marks import NumberReader
from trendcast.sources.files.numbers import BadCell, is_missing, looks_like_number
from trendcast.sources.files.opening import read_sheet
from trendcast.sources.files.sheet import Sheet, spread_sample
from trendcast.sources.files.vocabulary import is_total


class TableFile:
    def __init__(
        self, path: Path, known_column: str, order: DateOrder | None = None, decimal: str | None = None
    ) -> None:
        """The header is the row that names `known_column`."""
        self._sheet, self._order = read_sheet(path), order
        header = _header_row(self._sheet, known_column)
        self._labels = self._sheet.row(header)
        self._rows = _data_rows(self._sheet, header)
        if not len(self._rows):
            raise TrendcastError(f"{path.name} has too few rows: there are none under its header.")
        width = max(i for i, label in enumerate(self._labels) if label) + 1
        self._sheet.refuse_overflow(self._rows, width)
        self._kinds = [_kind(self._sheet.column(i, spread_sample(self._rows))) for i in range(width)]
        dates = {i for i, kind in enumerate(self._kinds) if kind == "date"}
        self._numbers = NumberReader(self._sheet, self._rows, dates, decimal)

    def labels(self, *, usable: bool) -> list[str]:
        """The named columns that hold numbers or dates, or else those that hold neither."""
        return [label for label, kind in zip(self._labels, self._kinds, strict=False) if label and bool(kind) == usable]

    def label_of(self, name: str) -> str:
        return self._labels[self._position(name)]

    def read(self, names: list[str]) -> pd.DataFrame:
        return pd.DataFrame({name: self._column(self._position(name)) for name in names}, copy=False)

    def _position(self, name: str) -> int:
        found = [i for i, label in enumerate(self._labels) if label == name.strip()]
        found = found or [i for i, label in enumerate(self._labels) if _same(label, name)]
        if len(found) != 1:
            problem = "several columns named" if found else "no column"
            raise TrendcastError(f"{self._sheet.name} has {problem} {name!r}. Its columns are {listing(self._labels)}.")
        return found[0]

    def _column(self, position: int) -> np.ndarray:
        cells = self._sheet.column(position, self._rows)
        if self._kinds[position] != "date":
            return self._numbers.read(cells, self._rows)
        try:
            days = parse_dates(cells, self._order).days
            for row in np.flatnonzero(days == NOT_A_DATE):
                if not is_missing(cells[row]):
                    raise BadCell(int(row), f"{cells[row][:40]!r} is not a date.")
        except BadCell as bad:
            raise self._sheet.error(self._rows[bad.position], str(bad)) from None
        return np.where(days == NOT_A_DATE, np.datetime64("NaT"), to_stamps(days))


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


def _data_rows(sheet: Sheet, header: int) -> Ints:
    """Without a row of units at the top, repeats of the header, and notes and totals at the end."""
    labels, rows = sheet.row(header), sheet.all_rows[header + 1 :]
    named = next(i for i, label in enumerate(labels) if label)
    alike = rows[np.array(sheet.column(named, rows), dtype=object) == labels[named]]
    rows = np.setdiff1d(rows, [row for row in alike if sheet.row(row) == labels], assume_unique=True)

    def is_words(row: int) -> bool:
        return not any(map(_is_value, sheet.row(row))) and not all(map(is_missing, sheet.row(row)))

    if len(labels) == 1:
        return rows
    while len(rows) and (is_words(rows[-1]) or is_total(sheet.row(rows[-1]))):
        rows = rows[:-1]
    return rows[1:] if len(rows) and is_words(rows[0]) else rows


def _kind(sample: list[str]) -> str:
    """Whether a column holds dates, numbers, or neither."""
    cells = [cell for cell in sample if not is_missing(cell)]
    if 2 * sum(map(is_written_date, cells)) > len(cells):
        return "date"
    # `12 kg` is a number with a fault to be named. A few names that start with a digit are still names.
    numbers = sum(looks_like_number(cell) or cell[0].isdigit() for cell in cells)
    return "number" if 5 * numbers > len(cells) else ""
