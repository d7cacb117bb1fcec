"""The growth of the last few months, and how far to trust it: almost fully for cash, and hardly at all for stocks."""

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.numerics.arrays import Floats
from trendcast.numerics.smoothing import fading_sum
from trendcast.series.history import History

HALF_LIFE = 45  # days
BORROWED_OBSERVATIONS = 2  # of the long-run level: a few weeks of monthly data are a single return


class Pace:
    def __init__(self, history: History, doubt: Floats) -> None:
        # Across a hole, growth cannot be told from noise. So that step counts as no return, in no time.
        seen = ~history.gaps
        returns = history.returns * seen
        self.elapsed = np.diff(history.clock, prepend=-1e-9) * seen
        jolts = np.diff(returns, prepend=0) ** 2 / 2  # their mean is the variance, whatever the growth
        growth, scatter, days = fading_sum(history.clock, np.stack([returns, jolts, self.elapsed]), HALF_LIFE)

        borrowed = BORROWED_OBSERVATIONS * history.spacing_days
        daily_variance = (scatter + borrowed * jolts.cumsum() / self.elapsed.cumsum()) / (days + borrowed)
        noise = daily_variance / (2 * days) * DAYS_PER_YEAR**2
        self.per_year = growth / days * DAYS_PER_YEAR
        self.trust = doubt**2 / (doubt**2 + noise)
        # Steady interest is no volatility.
        self.surprises = returns - self.elapsed * np.append(0, (self.trust * growth / days)[:-1])
