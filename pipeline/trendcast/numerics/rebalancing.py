"""The value of a mix that returns to its weights now and then."""

import numpy as np

from trendcast.numerics.arrays import Floats, Ints


def rebalanced(prices: Floats, weights: Floats, resets: Ints) -> Floats:
    """From 1. `prices` has shape (parts, days). After the close at each of `resets`, the shares are `weights` again."""
    period = np.searchsorted(resets, np.arange(prices.shape[1]))
    growth = weights @ (prices / prices[:, np.append(0, resets)[period]])
    value: Floats = np.append(1, growth[resets].cumprod())[period] * growth
    return value
