"""The `trends` table."""

import numpy as np
import pandas as pd

from trendcast.history import History, label_column, to_stamps
from trendcast.settings import Scale, Scaling
from trendcast.spans import Span
from trendcast.trend.lines import fit_lines

_NUMBERS = ["close", "slope", "intercept", "fitted", "r2", "sigma"]


def trend_table(history: History, windows: list[Span], scale: Scale, scaling: Scaling) -> pd.DataFrame:
    """A row for each full window, by window and then by date."""
    stamps = to_stamps(history.days)
    # Filled window by window, so that only one window's working arrays are alive at a time.
    dates = np.empty((2, len(history) * len(windows)), stamps.dtype)
    numbers = np.empty((len(_NUMBERS), dates.shape[1]))
    ends = [0]
    for window in windows:
        lines = fit_lines(history, window, scale, scaling)
        rows = slice(ends[-1], ends[-1] + int(np.count_nonzero(lines.full)))
        columns = stamps, stamps.take(lines.first), history.closes, lines.slope_per_year, lines.intercept
        for into, values in zip((*dates, *numbers), (*columns, lines.fitted, lines.r2, lines.sigma), strict=True):
            into[rows] = values[lines.full]
        ends.append(rows.stop)
    labels = label_column([window.label for window in windows], np.diff(ends).tolist())
    table = {"date": dates[0, : ends[-1]], "window": labels, "start": dates[1, : ends[-1]]}
    return pd.DataFrame(table | dict(zip(_NUMBERS, numbers[:, : ends[-1]], strict=True)), copy=False)
