"""The sheets of a workbook: zipped (xlsx), binary (xls), or XML or HTML that is only named like one."""

import io
import re
import zipfile
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import Any

from trendcast.errors import TrendcastError
from trendcast.sources.files.sheet import Sheet

MOST_COLUMNS = 16_384  # as in Excel
SPARE_CELLS = 5_000_000  # that a sheet may span beyond what its size explains: 160 MB in calamine
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")


def zipped_sheets(name: str, content: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        for part in archive.namelist():
            _refuse_stray_cells(name, archive.read(part))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names)
        return [_sheet(name, sheet.iter_rows()) for sheet in sheets if sheet.height]
    except TrendcastError:
        raise
    except Exception as error:  # damage shows as errors of many kinds
        raise _unreadable(name, error) from None


def _refuse_stray_cells(name: str, xml: bytes) -> None:
    """calamine sets aside memory for every cell up to the farthest, and aborts the process if there is too little."""
    height, letters = 0, set()
    for cell in _FILLED_CELL.finditer(xml):
        height = max(height, int(cell[2]))
        letters.add(cell[1])
    last = max(letters, key=lambda each: (len(each), each), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if height * width > SPARE_CELLS + len(xml) / 8:
        raise TrendcastError(
            f"{name} has a nearly empty sheet that reaches row {height:,} and column {last.decode()}. "
            "Delete the stray cells, or save the table as CSV."
        )


def old_excel_sheets(name: str, content: bytes) -> list[Sheet]:
    # calamine rejects the files of some report generators.
    import xlrd  # type: ignore[import-untyped]

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 < cell.value < 1e6:
            return xlrd.xldate_as_datetime(cell.value, book.datemode).isoformat(" ").removesuffix(" 00:00:00")
        return "" if cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN) else cell.value

    try:
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), ragged_rows=True, ignore_workbook_corruption=True
        )
    except Exception as error:
        raise _unreadable(name, error) from None
    return [_sheet(name, (map(value, row) for row in sheet.get_rows())) for sheet in book.sheets()]


def marked_up_sheets(name: str, text: str) -> list[Sheet]:
    parser = _Tables()
    parser.feed(text)
    if not parser.tables:
        raise TrendcastError(f"{name} is a web page or XML with no table in it. Download it again, as CSV.")
    if parser.open_tables:
        raise TrendcastError(f"{name} is cut off inside a table. Download it again.")
    return [_sheet(name, map(_spread, table)) for table in parser.tables]


class _Tables(HTMLParser):
    """Excel's XML of 2003 as well as HTML. Fund houses write it too loosely for a parser of XML."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[list[dict[int, str | float]]] = []  # each row has its cells by position
        self.open_tables: list[list[dict[int, str | float]]] = []
        self._row: dict[int, str | float] = {}
        self._position = self._next = 0
        self._in_cell = self._is_number = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag, given = _local(tag), {_local(key): value or "" for key, value in attrs}
        counts = {key: int(value) for key, value in given.items() if re.fullmatch("[0-9]{1,5}", value)}
        if tag == "table":
            self.tables.append([])
            self.open_tables.append(self.tables[-1])
        elif tag in ("row", "tr") and self.open_tables:
            self._row, self._next = {}, 0
            self.open_tables[-1].append(self._row)
        elif tag in ("cell", "td", "th"):
            self._position = min(counts.get("index", self._next + 1), MOST_COLUMNS) - 1
            self._next = self._position + counts.get("colspan", 1) + counts.get("mergeacross", 0)
            self._in_cell, self._is_number = True, False
        elif tag == "data":
            self._is_number = given.get("type") == "Number"

    def handle_data(self, data: str) -> None:
        if self._in_cell and (data.strip() or self._position in self._row):
            text = f"{self._row.get(self._position, '')}{data}"
            is_stored = self._is_number and re.fullmatch(r"\s*\d+\.\d{3}\s*", text)
            self._row[self._position] = float(text) if is_stored else text

    def handle_endtag(self, tag: str) -> None:
        if _local(tag) in ("data", "cell", "td", "th", "tr", "table"):
            self._in_cell = False
        if _local(tag) == "table" and self.open_tables:
            self.open_tables.pop()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _spread(row: dict[int, str | float]) -> list[str | float]:
    return [row.get(position, "") for position in range(max(row, default=-1) + 1)]


def _sheet(name: str, rows: Iterable[Iterable[object]]) -> Sheet:
    return Sheet.of(name, enumerate(([*map(_cell_text, row)] for row in rows), 1))


def _cell_text(value: object) -> str:
    text = str(value)
    if not isinstance(value, float):
        return text
    # A stored 1.234 is not in doubt, so it is spelled in a way that cannot be thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")


def _unreadable(name: str, error: Exception) -> TrendcastError:
    return TrendcastError(f"{name} is not a workbook that can be read ({error}). Save it as CSV.")
