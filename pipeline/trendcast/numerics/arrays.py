"""Names for the array types, and their one shared operation."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def dot(left: Floats, right: Floats) -> Floats:
    """The sum of products over the first axis."""
    if len(left) == 1:  # a trend line, where a plain product takes under half the time
        return np.asarray(left[0] * right[0])
    return np.asarray(np.einsum("i...,i...->...", left, right))
