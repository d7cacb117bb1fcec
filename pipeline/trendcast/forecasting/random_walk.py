"""The baselines: a random walk from the last close, with its past drift or with none."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import LEVELS, TINY, chance_of_touching
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History


@dataclass(frozen=True)
class NormalOutlook:
    mean: Floats
    spread: Floats
    steps: Floats

    def quantiles(self) -> Floats:
        quantiles: Floats = self.mean + ndtri(LEVELS)[:, None] * self.spread
        return quantiles

    def chance_of_loss(self) -> Floats:
        chance: Floats = ndtr(-self.mean / self.spread)
        return chance

    def chance_of_fall(self, fall: float) -> Floats:
        return chance_of_touching(np.log1p(-fall), self.mean, self.spread, self.steps)


class RandomWalk:
    version = 1

    def __init__(self, history: History, *, drifts: bool) -> None:
        self.name = "drift" if drifts else "no-change"
        self._drifts = drifts
        self._years = (history.days - history.days[0]) / DAYS_PER_YEAR
        self._growth = history.log_closes - history.log_closes[0]
        self._squares = (np.diff(self._growth, prepend=0) ** 2).cumsum()

    def predict(self, reach: Reach) -> NormalOutlook:
        returns, share = reach.origins, reach.years / self._years[reach.origins]
        growth, squares = self._growth[reach.origins], self._squares[reach.origins]
        if self._drifts:
            scatter = np.maximum(squares - growth**2 / returns, 0) * returns / (returns - 1)
            mean, variance = growth * share, scatter * share * (1 + share)
        else:
            mean, variance = np.zeros_like(share), squares * share
        return NormalOutlook(mean, np.sqrt(variance) + TINY, reach.steps)
