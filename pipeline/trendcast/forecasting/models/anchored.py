"""The default model: from the last close, at a blended drift, in bands that follow volatility."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, expit, polygamma

from trendcast.dates.spans import DAYS_PER_YEAR, WHOLE_HISTORY
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import LEVELS, Outlook, chance_of_touching
from trendcast.forecasting.volatility import Volatility
from trendcast.numerics.arrays import Floats

# docs/method.md says how these were chosen.
NOMINAL_GROWTH, REAL_GROWTH = 5.0, 2.0  # per cent a year: round long-run figures for stock prices
PRIOR_YEARS = 100  # the stated growth counts as this much history, since a fitted slope is so noisy
DRIFT_DOUBT = 0.02  # the standard deviation of the true drift, a year
YOUTH_YEARS = 0.5  # a history of T years has its variance raised by YOUTH_YEARS / T
WIDTH = 0.96  # crashes beyond the outer band add to the variance, and should not widen the bands
SKEW = 0.55  # of the skew-logistic distribution: 1 is symmetric, and less leans to the downside
REGIMES = ((0.8, 0.8), (0.2, 2.0))  # (chance, multiple of the spread): most paths are calm, a few wild

_MEAN = digamma(SKEW) - digamma(1)
_SPREAD = np.sqrt(polygamma(1, SKEW) + polygamma(1, 1))


@dataclass(frozen=True)
class SkewedOutlook(Outlook):
    mean: Floats
    spread: Floats
    steps: Floats
    doubt: Floats  # the part of the spread that is doubt about the drift

    def doubt_share(self) -> Floats:
        return (self.doubt / self.spread) ** 2

    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        quantiles: Floats = (-np.log(levels[:, None] ** (-1 / SKEW) - 1) - _MEAN) / _SPREAD * self.spread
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


class Anchored(Model):
    name, title = "anchored", "Anchored"

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__(catalogue)
        history, stated = self._history, catalogue.options["prior_growth"]
        usual = REAL_GROWTH if history.source.real else NOMINAL_GROWTH
        self._prior_growth = float(usual if stated is None else stated) / 100
        self._years = history.clock / DAYS_PER_YEAR
        self._volatility = Volatility(history)
        # Growth compounds, so the drift comes from log prices whatever scale the trends use.
        slope, prior = catalogue.lines(WHOLE_HISTORY, "log").slope_per_year, np.log1p(self._prior_growth)
        self.trend_weight = self._years / (self._years + PRIOR_YEARS)
        self.drift_per_year = prior + self.trend_weight * (slope - prior)

    def assumptions(self) -> dict[str, float]:
        return {
            "prior_growth": self._prior_growth,
            "trend_weight": float(self.trend_weight[-1]),
            "growth_assumed": float(np.expm1(self.drift_per_year[-1])),
        }

    def describe(self) -> str:
        return (
            "The forecast starts at the last close and assumes growth of {growth_assumed:.1%} a year: a blend of this "
            "series’ own trend, which gets {trend_weight:.0%} of the weight, and a long-run {prior_growth:.1%}. "
            "The median is a little higher than that growth, because falls are sharper than rises."
        ).format(**self.assumptions())

    def predict(self, reach: Reach) -> SkewedOutlook:
        youth = 1 + YOUTH_YEARS / self._years[reach.origins]
        variance = self._volatility.variance(reach) * youth + (DRIFT_DOUBT * reach.years) ** 2
        mean = self.drift_per_year[reach.origins] * reach.years
        return SkewedOutlook(mean, WIDTH * np.sqrt(variance), reach.steps, WIDTH * DRIFT_DOUBT * reach.years)


MODEL = Anchored
