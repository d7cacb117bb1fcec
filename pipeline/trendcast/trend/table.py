"""The `trends` table."""

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.dates.spans import Span
from trendcast.numerics.arrays import Flags, Floats
from trendcast.options.choices import Scale, Scaling
from trendcast.series.history import History, label_column
from trendcast.trend.lines import Figures, Lines, fit_lines


def trend_table(history: History, windows: list[Span], scale: Scale, scaling: Scaling) -> pd.DataFrame:
    """A row for each full window, by window and then by date."""
    # Fresh memory costs half as much as the fit. So one block is filled window by window, and the
    # dates and closes come last, to reuse the memory that the fits worked in.
    block = np.empty((1 + len(Figures._fields), len(history) * len(windows)))
    fulls: list[Flags | slice] = []
    rows: list[int] = []
    for window in windows:
        full, count = _fill(block[:, sum(rows) :], fit_lines(history, window, scale, scaling))
        fulls.append(full)
        rows.append(count)
    start, *figures = block[:, : sum(rows)]
    stamps = to_stamps(history.days)
    columns = {
        "date": np.concatenate([stamps[full] for full in fulls]),
        "window": label_column([window.label for window in windows], rows),
        "start": start.view(stamps.dtype),
        "close": np.concatenate([history.closes[full] for full in fulls]),
    }
    return pd.DataFrame(columns | Figures(*figures)._asdict(), copy=False)


def _fill(block: Floats, lines: Lines) -> tuple[Flags | slice, int]:
    rows = int(np.count_nonzero(lines.full))
    full = slice(-rows, None) if lines.full[-rows:].all() else lines.full  # a slice spares a copy
    to_stamps(lines.start_days[full], out=block[0, :rows].view(np.int64))
    lines.figures(full, out=block[1:, :rows])
    return full, rows
