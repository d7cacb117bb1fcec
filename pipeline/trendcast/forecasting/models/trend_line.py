"""A fitted line, extended, with the textbook prediction interval. Its record shows how poor that is."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import stdtr, stdtrit

from trendcast.dates.spans import DAYS_PER_YEAR, Span
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import LEVELS, TINY, Outlook
from trendcast.numerics.arrays import Floats

LOWEST_SHARE = 1e-3  # of the close: a line through prices can cross zero, which no price does

# Student's quantiles are slow to compute, and all but straight in 1 / freedom. Exact up to 200
# degrees of freedom, this table is within 1e-7 beyond.
_FREEDOMS = np.concatenate([1 / np.linspace(1e-9, 1 / 201, 20), np.arange(200, 0, -1)], dtype=np.float64)


@lru_cache(maxsize=32)
def _student(levels: tuple[float, ...], size: int) -> Floats:
    """By level and by degrees of freedom."""
    table, freedoms = stdtrit(_FREEDOMS, np.array(levels)[:, None]), np.arange(size).clip(1)
    return np.array([np.interp(1 / freedoms, 1 / _FREEDOMS, row) for row in table])


@dataclass(frozen=True)
class LineOutlook(Outlook):
    gap: Floats  # the extended line less the origin's close, in the units of the fit
    spread: Floats
    freedom: Floats
    close: Floats | None  # None where the fit is of log prices

    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        size = 2 ** int(self.freedom.max(initial=1)).bit_length()
        gaps: Floats = _student(tuple(levels), size).take(self.freedom.astype(np.int64), axis=1)
        gaps *= self.spread
        gaps += self.gap
        return gaps if self.close is None else np.log(np.maximum(1 + gaps / self.close, LOWEST_SHARE))

    def chance_of_loss(self) -> Floats:
        chance: Floats = stdtr(self.freedom, -self.gap / self.spread)
        return chance


class TrendLine(Model):
    name = "trend-line"

    def __init__(self, catalogue: Catalogue, window: Span | None = None) -> None:
        super().__init__(catalogue)
        self._span = window or catalogue.windows.spans[-1]
        self.window, self.title = str(self._span.label), f"Trend line, {self._span.in_words}"
        self._lines = catalogue.lines(self._span)

    @cached_property
    def _sigma(self) -> Floats:
        return self._lines.figures(slice(None)).sigma

    def forms(self, catalogue: Catalogue) -> list[Model]:
        return [*(TrendLine(catalogue, window) for window in catalogue.windows.spans[:-1]), self]

    def describe(self) -> str:
        floor = " Where it would cross zero, it stops at a thousandth of the close." * (self._lines.scale == "linear")
        return f"This forecast extends the trend line ({self._span.in_words}), a method with a poor record.{floor}"

    def predict(self, reach: Reach) -> LineOutlook:
        at, lines = reach.origins, self._lines
        count = lines.moments.count[at]
        days_from_middle = reach.years * DAYS_PER_YEAR - lines.moments.mean_x[0][at]
        leverage = (1 + days_from_middle**2 / lines.moments.var_x[0][at]) / count
        line = lines.level[at] + lines.slope_per_year[at] * reach.years
        spread = self._sigma[at] * np.sqrt(1 + leverage) + TINY
        if lines.scale == "log":
            return LineOutlook(line - self._history.log_closes[at], spread, count - 2, None)
        return LineOutlook(line - self._history.closes[at], spread, count - 2, self._history.closes[at])


MODEL = TrendLine
