"""The forecasts that were really made. Rows are only ever added; they are scored when read."""

import io
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.days import local_days, to_stamps
from trendcast.dates.spans import Span
from trendcast.errors import TrendcastError
from trendcast.forecasting.horizons import target_positions
from trendcast.forecasting.outlook import Model
from trendcast.forecasting.table import FIGURES
from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History
from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.csv_text import csv_chunks

COLUMNS = ["origin", "horizon", "target", *FIGURES, "target_basis", "made_at", "model", "model_version"]
_HEADER = ",".join(COLUMNS).encode() + b"\n"


def append(path: Path, forecast: pd.DataFrame, model: Model) -> None:
    """Add the rows whose origin and horizon the ledger does not have yet."""
    with locked(path.parent):
        stored = path.read_bytes() if path.exists() else _HEADER
        new = forecast[~_keys(forecast).isin(_keys(_parsed(stored, path))) & ~_keys(forecast).duplicated()]
        made_at = f"{trading_days.now():%Y-%m-%dT%H:%M:%SZ}"
        rows = new.assign(made_at=made_at, model=model.name, model_version=model.version)[COLUMNS]
        if len(rows):
            # Replacing the file with a longer one cannot leave half a row, as appending to it can.
            ending = b"" if stored.endswith(b"\n") else b"\n"
            write_atomically(path, stored + ending + b"".join(csv_chunks(rows, header=False)))


def scored(path: Path, history: History) -> pd.DataFrame:
    """The ledger with `actual`, on each row's own price basis, and the real `target`, once they come."""
    rows = _parsed(path.read_bytes() if path.exists() else _HEADER, path).sort_values("origin", kind="stable")
    days = local_days(rows["origin"])
    origins = np.searchsorted(history.days, days).clip(max=len(history) - 1)
    targets = np.empty_like(origins)
    for label, group in rows.groupby("horizon").indices.items():
        targets[group] = target_positions(history, origins[group], Span.parse(str(label), "horizon"))
    come = (history.days[origins] == days) & (targets < len(history))
    targets = targets.clip(max=len(history) - 1)
    ratios = np.where(history.days[origins] == days, rows["close"] / history.closes[origins], np.nan)
    actual = pd.Series(history.closes[targets] * _bases(days, ratios), rows.index)
    return rows.assign(actual=actual.where(come), target=rows["target"].mask(come, to_stamps(history.days[targets])))


def _bases(days: Ints, ratios: Floats) -> Floats:
    """What turns today's prices into those that each row saw, given its close over today's for its origin.

    A split moves every earlier origin alike. A corrected close moves one alone, which its neighbours outvote.
    """
    by_origin = pd.Series(ratios).groupby(days).first().dropna()
    neighbourhood = [by_origin.shift(1).fillna(by_origin), by_origin, by_origin.shift(-1, fill_value=1.0)]
    return np.asarray(pd.concat(neighbourhood, axis=1).median(axis=1).reindex(days), np.float64)


def _keys(rows: pd.DataFrame) -> pd.Index:
    horizons = rows["horizon"].astype("category").map(lambda label: Span.parse(label, "horizon").canonical)
    return pd.MultiIndex.from_arrays([local_days(rows["origin"]), horizons])


def _parsed(stored: bytes, path: Path) -> pd.DataFrame:
    try:
        rows = pd.read_csv(io.BytesIO(stored), dtype={"horizon": str} | dict.fromkeys(FIGURES, float))
        if list(rows.columns) != COLUMNS or rows[["origin", "horizon", "target", "model"]].isna().any(axis=None):
            raise ValueError("a column or a value is missing")
        for name in ("origin", "target"):
            rows[name] = rows[name].to_numpy(object).astype("datetime64[D]").astype("datetime64[us]")
    except ValueError as error:
        raise TrendcastError(
            f"The ledger {path} cannot be read ({str(error).strip()}). Restore it from a backup, or move it away."
        ) from None
    return rows
