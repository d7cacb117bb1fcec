"""Windows of one length, whose sums take a few whole-row additions.

A running sum goes one number at a time, while adding two rows goes many at a time. So the series is
cut into columns a few observations high, and the windows that end in one column are summed together:

    ... | leaving ......... | whole columns | entering | ...
             [ one window ......................... ]

Each holds the last few of the observations that are leaving, some whole columns, and the first few
of those that are entering. Only the whole columns' totals need running sums. Where the height does
not divide the window, the leaving part is taller than a column by some *spare* rows.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from trendcast.numerics.arrays import Floats
from trendcast.numerics.windows import Values, Windows, run_both_ways

HEIGHTS = range(8, 21)  # timed on a century of days: lower leaves long running sums, higher takes many additions


class EvenWindows(Windows):
    """Every run of `length` observations."""

    def __init__(self, length: int, observations: int) -> None:
        self.count = np.array([length])
        self._lag = lag = length - 1
        self._windows = observations - lag
        self._height = min(lag, min(HEIGHTS, key=lambda height: lag % height))  # with the fewest spare rows
        self._columns_per_anchor, self._spare_rows = divmod(lag, self._height)
        self._anchors = slice(lag, None, lag - self._spare_rows)
        self._columns = len(range(observations)[self._anchors]) * self._columns_per_anchor

    def at_first(self, values: Values) -> Values:
        return values[: self._windows]

    def at_last(self, values: Values) -> Values:
        return values[self._lag :]

    def at_anchor(self, values: Floats) -> Floats:
        return values[self._anchors].repeat(self._anchors.step)[: self._windows]

    def blank(self, quantities: int) -> Floats:
        """The entering rows, and below them the leaving rows. All the sums' rows are added in one go."""
        return np.empty((2 * self._height + self._spare_rows, quantities, self._columns)).swapaxes(0, 1)

    def around_anchors(self, values: Floats, out: Floats) -> None:
        height, spare, columns = self._height, self._spare_rows, self._columns
        # Padded so that the first window's last observation heads a column. The padding is in no window.
        padded = np.concatenate([np.zeros(height - spare), values, np.zeros(height * columns - self._windows)])
        grid = np.ascontiguousarray(padded.reshape(-1, height).T)
        anchors = values[self._anchors].repeat(self._columns_per_anchor)
        entering, spare_rows, leaving_column = out[:height], out[height:-height], out[-height:]
        np.subtract(grid[:, -columns:], anchors, out=entering)
        np.subtract(grid[height - spare :, :columns], anchors, out=spare_rows)
        np.subtract(grid[:, 1 : columns + 1], anchors, out=leaving_column)

    def totals(self, terms: Floats) -> Sequence[Floats]:
        stacked = terms.swapaxes(0, 1).reshape(terms.shape[1], -1)
        entering, leaving = stacked[: self._height], stacked[self._height :]
        for rows in (entering, leaving[::-1]):
            for so_far, row in pairwise(rows):
                row += so_far
        entering += self._between(entering[-1], leaving[self._spare_rows])
        entering += leaving[: self._height]
        return [*entering.T.reshape(len(terms), -1)[:, : self._windows]]

    def _between(self, entered: Floats, left: Floats) -> Floats:
        """From columns' totals, the sum of the whole columns between each leaving and entering one."""
        columns = self._columns_per_anchor
        totals = np.zeros((len(entered) // columns, columns, 2))
        totals[:, 1:, 0], totals[:, 1:, 1] = entered.reshape(-1, columns)[:, :-1], left.reshape(-1, columns)[:, :0:-1]
        running = run_both_ways(totals)
        between: Floats = running[..., 0] + running[:, ::-1, 1]
        return between.ravel()
