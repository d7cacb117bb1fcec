"""Settles a file's decimal mark, and reads a column's numbers with it."""

from functools import cached_property

from trendcast.numerics.arrays import Floats, Ints
from trendcast.sources.files.numbers import BadCell, decimal_mark, is_missing, parse_numbers
from trendcast.sources.files.sheet import Sheet


class NumberReader:
    def __init__(self, sheet: Sheet, rows: Ints, date_columns: set[int], asked: str | None) -> None:
        self._sheet, self._rows, self._date_columns, self.asked = sheet, rows, date_columns, asked
        self.usual_mark: str | None = None  # of a related file, for when this one proves nothing

    def read(self, cells: list[str], rows: Ints) -> Floats:
        """`rows` are the cells' rows in the sheet."""
        mark = self.asked or decimal_mark(cells)
        if mark is None and any("." in cell or "," in cell for cell in cells):
            mark = self.mark_of_file or self.usual_mark
            dialect = self._sheet.dialect
            bare_commas = dialect is not None and dialect.separator == "," and not dialect.has_quotes
            # Whoever groups thousands with points needs commas for decimals, and cannot leave them bare.
            if mark is None and bare_commas and all("." in c or is_missing(c) for c in cells):
                mark = "."
        try:
            return parse_numbers(cells, mark)
        except BadCell as bad:
            raise self._sheet.error(rows[bad.position], str(bad)) from None

    @cached_property
    def mark_of_file(self) -> str | None:
        rows = (self._sheet.row(row) for row in self._rows)
        return decimal_mark(cell for row in rows for i, cell in enumerate(row) if i not in self._date_columns)
