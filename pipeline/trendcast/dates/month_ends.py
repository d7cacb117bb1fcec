"""Each month's last observation, at which plans pay in and rules decide."""

import numpy as np

from trendcast.dates.months import first_day, month_of
from trendcast.numerics.arrays import Ints


def month_ends(days: Ints) -> Ints:
    """Their positions. The very last observation is one of them."""
    first, last = month_of(days[[0, -1]])
    return np.unique(np.searchsorted(days, first_day(np.arange(first + 1, last + 2))) - 1)


def monthly_runs(days: Ints, months: int) -> Ints:
    """Every run of month ends that lasts so long and skips no month, with shape (months + 1, runs)."""
    ends = month_ends(days)
    numbers = month_of(days[ends])
    starts = np.flatnonzero(numbers[months:] - numbers[: max(len(ends) - months, 0)] == months)
    runs: Ints = ends[starts + np.arange(months + 1)[:, None]]
    return runs
