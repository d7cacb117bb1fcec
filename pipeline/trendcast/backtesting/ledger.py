"""The file of the forecasts that were really made. Rows are only ever added."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.days import local_days
from trendcast.dates.spans import Span
from trendcast.errors import TrendcastError
from trendcast.forecasting.model import Model
from trendcast.forecasting.table import FIGURES
from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.csv_text import csv_chunks

COLUMNS = ["origin", "horizon", "target", *FIGURES, "target_basis", "made_at", "model", "model_version"]
_HEADER = ",".join(COLUMNS).encode() + b"\n"


def updated(path: Path, forecast: pd.DataFrame | None, model: Model) -> pd.DataFrame:
    """The whole ledger, once it has the forecast's rows. An origin and horizon that it has already are left alone."""
    if forecast is None:
        return _parsed(_stored(path), path)
    with locked(path.parent):
        stored = _stored(path)
        rows = _parsed(stored, path)
        known = set(_keys(rows))
        fresh = {key: row for row, key in reversed(list(enumerate(_keys(forecast)))) if key not in known}
        if not fresh:
            return rows
        made_at = f"{trading_days.now():%Y-%m-%dT%H:%M:%SZ}"
        new = forecast.iloc[sorted(fresh.values())].assign(
            made_at=made_at, model=model.name, model_version=model.version
        )
        # Replacing the file with a longer one cannot leave half a row, as appending to it can.
        stored += b"\n" * (not stored.endswith(b"\n")) + b"".join(csv_chunks(new[COLUMNS], header=False))
        write_atomically(path, stored)
    return _parsed(stored, path)


def _stored(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else _HEADER


def _keys(rows: pd.DataFrame) -> list[tuple[int, str]]:
    spans = {label: Span.parse(label, "horizon").canonical for label in set(rows["horizon"])}
    return list(zip(local_days(rows["origin"]).tolist(), map(spans.__getitem__, rows["horizon"]), strict=True))


def _parsed(stored: bytes, path: Path) -> pd.DataFrame:
    try:
        kinds = dict.fromkeys(["origin", "horizon", "target"], str) | dict.fromkeys(FIGURES, float)
        rows = pd.read_csv(io.BytesIO(stored), dtype=kinds).dropna(how="all")
        if list(rows.columns) != COLUMNS or rows[["origin", "horizon", "target", "model"]].isna().any(axis=None):
            raise ValueError("a column or a value is missing")
        for name in ("origin", "target"):
            cells = rows[name].to_numpy(object)
            for cell in (cell for cell in cells if len(cell) != 10 or cell[4::3] != "--"):
                raise ValueError(f"{cell!r} is not a date like 2024-01-31; a spreadsheet may have changed it")
            rows[name] = np.array(cells, "datetime64[D]").astype("datetime64[us]")
    except ValueError as error:
        raise TrendcastError(
            f"The ledger {path} cannot be read ({str(error).strip()}). Restore it from a backup, or move it away."
        ) from None
    return rows
