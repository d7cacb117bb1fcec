"""Exponentially weighted sums on an uneven clock."""

import numpy as np

from trendcast.numerics.arrays import Floats

HALF_LIVES_PER_BLOCK = 500  # 2 ** 500 is far from overflow


def fading_sum(time: Floats, values: Floats, half_life: float) -> Floats:
    """At each `i`, the sum over `j <= i` of `values[..., j] * 0.5 ** ((time[i] - time[j]) / half_life)`."""
    age = time / half_life
    sums = np.empty_like(values)
    start = 0
    while start < len(age):
        stop = int(np.searchsorted(age, age[start] + HALF_LIVES_PER_BLOCK))
        weight = np.exp2(age[start:stop] - age[start])
        running = (values[..., start:stop] * weight).cumsum(axis=-1)
        if start:
            running += sums[..., start - 1 : start] * np.exp2(age[start - 1] - age[start])
        sums[..., start:stop] = running / weight
        start = stop
    return sums
