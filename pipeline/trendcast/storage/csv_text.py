"""Tables as CSV: full precision, ISO dates, and text that a spreadsheet leaves as text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import orjson
import pandas as pd

ROWS_PER_CHUNK = 20_000


def csv_chunks(table: pd.DataFrame, *, header: bool = True) -> Iterator[bytes]:
    if header:
        yield b",".join(_text_cell(name) for name in table.columns) + b"\n"
    for start in range(0, len(table), ROWS_PER_CHUNK):
        columns = [_cells(column) for _, column in table.iloc[start : start + ROWS_PER_CHUNK].items()]
        yield b"\n".join(map(b",".join, zip(*columns, strict=True))) + b"\n"


def _cells(column: pd.Series) -> list[bytes]:
    values = np.ascontiguousarray(column.to_numpy())
    if values.dtype.kind in "fi":
        # orjson prints the shortest digits that read back exactly, ten times faster than repr.
        return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b"null", b"").split(b",")
    if values.dtype.kind == "M":
        return list(values.astype("datetime64[D]").astype("S10").tolist())
    codes, labels = pd.factorize(column)
    return list(np.array([*map(_text_cell, labels), b""], dtype=object)[codes].tolist())


def _text_cell(value: object) -> bytes:
    text = str(value)
    if text.startswith(("=", "+", "-", "@", "\t", "\r")):
        text = "'" + text
    if any(mark in text for mark in ',;"\t\r\n'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()
