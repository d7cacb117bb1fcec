"""Windows of one length, whose sums take a few whole-row additions.

A running sum goes one number at a time, while adding two rows goes many at a time. So the series is
cut into columns a few observations high, and the windows that end in one column are summed together:

    ... | leaving ......... | whole columns | entering | ...
             [ one window ......................... ]

Each holds the last few of the observations that are leaving, some whole columns, and the first few
of those that are entering. Only the whole columns' totals need running sums.
"""

from itertools import pairwise

import numpy as np

from trendcast.numerics.arrays import Floats
from trendcast.numerics.windows import Values, Windows, run_both_ways

HEIGHTS = range(8, 21)  # lower leaves long running sums, and higher takes many additions


class EvenWindows(Windows):
    """Every run of `length` observations."""

    def __init__(self, length: int, observations: int) -> None:
        self.count = np.array([length])
        self._lag = lag = length - 1
        self._windows = observations - lag
        self._height = min(lag, min(HEIGHTS, key=lambda height: lag % height))
        self._columns_per_anchor, self._spare_rows = divmod(lag, self._height)
        self._anchors = slice(lag, None, lag - self._spare_rows)

    def at_first(self, values: Values) -> Values:
        return values[: self._windows]

    def at_last(self, values: Values) -> Values:
        return values[self._lag :]

    def at_anchor(self, values: Floats) -> Floats:
        return values[self._anchors].repeat(self._anchors.step)[: self._windows]

    def around_anchors(self, values: Floats) -> Floats:
        """The entering rows, and below them the leaving rows."""
        height, spare = self._height, self._spare_rows
        anchors = values[self._anchors].repeat(self._columns_per_anchor)
        size = height * len(anchors)
        padded = np.concatenate([values, np.zeros(size - self._windows)])
        rows = [padded[start : start + size].reshape(-1, height).T for start in (self._lag, 0, spare)]
        laid_out = np.empty((2 * height + spare, len(anchors)))
        np.concatenate([rows[0], rows[1][:spare], rows[2]], out=laid_out)
        laid_out -= anchors
        return laid_out

    def total(self, terms: Floats) -> Floats:
        entering, leaving = terms[: self._height], terms[self._height :]
        for rows in (entering, leaving[::-1]):
            for so_far, row in pairwise(rows):
                row += so_far
        entering += self._between(entering[-1], leaving[self._spare_rows])
        entering += leaving[: self._height]
        return entering.T.ravel()[: self._windows]

    def _between(self, entered: Floats, left: Floats) -> Floats:
        """From columns' totals, the sum of the whole columns between each leaving and entering one."""
        columns = self._columns_per_anchor
        totals = np.zeros((len(entered) // columns, columns, 2))
        totals[:, 1:, 0], totals[:, 1:, 1] = entered.reshape(-1, columns)[:, :-1], left.reshape(-1, columns)[:, :0:-1]
        running = run_both_ways(totals)
        between: Floats = running[..., 0] + running[:, ::-1, 1]
        return between.ravel()
