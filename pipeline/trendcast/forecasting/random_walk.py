"""Where a random walk with normal steps ends, and how low it goes on the way."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from trendcast.forecasting.outlook import LEVELS, Outlook, chance_of_touching
from trendcast.numerics.arrays import Floats


@dataclass(frozen=True)
class NormalOutlook(Outlook):
    mean: Floats
    spread: Floats
    steps: Floats

    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        quantiles: Floats = self.mean + ndtri(levels)[:, None] * self.spread
        return quantiles

    def chance_of_loss(self) -> Floats:
        chance: Floats = ndtr(-self.mean / self.spread)
        return chance

    def chance_of_fall(self, fall: float) -> Floats:
        return chance_of_touching(np.log1p(-fall), self.mean, self.spread, self.steps)
