"""Ways that a series might go, or went, reduced to what a plan's balance depends on."""

from dataclasses import dataclass

import numpy as np
import scipy

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.model import Model
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History

PATHS = 2000  # a page carries them all


@dataclass(frozen=True)
class Paths:
    """At the end of each year, with shape (years, paths). Both are after the fee."""

    growth: Floats  # of a unit invested at the start
    needed: Floats  # the sum at the start that pays for a unit a month until then

    @classmethod
    def of(cls, growth: Floats, fee: float) -> "Paths":
        """From a unit's value at the start of each month, with shape (months + 1, paths)."""
        net = growth * ((1 - fee) ** (np.arange(len(growth)) / 12))[:, None]
        return cls(net[12::12], (1 / net[:-1]).reshape(len(net) // 12, 12, net.shape[1]).sum(axis=1).cumsum(axis=0))

    def without(self, fee: float) -> "Paths":
        """The fee taken back out. A year's payments count as made on their mean date, which is close enough."""
        years = np.arange(1, len(self.growth) + 1)[:, None]
        yearly = np.diff(self.needed, axis=0, prepend=0) * (1 - fee) ** (years - 13 / 24)
        return Paths(self.growth / (1 - fee) ** years, yearly.cumsum(axis=0))

    def balances(self, amount: float, monthly: float) -> Floats:
        """`monthly` is negative for withdrawals. `needed` only rises, so a balance that reaches 0 stays there."""
        return self.growth * np.maximum(amount + monthly * self.needed, 0)


def simulated(history: History, model: Model, years: int) -> Floats:
    """A unit's value, month by month. In every month the paths are spread exactly as the model's forecast is.

    A random walk with a doubtful drift only ranks the paths, and so decides how the months hang together.
    """
    ahead, last = np.arange(1, 12 * years + 1) / 12, len(history) - 1
    steps = np.maximum(ahead * DAYS_PER_YEAR / history.spacing_days[last], 1)
    outlook = model.predict(Reach(np.full(len(ahead), last), steps, ahead))
    low, high = outlook.quantiles(scipy.special.ndtr(np.array([-1.0, 1.0])))
    variance = ((high - low) / 2) ** 2
    doubt = variance * outlook.doubt_share()
    shocks = np.random.default_rng(0).standard_normal((len(ahead) + 1, PATHS), np.float32)
    walk = (shocks[1:] * np.sqrt(np.diff(variance - doubt, prepend=0).clip(0))[:, None]).cumsum(axis=0)
    walk += np.sqrt(doubt)[:, None] * shocks[0]
    growth = np.ones(shocks.shape)
    ranked = np.exp(outlook.quantiles((np.arange(PATHS) + 0.5) / PATHS)).T
    np.put_along_axis(growth[1:], walk.argsort(axis=1), ranked, axis=1)
    return growth
