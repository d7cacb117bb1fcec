"""The default model: from the last close, at a blended drift, in bands that follow volatility."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, expit, polygamma

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import LEVELS, chance_of_touching
from trendcast.forecasting.volatility import Volatility
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History
from trendcast.trend.lines import Lines

# docs/method.md says how these were chosen.
PRIOR_YEARS = 100  # the stated growth counts as this much history, since a fitted slope is so noisy
DRIFT_DOUBT = 0.02  # the standard deviation of the true drift, a year
YOUTH_YEARS = 0.5  # a history of T years has its variance raised by YOUTH_YEARS / T
WIDTH = 0.96  # crashes beyond the outer band add to the variance, and should not widen the bands
SKEW = 0.55  # of the skew-logistic distribution: 1 is symmetric, and less leans to the downside
REGIMES = ((0.8, 0.8), (0.2, 2.0))  # (chance, multiple of the spread): most paths are calm, a few wild

_MEAN = digamma(SKEW) - digamma(1)
_SPREAD = np.sqrt(polygamma(1, SKEW) + polygamma(1, 1))
_STANDARD_QUANTILES = (-np.log(LEVELS ** (-1 / SKEW) - 1) - _MEAN) / _SPREAD


@dataclass(frozen=True)
class SkewedOutlook:
    mean: Floats
    spread: Floats
    steps: Floats

    def quantiles(self) -> Floats:
        quantiles: Floats = _STANDARD_QUANTILES[:, None] * self.spread
        quantiles += self.mean
        return quantiles

    def chance_of_loss(self) -> Floats:
        return self._chance_of_ending_below(0)

    def chance_of_fall(self, fall: float) -> Floats:
        barrier = np.log1p(-fall)
        touching = sum(
            chance * chance_of_touching(barrier, self.mean, multiple * self.spread, self.steps)
            for chance, multiple in REGIMES
        )
        # A path that ends below the barrier has touched it, and one of a single step has no other way.
        ending = self._chance_of_ending_below(barrier)
        return np.where(self.steps > 1, np.maximum(touching, ending), ending)

    def _chance_of_ending_below(self, log_return: float) -> Floats:
        chance: Floats = expit((log_return - self.mean) / self.spread * _SPREAD + _MEAN) ** SKEW
        return chance


class Anchored:
    name = "anchored"
    version = 1

    def __init__(self, history: History, long_trend: Lines, prior_growth_percent: float) -> None:
        self._years = long_trend.days_spanned / DAYS_PER_YEAR
        self._volatility = Volatility(history)
        prior = np.log1p(prior_growth_percent / 100)
        self.trend_weight = self._years / (self._years + PRIOR_YEARS)
        self.drift_per_year = prior + self.trend_weight * (long_trend.slope_per_year - prior)

    def predict(self, reach: Reach) -> SkewedOutlook:
        youth = 1 + YOUTH_YEARS / self._years[reach.origins]
        variance = self._volatility.variance(reach) * youth + (DRIFT_DOUBT * reach.years) ** 2
        mean = self.drift_per_year[reach.origins] * reach.years
        return SkewedOutlook(mean, WIDTH * np.sqrt(variance), reach.steps)
