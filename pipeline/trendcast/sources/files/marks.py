"""Settles a file's decimal mark, and reads a column's numbers with it."""

from functools import cached_property

from trendcast.numerics.arrays import Floats
from trendcast.sources.files.numbers import BadCell, decimal_mark, is_missing, parse_numbers
from trendcast.sources.files.sheet import Sheet


class NumberReader:
    def __init__(self, sheet: Sheet, positions: list[int], date_columns: set[int], asked: str | None) -> None:
        self._sheet, self._positions, self._date_columns, self._asked = sheet, positions, date_columns, asked

    def read(self, cells: list[str], positions: list[int]) -> Floats:
        """`positions` are the cells' rows in the sheet."""
        mark = self._asked or decimal_mark(cells)
        if mark is None and any("." in cell or "," in cell for cell in cells):
            mark = self._mark_of_file
            # Whoever groups thousands with points needs commas for decimals, and cannot leave them bare.
            if mark is None and self._sheet.bare_commas and all("." in c or is_missing(c) for c in cells):
                mark = "."
        try:
            return parse_numbers(cells, mark)
        except BadCell as bad:
            raise self._sheet.error(positions[bad.position], str(bad)) from None

    @cached_property
    def _mark_of_file(self) -> str | None:
        rows = (self._sheet.rows[row] for row in self._positions)
        return decimal_mark(cell.strip() for row in rows for i, cell in enumerate(row) if i not in self._date_columns)
