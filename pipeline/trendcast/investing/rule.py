"""Would following the trend have paid? The rule holds the series while its slope is above 0, and cash otherwise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.dates.month_ends import month_ends
from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.errors import TrendcastError
from trendcast.investing.cash import Cash
from trendcast.numerics.arrays import Floats
from trendcast.numerics.rebalancing import rebalanced
from trendcast.series.history import History
from trendcast.trend.lines import Lines

FEWEST_CLOSES, FEWEST_DAYS = 3, 365  # under the rule, for a growth and a volatility a year


def positions(history: History, lines: Lines) -> Floats:
    """After each close: 1 if the rule holds the series, 0 if cash, and NaN before its first decision takes effect.

    It decides at each month's last close, and acts at the next close.
    """
    decisions = month_ends(history.days)[:-1]
    decisions = decisions[lines.full[decisions]]
    latest = np.searchsorted(decisions, np.arange(len(history))) - 1
    return np.append(lines.slope_per_day[decisions] > 0, np.nan)[latest]


@dataclass(frozen=True)
class Strategy:
    strategy: str
    growth: float  # compound, a year
    volatility: float  # of log returns, a year
    worst_fall: float
    invested: float  # the mean share
    switches: int


class Rule:
    """Holding, the rule, and a fixed mix that is invested as much on average. All start at 1."""

    def __init__(self, history: History, lines: Lines, cost_percent: float, cash: Cash) -> None:
        sides = positions(history, lines)
        ruled = ~np.isnan(sides)
        if ruled.sum() < FEWEST_CLOSES or np.ptp(history.days[ruled]) < FEWEST_DAYS:
            needs = f"a full {lines.window.label} window, and a year of prices after it"
            raise TrendcastError(f"{history.source.name} is too short for the rule, which needs {needs}.")
        self.window, self.cost, self.cash = lines.window, cost_percent / 100, cash
        self.days, self.invested = history.days[ruled], sides[ruled].astype(np.int64)
        assets = np.array([cash.value[ruled], history.closes[ruled]])
        steps = np.choose(self.invested[:-1], assets[:, 1:] / assets[:, :-1])
        steps *= 1 - self.cost * np.abs(np.diff(self.invested))
        share = float(self.invested.mean())
        self.values = {
            "hold": assets[1] / assets[1, 0],
            "trend": np.append(1, steps.cumprod()),
            "mix": rebalanced(assets, np.array([1 - share, share]), month_ends(self.days)),
        }

    @cached_property
    def strategies(self) -> list[Strategy]:
        years, share = (self.days[-1] - self.days[0]) / DAYS_PER_YEAR, float(self.invested.mean())
        return [
            Strategy(
                strategy=name,
                growth=float(value[-1] ** (1 / years) - 1),
                volatility=float(np.diff(np.log(value)).std(ddof=1) * np.sqrt((len(value) - 1) / years)),
                worst_fall=float(1 - (value / np.maximum.accumulate(value)).min()),
                invested=1.0 if name == "hold" else share,
                switches=int(np.count_nonzero(np.diff(self.invested))) if name == "trend" else 0,
            )
            for name, value in self.values.items()
        ]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.strategies)

    @property
    def rows(self) -> pd.DataFrame:
        return pd.DataFrame({"date": to_stamps(self.days), "invested": self.invested, **self.values})
