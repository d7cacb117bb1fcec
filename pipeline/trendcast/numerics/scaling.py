"""Normalise features and target before the descent, and undo that on the coefficients after it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from trendcast.numerics.arrays import Floats
from trendcast.numerics.loss import Loss
from trendcast.numerics.moments import Moments


@dataclass(frozen=True)
class Scaler:
    """`scaled = (value - offset) / spread`, for features (k, w) and for the target (w,)."""

    offset_x: Floats
    spread_x: Floats
    offset_y: Floats
    spread_y: Floats

    @classmethod
    def standard(cls, moments: Moments) -> Scaler:
        """To mean 0 and variance 1."""
        spread_x, spread_y = np.sqrt(_positive(moments.var_x)), np.sqrt(_positive(moments.var_y))
        return cls(moments.mean_x, spread_x, moments.mean_y, spread_y)

    @classmethod
    def min_max(cls, low_x: Floats, high_x: Floats, low_y: Floats, high_y: Floats) -> Scaler:
        """To the range from 0 to 1."""
        return cls(low_x, _positive(high_x - low_x), low_y, _positive(high_y - low_y))

    def scale(self, moments: Moments) -> Loss:
        """The loss on the scaled data, from the moments of the data as it is."""
        mean_x = (moments.mean_x - self.offset_x) / self.spread_x
        mean_y = (moments.mean_y - self.offset_y) / self.spread_y
        terms, problems = len(mean_x) + 1, len(mean_y)
        gram, cross = np.empty((terms, terms, problems)), np.empty((terms, problems))
        gram[0, 0] = 1
        gram[0, 1:] = gram[1:, 0] = mean_x
        gram[1:, 1:] = moments.cov_xx / (self.spread_x[:, None] * self.spread_x) + mean_x[:, None] * mean_x
        cross[0] = mean_y
        cross[1:] = moments.cov_xy / (self.spread_x * self.spread_y) + mean_x * mean_y
        return Loss(gram, cross, moments.var_y / self.spread_y**2 + mean_y**2)

    def unscale(self, theta: Floats) -> tuple[Floats, Floats]:
        """The intercept (w,) and the slopes (k, w) in the data's own units."""
        slopes = theta[1:] * self.spread_y / self.spread_x
        intercept = self.offset_y + theta[0] * self.spread_y - np.einsum("iw,iw->w", slopes, self.offset_x)
        return intercept, slopes


def _positive(spread: Floats) -> Floats:
    # A constant has no spread to divide by. Left as it is, it gets a slope of 0.
    return np.where(spread > 0, spread, 1.0)
