"""The baseline: a random walk from the last close, with its past drift."""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import TINY
from trendcast.forecasting.random_walk import NormalOutlook


class Drift(Model):
    name, title = "drift", "Average growth"

    def predict(self, reach: Reach) -> NormalOutlook:
        history, at, days = self._history, reach.origins, reach.years * DAYS_PER_YEAR
        growth, squares = history.returns.cumsum()[at], np.square(history.returns).cumsum()[at]
        scatter, share = np.maximum(squares - growth**2 / at, 0) * at / (at - 1), days / history.clock[at]
        mean = (history.log_closes[at] - history.log_closes[0]) * days / (history.days[at] - history.days[0])
        return NormalOutlook(mean, np.sqrt(scatter * share * (1 + share)) + TINY, reach.steps)

    def describe(self) -> str:
        return "This forecast is a baseline: from the last close, at the average growth since the first."


MODEL = Drift
