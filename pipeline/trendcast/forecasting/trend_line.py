"""A fitted line, extended, with the textbook prediction interval. Its record shows how poor that is."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import LEVELS, MEDIAN, TINY
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History
from trendcast.trend.lines import Lines

LOWEST_SHARE = 1e-3  # of the close: a line through prices can cross zero, which no price does

# Student's quantiles are slow to compute, and all but straight in 1 / freedom. Exact up to 200
# degrees of freedom, this table is within 1e-7 beyond.
_FREEDOMS = np.concatenate([1 / np.linspace(1e-9, 1 / 201, 20), np.arange(200, 0, -1)], dtype=np.float64)


@dataclass(frozen=True)
class LineOutlook:
    gap: Floats  # the extended line less the origin's close, in the units of the fit
    spread: Floats
    freedom: Floats
    close: Floats | None  # None where the fit is of log prices

    def quantiles(self) -> Floats:
        table = stdtrit(_FREEDOMS, LEVELS[:MEDIAN, None])
        lower = np.array([np.interp(1 / self.freedom, 1 / _FREEDOMS, row) for row in table]) * self.spread
        gaps: Floats = self.gap + np.concatenate([lower, np.zeros_like(lower[:1]), -lower[::-1]])
        return gaps if self.close is None else np.log(np.maximum(1 + gaps / self.close, LOWEST_SHARE))

    def chance_of_loss(self) -> Floats:
        chance: Floats = stdtr(self.freedom, -self.gap / self.spread)
        return chance

    def chance_of_fall(self, fall: float) -> Floats:
        return np.full_like(self.gap, np.nan)  # the textbook interval says nothing of the path


class TrendLine:
    name = "trend-line"
    version = 1

    def __init__(self, history: History, lines: Lines) -> None:
        self._history, self._lines = history, lines

    def predict(self, reach: Reach) -> LineOutlook:
        at, lines = reach.origins, self._lines
        count = lines.moments.count[at]
        days_from_middle = reach.years * DAYS_PER_YEAR - lines.moments.mean_x[0, at]
        leverage = (1 + days_from_middle**2 / lines.moments.var_x[0, at]) / count
        line = lines.level[at] + lines.slope_per_year[at] * reach.years
        spread = lines.figures(at).sigma * np.sqrt(1 + leverage) + TINY
        if lines.scale == "log":
            return LineOutlook(line - self._history.log_closes[at], spread, count - 2, None)
        return LineOutlook(line - self._history.closes[at], spread, count - 2, self._history.closes[at])
