"""A random walk from the last close, with no drift."""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import TINY
from trendcast.forecasting.random_walk import NormalOutlook


class NoChange(Model):
    name, title = "no-change", "No change"

    def predict(self, reach: Reach) -> NormalOutlook:
        history, at = self._history, reach.origins
        variance = np.square(history.returns).cumsum()[at] * reach.years * DAYS_PER_YEAR / history.clock[at]
        return NormalOutlook(np.zeros(len(at)), np.sqrt(variance) + TINY, reach.steps)

    def describe(self) -> str:
        return "This forecast is a baseline: it starts at the last close and assumes no growth."


MODEL = NoChange
