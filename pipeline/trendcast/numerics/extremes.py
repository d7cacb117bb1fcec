"""The lowest or highest value of many stretches of one array."""

import numpy as np

from trendcast.numerics.arrays import Floats, Ints


def extremes(pick: np.ufunc, values: Floats, first: Ints, last: Ints) -> Floats:
    """Of `values[first : last + 1]`, for `np.minimum` or `np.maximum`.

    Row `k` of the table covers runs of 2 ** k values. Two such runs, one from each end, cover any stretch.
    """
    rows = np.frexp(last - first + 1)[1].astype(np.int64) - 1
    table = np.empty((rows.max(initial=0) + 1, len(values)))
    table[0] = values
    for row in range(1, len(table)):
        half, runs = 2 ** (row - 1), len(values) - 2**row + 1
        pick(table[row - 1, :runs], table[row - 1, half : half + runs], out=table[row, :runs])
    starts = rows * len(values)
    return np.asarray(pick(table.take(starts + first), table.take(starts + last + 1 - (1 << rows))))
