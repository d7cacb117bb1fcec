"""The few sums that a squared loss depends on, so that a descent step never revisits the data."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trendcast.numerics.arrays import Floats, Ints, dot
from trendcast.numerics.windows import Side, UnevenWindows

ROUNDING = 1e-13  # of a variance, after a century of additions
ROWS_PER_CHUNK = 4096  # small enough to stay in the processor's cache between its two passes


@dataclass(frozen=True)
class Moments:
    """Means and covariances of `k` features and a target, for each of `w` problems."""

    count: Floats  # (w,)
    mean_x: Floats  # (k, w)
    mean_y: Floats  # (w,)
    cov_xx: Floats  # (k, k, w)
    cov_xy: Floats  # (k, w)
    var_y: Floats  # (w,)

    @property
    def var_x(self) -> Floats:
        return self.cov_xx.diagonal().T

    def mean_squared_error(self, slopes: Floats) -> Floats:
        """Of the line through the means. An error in `slopes` enters only as its square."""
        error = self.var_y - dot(slopes, 2 * self.cov_xy - dot(self.cov_xx, slopes[:, None]))
        # What is left of a perfect fit is rounding, whose square root would pass for scatter.
        error[error < self.var_y * ROUNDING] = 0
        return error


class Timeline:
    """Ascending days, and what every window needs of them. Integers lose no digits in a running sum."""

    def __init__(self, days: Ints) -> None:
        self.days, self.t = days, days.astype(np.float64)
        self._running = np.zeros((2, len(days) + 1), np.int64)
        days.cumsum(out=self._running[0, 1:])
        (days * days).cumsum(out=self._running[1, 1:])
        self._known = np.bincount(days - (days[0] - 1)).cumsum(dtype=np.int32)

    def count_through(self, days: Ints) -> Ints:
        """`searchsorted(self.days, days, "right")`, read from a table in a tenth of the time."""
        return np.asarray(self._known.take(days - (self.days[0] - 1), mode="clip"), np.int64)

    def sums(self, first: Ints) -> tuple[Floats, Floats, Floats]:
        """Each window's count, and the sums of the days since its last date and of their squares."""
        count = np.arange(1, len(first) + 1) - first
        total, squares = (running[1:] - running.take(first) for running in self._running)
        since_last = total - count * self.days
        total += since_last  # (day - last)^2 = day^2 - last * (day + (day - last))
        total *= self.days
        squares -= total
        return count.astype(np.float64), since_last.astype(np.float64), squares.astype(np.float64)


def window_moments(timeline: Timeline, y: Floats, windows: UnevenWindows) -> Moments:
    """Of `y` against the days since each window's last date, which are 0 or less."""
    sides = (_sums(side, timeline.t, y) for side in windows.sides())
    cov, var_y, mean_y = sums = list(next(sides))
    for behind in sides:
        for total, part in zip(sums, behind, strict=True):
            total += part
    count, mean_t, var_t = timeline.sums(windows.first)
    # So far these are sums. Turning them into moments in place keeps the work in the processor's cache.
    share = 1 / count
    for moment in (mean_t, var_t, cov, var_y, mean_y):
        moment *= share
    cov -= (timeline.t - windows.at_anchor(timeline.t) + mean_t) * mean_y
    var_t -= np.square(mean_t)
    var_y -= np.square(mean_y)
    mean_y += windows.at_anchor(y)
    return Moments(count, mean_t[None], mean_y, var_t[None, None], cov[None], var_y)


def _sums(side: Side, t: Floats, y: Floats) -> Iterator[Floats]:
    """Of `dt * dy`, `dy * dy` and `dy`, each measured from the window's anchor."""
    dt, dy = side.from_anchors(t), side.from_anchors(y)
    yield side.totals(np.multiply(dt, dy, out=dt))
    yield side.totals(np.square(dy, out=dt))
    yield side.totals(dy)


def table_moments(columns: list[Floats]) -> Moments:
    """Of one table, whose last column is the target."""
    rows = len(columns[0])
    centre = np.array([column[0] + (column - column[0]).mean() for column in _thinned(columns)])
    chunk = np.ones((len(columns) + 1, min(rows, ROWS_PER_CHUNK)))
    products = np.zeros((len(chunk), len(chunk)))
    for start in range(0, rows, ROWS_PER_CHUNK):
        part = chunk[:, : rows - start]
        for centred, column, value in zip(part, columns, centre, strict=False):
            np.subtract(column[start : start + ROWS_PER_CHUNK], value, out=centred)
        products += part @ part.T
    shift = products[-1, :-1] / rows  # the last row of the chunk stays 1, and so gathers plain sums
    cov = (products[:-1, :-1] / rows - np.outer(shift, shift))[..., None]
    mean = (centre + shift)[:, None]
    return Moments(np.array([float(rows)]), mean[:-1], mean[-1], cov[:-1, :-1], cov[:-1, -1], cov[-1, -1])


def _thinned(columns: list[Floats]) -> list[Floats]:
    return [column[:: len(column) // ROWS_PER_CHUNK + 1] for column in columns]
