"""Opens a text file or a workbook, packed or not, as sheets."""

import csv
import gzip
import io
import math
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePath

from charset_normalizer import from_bytes

from trendcast.errors import TrendcastError, listing
from trendcast.sources.files.numbers import looks_like_number
from trendcast.sources.files.sheet import Dialect, Sheet
from trendcast.sources.files.vocabulary import ENCODINGS

LIMIT_BYTES = 200_000_000
LONGEST_LINE = 5_000_000
_GZIP, _ZIP, _OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r"[\s\ufeff]*<(?:\?xml|!|(?:\w+:)?(?:workbook|html|head|meta|style|div|table)\b)", re.IGNORECASE)
_SEPARATORS = "\t;|, "  # a comma also turns up inside numbers, and a space anywhere, so they go last


def read_sheet(path: Path) -> Sheet:
    """The one with the most rows."""
    return max(read_sheets(path), key=lambda sheet: len(sheet.lines))


def read_sheets(path: Path) -> list[Sheet]:
    """Those that hold anything. What a file is goes by its content, since names mislead."""
    name, content = path.name, _content(path)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        from trendcast.sources.files.workbooks import old_excel_sheets, zipped_sheets

        sheets = (zipped_sheets if content.startswith(_ZIP) else old_excel_sheets)(name, content)
    elif _MARKUP.match(text := _decoded(name, content)):
        from trendcast.sources.files.workbooks import marked_up_sheets

        sheets = marked_up_sheets(name, text)
    else:
        separator = _separator(text[:500_000])
        dialect = Dialect(separator, has_quotes='"' in text, ends_mid_line=not text.endswith(("\n", "\r")))
        sheets = [Sheet.of(name, _numbered_rows(name, text, separator), dialect)]
    if not any(sheet.lines for sheet in sheets):
        raise TrendcastError(f"{name} is empty.")
    return [sheet for sheet in sheets if sheet.lines]


def _content(path: Path) -> bytes:
    try:
        _refuse_if_large(path, path.stat().st_size)
        with path.open("rb") as file:
            content = file.read(LIMIT_BYTES + 1)  # a pipe has no size to ask for
    except OSError as error:
        raise TrendcastError(f"Cannot read {path}: {error.strerror}.") from None
    _refuse_if_large(path, len(content))
    try:
        content = _unpacked(path, content)
        _refuse_if_large(path, len(content))
        if content.startswith(_ZIP):
            _refuse_if_large(path, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    except (OSError, EOFError, RuntimeError, ValueError, zlib.error, zipfile.BadZipFile) as error:
        raise TrendcastError(f"{path.name} cannot be unpacked ({error}). Download it again.") from None
    return content


def _unpacked(path: Path, content: bytes) -> bytes:
    if content.startswith(_GZIP):
        return gzip.GzipFile(fileobj=io.BytesIO(content)).read(LIMIT_BYTES + 1)
    if not content.startswith(_ZIP):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    if not {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}.isdisjoint(archive.namelist()):
        return content  # a workbook
    files = [name for name in archive.namelist() if not name.endswith("/") and not PurePath(name).name.startswith(".")]
    tables = [name for name in files if name.lower().endswith((".csv", ".tsv", ".xls", ".xlsx"))] or files
    if len(tables) != 1:
        raise TrendcastError(f"{path.name} holds {len(tables)} files: {listing(tables)}. Unpack the one to read.")
    _refuse_if_large(path, archive.getinfo(tables[0]).file_size)
    return archive.open(tables[0]).read(LIMIT_BYTES + 1)


def _refuse_if_large(path: Path, size: int) -> None:
    if size > LIMIT_BYTES:
        raise TrendcastError(f"{path.name} is over the limit of {LIMIT_BYTES // 10**6} MB, unpacked. Split it.")


def _decoded(name: str, content: bytes) -> str:
    # A table's words are at its top, and no table is so unlike prose that it should be turned down.
    reading = from_bytes(content, steps=1, chunk_size=128, threshold=math.inf, cp_isolation=ENCODINGS).best()
    if reading is None:
        raise TrendcastError(f"{name} is neither text nor a workbook. Save it as CSV, in UTF-8.")
    return str(reading)


def _numbered_rows(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    for end in range(LONGEST_LINE, len(text), LONGEST_LINE):
        if all(text.find(ending, end - LONGEST_LINE, end) < 0 for ending in "\n\r"):
            raise TrendcastError(f"{name} has a line of over {LONGEST_LINE:,} characters. Give each row its own line.")
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # StringIO takes four bytes a letter
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        is_long = "limit" in str(error) and reader.line_num == line
        problem = "a value is too long for a table" if is_long else "a quotation mark is out of place"
        raise TrendcastError(f"{name}, line {line}: {problem} ({error}).") from None


def _separator(start: str) -> str:
    """The first separator that cuts numbers out of about as many lines, to one width, as any does."""
    lines = [line[:50_000] for line in start.splitlines()[:300] if line]
    only_numbers = len(lines) > 1 and all(looks_like_number(line) and " " not in line for line in lines[1:])
    if only_numbers and "," not in lines[0]:
        return "\t"  # one column, whose commas are inside its numbers
    agreeing = dict.fromkeys(_SEPARATORS, 0)
    for separator in filter(start.__contains__, _SEPARATORS):
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
        widths = Counter(len(row) for row in rows if len(row) > 1 and any(map(looks_like_number, map(str.strip, row))))
        agreeing[separator] = max(widths.values(), default=0)
    if not any(agreeing.values()):
        return next((mark for mark in _SEPARATORS[:-1] if mark in start), "\t")
    return next(mark for mark in _SEPARATORS if 2 * agreeing[mark] >= max(agreeing.values()))
