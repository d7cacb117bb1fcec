"""The `trends` table."""

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.dates.spans import Span
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History, label_column
from trendcast.settings import Scale, Scaling
from trendcast.trend.lines import Figures, Lines, fit_lines

_NUMBERS = ["close", *Figures._fields]


def trend_table(history: History, windows: list[Span], scale: Scale, scaling: Scaling) -> pd.DataFrame:
    """A row for each full window, by window and then by date."""
    # One block, filled window by window: fetching fresh memory would cost as much as the fit.
    block = np.empty((2 + len(_NUMBERS), len(history) * len(windows)))
    rows: list[int] = []
    for window in windows:
        rows.append(_fill(block[:, sum(rows) :], history, fit_lines(history, window, scale, scaling, only_full=True)))
    date, start = block[:2, : sum(rows)].view("datetime64[us]")
    table = {"date": date, "window": label_column([window.label for window in windows], rows), "start": start}
    return pd.DataFrame(table | dict(zip(_NUMBERS, block[2:, : sum(rows)], strict=True)), copy=False)


def _fill(block: Floats, history: History, lines: Lines) -> int:
    rows = int(np.count_nonzero(lines.full))
    full = slice(-rows, None) if lines.full[-rows:].all() else lines.full  # a slice spares a copy
    to_stamps(history.days[full], out=block[0, :rows].view(np.int64))
    to_stamps(lines.start_days[full], out=block[1, :rows].view(np.int64))
    block[2, :rows] = history.closes[full]
    lines.figures(full, out=block[3:, :rows])
    return rows
