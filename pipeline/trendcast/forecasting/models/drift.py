"""The baseline: a random walk from the last close, with its past drift."""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import TINY
from trendcast.forecasting.random_walk import NormalOutlook


class Drift(Model):
    name, title = "drift", "Average growth"

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        history, count = self._history, np.arange(len(self._history))
        growth, squares = history.returns.cumsum(), np.square(history.returns).cumsum()
        with np.errstate(divide="ignore", invalid="ignore"):  # nothing is forecast from the first two closes
            self._scatter = np.maximum(squares - growth**2 / count, 0) * count / (count - 1)
            self._per_day = (history.log_closes - history.log_closes[0]) / (history.days - history.days[0])

    def predict(self, reach: Reach) -> NormalOutlook:
        at, days = reach.origins, reach.years * DAYS_PER_YEAR
        mean, scatter, share = self._per_day[at] * days, self._scatter[at], days / self._history.clock[at]
        return NormalOutlook(mean, np.sqrt(scatter * share * (1 + share)) + TINY, reach.steps)

    def describe(self) -> str:
        return "This forecast is a baseline: from the last close, at the average growth since the first."


MODEL = Drift
