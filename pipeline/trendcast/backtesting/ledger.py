"""The file of the forecasts that were really made. Rows are only ever added."""

import csv
import math
import re
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.spans import Span
from trendcast.errors import TrendcastError
from trendcast.forecasting.model import Model
from trendcast.forecasting.table import FIGURES
from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.csv_text import csv_chunks

COLUMNS = ["origin", "horizon", "target", *FIGURES, "target_basis", "made_at", "model", "model_version"]
_HEADER = ",".join(COLUMNS).encode() + b"\n"
_PRICES = [COLUMNS.index(name) for name in ("close", "q2.5", "q10", "q90", "q97.5")]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Entry(NamedTuple):
    """What a row is scored by."""

    origin: date
    horizon: Span
    target: date
    close: float
    lowest: float  # the 95% range lies outside the 80% range
    low: float
    high: float
    highest: float
    actual: float = math.nan


def updated(path: Path, forecast: pd.DataFrame | None, model: Model) -> list[Entry]:
    """The whole ledger, once it has the forecast's rows. An origin and horizon that it has already are left alone."""
    if forecast is None:
        return list(_entries(_stored(path), path).values())
    made = f",{trading_days.now():%Y-%m-%dT%H:%M:%SZ},{model.name},{model.version}\n".encode()
    lines = [line + made for line in b"".join(csv_chunks(forecast, header=False)).splitlines()]
    with locked(path.parent):
        stored = _stored(path)
        entries, new = _entries(stored, path), b""
        for line in lines:
            if (row := _entries(_HEADER + line, path)).keys() - entries:
                entries |= row
                new += line
        if new:  # replacing the file with a longer one cannot leave half a row, as appending to it can
            write_atomically(path, stored + b"\n" * (not stored.endswith(b"\n")) + new)
    return list(entries.values())


def _stored(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else _HEADER


def _entries(stored: bytes, path: Path) -> dict[tuple[date, str], Entry]:
    """By origin and horizon. A row that is there twice, as after a backup was pasted in, counts once."""
    entries: dict[tuple[date, str], Entry] = {}
    try:
        rows = [row for row in csv.reader(stored.decode("utf-8-sig").splitlines()) if "".join(row).strip()]
        if rows[:1] != [COLUMNS] or any(len(row) != len(COLUMNS) or not row[-1] for row in rows):
            raise ValueError("a column or a value is missing")
        for row in rows[1:]:
            entry = Entry(_date(row[0]), _span(row[1]), _date(row[2]), *[float(row[i]) for i in _PRICES])
            if not (0 < entry.close < math.inf and entry.lowest <= entry.low <= entry.high <= entry.highest):
                raise ValueError(f"the close or the ranges of {entry.origin} are impossible")
            entries.setdefault((entry.origin, entry.horizon.canonical), entry)
        return entries
    except (ValueError, csv.Error, TrendcastError) as error:
        raise TrendcastError(
            f"The ledger {path} cannot be read ({error}). Restore it from a backup, or move it away."
        ) from None


@cache
def _date(cell: str) -> date:
    if not _ISO_DATE.fullmatch(cell):
        raise ValueError(f"{cell!r} is not a date like 2024-01-31; a spreadsheet may have changed it")
    return date.fromisoformat(cell)


@cache
def _span(cell: str) -> Span:
    return Span.parse(cell, "horizon")
