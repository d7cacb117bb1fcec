"""The spread of the log return over a horizon, from the returns up to each origin.

Every clock here runs in calendar days, so one set of constants serves daily, weekly and monthly data.
docs/method.md says how the constants were chosen.
"""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import TINY
from trendcast.forecasting.pace import BORROWED_OBSERVATIONS, Pace
from trendcast.forecasting.traits import Traits
from trendcast.numerics.arrays import Floats
from trendcast.numerics.smoothing import fading_sum
from trendcast.series.history import History

RECENT_HALF_LIFE, MEDIUM_HALF_LIFE, LONG_HALF_LIFE = 7, 60, 3650  # days that each estimate looks back
RECENT_WEIGHT, MEDIUM_WEIGHT = 0.5, 0.4  # at the origin; the long-run level has the rest
RECENT_FADE, MEDIUM_FADE = 120, 1500  # the horizon, in days, at which each weight is halved
EMPHASIS = 0.75  # moves on the sharper side stir a market more than the others do
USUAL_YEARS = 8  # the kind's usual volatility counts as this much history,
USUAL_WITHIN = 1.5  # but is first brought within this factor of the series' own
YOUTH_YEARS = 0.5  # a history of T years has its variance raised by YOUTH_YEARS / T
CARRY_HALF_LIFE, CARRY_FADE = 45, 20  # days: how far back a move's echoes are sought, and how soon half have come
CARRY_LIMITS = -0.4, 1.5


class Volatility:
    def __init__(self, history: History, pace: Pace, traits: Traits[Floats]) -> None:
        clock, surprises, elapsed = history.clock, pace.surprises, pace.elapsed
        years, squared = (clock + TINY) / DAYS_PER_YEAR, surprises**2
        echoes = surprises * np.append(0, fading_sum(clock, surprises, CARRY_HALF_LIFE)[:-1])
        squares, products, time = fading_sum(clock, np.stack([squared, echoes, elapsed]), LONG_HALF_LIFE)
        long_run = squares / time + TINY**2
        own = np.sqrt(long_run)
        usual = (traits.volatility / np.sqrt(DAYS_PER_YEAR) / own).clip(1 / USUAL_WITHIN, USUAL_WITHIN)
        self._long = own * usual ** (USUAL_YEARS / (USUAL_YEARS + years))

        borrowed = BORROWED_OBSERVATIONS * history.spacing_days
        terms = np.stack([squared * (1 - EMPHASIS * traits.lean * np.sign(surprises)), elapsed])

        def excess(half_life: float) -> Floats:
            total, time = fading_sum(clock, terms, half_life)
            above: Floats = np.sqrt((total + borrowed * long_run) / (time + borrowed)) - self._long
            return above

        self._recent, self._medium = RECENT_WEIGHT * excess(RECENT_HALF_LIFE), MEDIUM_WEIGHT * excess(MEDIUM_HALF_LIFE)
        # Where moves tend to go on, a year varies by more than its days add up to. Where they reverse, by less.
        self._carry = (2 * products / (long_run * time)).clip(*CARRY_LIMITS)
        self._youth = 1 + YOUTH_YEARS / years
        self.per_year: Floats = own * np.sqrt(DAYS_PER_YEAR)

    def variance(self, reach: Reach) -> Floats:
        at, days = reach.origins, reach.years * DAYS_PER_YEAR
        per_root_day = (
            self._long[at] + self._medium[at] * fade(days, MEDIUM_FADE) + self._recent[at] * fade(days, RECENT_FADE)
        )
        carry = self._carry[at] * (1 - fade(days - days / reach.steps, CARRY_FADE))
        variance: Floats = days * per_root_day**2 * (1 + carry) * self._youth[at]
        return variance


def fade(days: Floats, halved_at: Floats | float) -> Floats:
    """How much of today's state counts over a horizon: from 1, through a half, towards 0."""
    return 1 / (1 + days / halved_at)
