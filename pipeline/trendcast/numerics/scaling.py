"""Normalise features and target before the descent, and undo that on the coefficients after it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from trendcast.numerics.arrays import Floats, dot
from trendcast.numerics.loss import Loss
from trendcast.numerics.moments import Moments


@dataclass(frozen=True)
class Scaler:
    """`scaled = (value - offset) / spread`, for features (k, w) and for the target (w,)."""

    offset_x: Floats
    spread_x: Floats
    offset_y: Floats
    spread_y: Floats

    def unscale(self, theta: Floats) -> tuple[Floats, Floats]:
        """The intercept (w,) and the slopes (k, w) in the data's own units."""
        features = len(self.spread_x)
        slopes = theta[-features:] * self.spread_y / self.spread_x
        intercept = self.offset_y - dot(slopes, self.offset_x)
        if len(theta) > features:  # it has a constant
            intercept += theta[0] * self.spread_y
        return intercept, slopes


def scale_standard(moments: Moments) -> tuple[Loss, Scaler]:
    """To mean 0 and variance 1. The best line then passes through 0, so the loss has only slopes."""
    scaler = Scaler(moments.mean_x, _spread(np.sqrt(moments.var_x)), moments.mean_y, _spread(np.sqrt(moments.var_y)))
    alone = len(moments.cov_xx) == 1  # a feature's correlation with itself is 1 in every problem
    gram = np.ones((1, 1, 1)) if alone else moments.cov_xx / (scaler.spread_x[:, None] * scaler.spread_x)
    cross = moments.cov_xy / (scaler.spread_x * scaler.spread_y)
    return Loss(gram, cross, mean_yy=moments.var_y > 0), scaler


def scale_min_max(
    moments: Moments, low_x: Floats, high_x: Floats, low_y: Floats, high_y: Floats
) -> tuple[Loss, Scaler]:
    """To the range from 0 to 1."""
    spread_x, spread_y = _spread(high_x - low_x), _spread(high_y - low_y)
    # The constant's column is a feature whose mean is 1 and whose covariances are 0.
    mean_x = np.vstack([np.ones_like(spread_y), (moments.mean_x - low_x) / spread_x])
    mean_y = (moments.mean_y - low_y) / spread_y
    gram, cross = mean_x[:, None] * mean_x, mean_x * mean_y
    gram[1:, 1:] += moments.cov_xx / (spread_x[:, None] * spread_x)
    cross[1:] += moments.cov_xy / (spread_x * spread_y)
    return Loss(gram, cross, moments.var_y / spread_y**2 + mean_y**2), Scaler(low_x, spread_x, low_y, spread_y)


def _spread(spread: Floats) -> Floats:
    spread[spread == 0] = 1  # a constant has none to divide by; left as it is, it gets a slope of 0
    return spread
