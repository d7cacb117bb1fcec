"""Opens a text file or a workbook as a sheet."""

import csv
import io
import math
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from trendcast.errors import TrendcastError
from trendcast.sources.files.numbers import looks_like_number
from trendcast.sources.files.sheet import Dialect, Sheet
from trendcast.sources.files.vocabulary import familiarity

LIMIT_BYTES = 200_000_000
MOST_CELLS = 50_000_000  # of a sheet, empty ones included: about what that much text can hold
_WORKBOOK_SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = "\t;|, "  # a comma also turns up inside numbers, and a space anywhere, so they go last
# What Windows saves in the places that the table of column names covers.
_ENCODINGS = "ascii utf_8 utf_16 cp1252 cp1250 cp1251 cp1254 cp932 gb18030 cp950 cp949".split()


def read_sheet(path: Path) -> Sheet:
    try:
        _refuse_if_large(path, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(LIMIT_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise TrendcastError(f"Cannot read {path}: {error.strerror}.") from None
    _refuse_if_large(path, len(content))
    return _workbook(path, content) if content.startswith(_WORKBOOK_SIGNATURES) else _text(path, content)


def _decoded(path: Path, content: bytes) -> str:
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not readings:
        raise TrendcastError(f"{path.name} is neither text nor a workbook. Save it as CSV, in UTF-8.")
    # The library ranks by likeness to prose, which a table of numbers misleads. Column names are a better guide.
    return str(min(readings, key=_unlikeliness))


def _unlikeliness(reading: CharsetMatch) -> tuple[bool, int, bool]:
    encodings = reading.could_be_from_charset
    start = reading.raw[:2000].decode(reading.encoding, errors="ignore")
    return {"utf_8", "utf_16"}.isdisjoint(encodings), -familiarity(start), "cp1252" not in encodings


def _refuse_if_large(path: Path, size: int) -> None:
    if size > LIMIT_BYTES:
        raise TrendcastError(f"{path.name} is over the limit of {LIMIT_BYTES // 10**6} MB, unpacked. Split it.")


def _text(path: Path, content: bytes) -> Sheet:
    text = _decoded(path, content)
    separator = _separator(text[:500_000])
    dialect = Dialect(separator, has_quotes='"' in text, ends_mid_line=not text.endswith(("\n", "\r")))
    return Sheet.of(path.name, _numbered_rows(path, text, separator), dialect)


def _numbered_rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a letter
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise TrendcastError(f"{path.name}, line {line}: a quotation mark is out of place ({error}).") from None


def _separator(start: str) -> str:
    """The first separator that cuts numbers out of about as many lines, to one width, as any does."""
    lines = [line[:50_000] for line in start.splitlines()[:300]]
    only_numbers = len(lines) > 1 and all(looks_like_number(line) and " " not in line for line in lines[1:] if line)
    if only_numbers and "," not in lines[0]:
        return "\t"  # one column, whose commas are inside its numbers
    agreeing = {}
    for separator in _SEPARATORS:
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
        widths = Counter(len(row) for row in rows if len(row) > 1 and any(map(looks_like_number, map(str.strip, row))))
        agreeing[separator] = max(widths.values(), default=0)
    if not any(agreeing.values()):
        return next((mark for mark in _SEPARATORS[:-1] if mark in start), "\t")
    return next(mark for mark in _SEPARATORS if 2 * agreeing[mark] >= max(agreeing.values()))


def _workbook(path: Path, content: bytes) -> Sheet:
    """The sheet with the most rows."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            _refuse_if_large(path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names)
        sheet = max(sheets, key=lambda sheet: sheet.height)
    except (CalamineError, zipfile.BadZipFile, ValueError) as error:
        raise TrendcastError(f"{path.name} is not a workbook that can be read ({error}).") from None
    if sheet.total_height * sheet.total_width > MOST_CELLS:
        raise TrendcastError(f"{path.name} spans more than the limit of {MOST_CELLS:,} cells. Split it.")
    rows = ([*map(_cell_text, row)] for row in sheet.to_python(skip_empty_area=False))
    return Sheet.of(path.name, enumerate(rows, 1))


def _cell_text(value: object) -> str:
    text = str(value)
    if not isinstance(value, float):
        return text
    # A stored 1.234 is not in doubt, so it is spelled in a way that cannot be thousands.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")
