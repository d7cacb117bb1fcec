"""The default model's distribution: skew-logistic, F(x) = (1 + exp(-x)) ** -skew."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, polygamma

from trendcast.forecasting.outlook import LEVELS, Outlook, chance_of_touching
from trendcast.numerics.arrays import Floats, Ints

SKEWS = np.array([2.0, 1.0, 0.5])  # leaning up, symmetric, and leaning down

_MEANS = digamma(SKEWS) - digamma(1)
_SPREADS = np.sqrt(polygamma(1, SKEWS) + polygamma(1, 1))


@dataclass(frozen=True)
class SkewedOutlook(Outlook):
    mean: Floats
    spread: Floats
    shape: Ints  # positions in SKEWS
    path_spread: Floats  # of the normal walk that stands in for the way there
    steps: Floats
    doubt: Floats  # the share of the variance that is doubt about the drift

    def doubt_share(self) -> Floats:
        return self.doubt

    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        standard = (-np.log(levels[:, None] ** (-1 / SKEWS) - 1) - _MEANS) / _SPREADS
        quantiles: Floats = standard.take(self.shape, axis=1) * self.spread
        quantiles += self.mean
        return quantiles

    def chance_of_loss(self) -> Floats:
        return self._chance_of_ending_below(0)

    def chance_of_fall(self, fall: float) -> Floats:
        barrier = np.log1p(-fall)
        touching = chance_of_touching(barrier, self.mean, self.path_spread, self.steps)
        # A normal walk's tails are too thin for a far barrier. Of the paths that touch one, about half end below it.
        ending = self._chance_of_ending_below(barrier)
        tail = ending * (1 + (1 - ending) * (1 - 1 / self.steps))
        return np.where(self.steps > 1, np.maximum(touching, tail), ending)

    def _chance_of_ending_below(self, log_return: float) -> Floats:
        x = (log_return - self.mean) / self.spread * _SPREADS[self.shape] + _MEANS[self.shape]
        chance: Floats = np.exp(np.log1p(np.exp(-x.clip(-300))) * -SKEWS[self.shape])
        return chance
