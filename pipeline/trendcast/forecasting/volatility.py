"""The spread of the log return over a horizon, from the returns up to each origin.

Every clock here runs in calendar days, so one set of constants serves daily, weekly and monthly data.
docs/method.md says how the constants were chosen.
"""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.numerics.arrays import Floats
from trendcast.numerics.smoothing import fading_sum
from trendcast.series.history import History

RECENT_HALF_LIFE, MEDIUM_HALF_LIFE, LONG_HALF_LIFE = 10, 120, 3650  # days that each estimate looks back
RECENT_WEIGHT, MEDIUM_WEIGHT = 0.7, 0.2  # at the origin; the long-run level has the rest
RECENT_FADE, MEDIUM_FADE = 45, 365  # days ahead in which each weight halves
FALL_EMPHASIS = 0.75  # falls stir a market more than rises do
BORROWED_OBSERVATIONS = 2  # of the long-run level: ten days of monthly data are a single return
MOST_AUTOCORRELATION = 0.5


class Volatility:
    def __init__(self, history: History) -> None:
        days, returns = history.clock, history.returns
        elapsed = np.diff(days, prepend=-1e-9)
        squared, lagged = returns**2, returns * np.concatenate([[0], returns[:-1]])

        squares, products, time = fading_sum(days, np.stack([squared, lagged, elapsed]), LONG_HALF_LIFE)
        long_run = squares / time
        borrowed = BORROWED_OBSERVATIONS * history.spacing_days

        def per_root_day(terms: Floats, half_life: float) -> Floats:
            total, time = fading_sum(days, np.stack([terms, elapsed]), half_life)
            spread: Floats = np.sqrt((total + borrowed * long_run) / (time + borrowed))
            return spread

        self._long = np.sqrt(long_run)
        self._medium_excess = per_root_day(squared, MEDIUM_HALF_LIFE) - self._long
        emphasised = squared * (1 - FALL_EMPHASIS * np.sign(returns))
        self._recent_excess = per_root_day(emphasised, RECENT_HALF_LIFE) - self._long
        # Averaged or thinly traded prices carry part of each move into the next observation.
        self._autocorrelation = (products / np.maximum(squares, 1e-300)).clip(0, MOST_AUTOCORRELATION)

    def variance(self, reach: Reach) -> Floats:
        days = reach.years * DAYS_PER_YEAR
        per_root_day = (
            self._long[reach.origins]
            + self._medium_excess[reach.origins] * MEDIUM_WEIGHT * _mean_decay(days, MEDIUM_FADE)
            + self._recent_excess[reach.origins] * RECENT_WEIGHT * _mean_decay(days, RECENT_FADE)
        )
        carry_over = 1 + 2 * self._autocorrelation[reach.origins] * (1 - 1 / reach.steps)
        variance: Floats = days * per_root_day**2 * carry_over
        return variance


def _mean_decay(days: Floats, half_life: float) -> Floats:
    exponent = days * (-np.log(2) / half_life)
    decay: Floats = (np.exp(exponent) - 1) / exponent
    return decay
