"""A user's function as a model. It is handed a copy of the past, and nothing else."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from trendcast.errors import TrendcastError
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import LEVELS, QUANTILES, Outlook
from trendcast.numerics.arrays import Floats
from trendcast.options import groups

if TYPE_CHECKING:
    from trendcast.forecasting.catalogue import Catalogue


@dataclass(frozen=True)
class GivenOutlook(Outlook):
    log_returns: Floats

    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        return self.log_returns[np.searchsorted(LEVELS, levels)]

    def chance_of_loss(self) -> Floats:
        return np.full(self.log_returns.shape[1], np.nan)


def _are_quantiles(given: object) -> bool:
    try:
        prices = np.asarray(given, np.float64).reshape(len(LEVELS))
    except (TypeError, ValueError):
        return False
    return bool(np.isnan(prices).all() or (0 < prices[0] <= prices[-1] < np.inf and (np.diff(prices) >= 0).all()))


class OwnModel(Model):
    def __init__(self, catalogue: Catalogue, function: groups.OwnModel) -> None:
        super().__init__(catalogue)
        self._function, self._closes = function, self._history.to_series()
        self.name = self.title = getattr(function, "__name__", type(function).__name__)

    def predict(self, reach: Reach) -> GivenOutlook:
        prices = np.empty((len(reach.origins), len(LEVELS)))
        for row, (origin, years) in enumerate(zip(reach.origins, reach.years.tolist(), strict=True)):
            past = self._closes.iloc[: origin + 1].copy()
            past.index = past.index.copy(deep=True)  # a view would still hold the dates to come
            given = self._function(past, years)
            if not _are_quantiles(given):
                raise TrendcastError(
                    f"On {self._history.date_at(origin)}, the model {self.name} gave {given!s:.200}. It must give "
                    f"seven prices in rising order ({', '.join(QUANTILES)}), or seven NaNs where it has no forecast."
                )
            prices[row] = np.ravel(given)
        return GivenOutlook(np.log(prices.T / self._history.closes[reach.origins]))

    def describe(self) -> str:
        return f"This forecast comes from your own model, {self.name}."
