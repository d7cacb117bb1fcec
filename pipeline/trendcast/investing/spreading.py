"""Investing a sum at once, against twelve monthly parts with the rest waiting in cash."""

from dataclasses import dataclass

import numpy as np

from trendcast.dates.month_ends import monthly_runs
from trendcast.investing.cash import Cash
from trendcast.series.history import History

PARTS = 12


@dataclass(frozen=True)
class Spreading:
    """A year after each past month's last close. A lead is the value at once over the value spread, less 1."""

    starts: int
    periods: int  # that do not overlap
    at_once_won: float
    median_lead: float
    worst_at_once: float  # the return over the year
    worst_spread: float


def spreading(history: History, cash: Cash) -> Spreading | None:
    runs = monthly_runs(history.days, PARTS)
    if not runs.size:
        return None
    prices, waiting = history.closes[runs], cash.value[runs]
    at_once = prices[-1] / prices[0]
    spread = (waiting[:-1] / waiting[0] * prices[-1] / prices[:-1]).mean(axis=0)
    lead = at_once / spread - 1
    figures = np.mean(lead > 0), np.median(lead), at_once.min() - 1, spread.min() - 1
    return Spreading(len(lead), -(-len(lead) // PARTS), *map(float, figures))
