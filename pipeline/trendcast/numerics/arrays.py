"""Names for the array types, and their one shared operation."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


def dot(left: Floats, right: Floats) -> Floats:
    """The sum of products over the first axis. For the few terms of a line, this beats `einsum`."""
    total = left[0] * right[0]
    for one, other in zip(left[1:], right[1:], strict=True):
        total += one * other
    return np.asarray(total)
