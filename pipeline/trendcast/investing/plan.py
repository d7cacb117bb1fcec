"""Saving or withdrawing month by month: what the forecast expects, and what the past gave."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.dates.month_ends import monthly_runs
from trendcast.errors import TrendcastError
from trendcast.forecasting.outlook import LEVELS, QUANTILES
from trendcast.investing.paths import Paths
from trendcast.numerics.arrays import Floats, Ints
from trendcast.options.groups import PlanOptions
from trendcast.series.history import History


@dataclass(frozen=True)
class Terms:
    amount: float
    monthly: float  # negative for withdrawals
    years: int
    fee: float  # a fraction a year
    goal: float | None

    @classmethod
    def of(cls, options: PlanOptions) -> "Terms":
        amount, monthly = options["amount"] or 0.0, options["monthly"] or -(options["withdraw"] or 0.0)
        if amount <= 0 and monthly <= 0:
            raise TrendcastError("A plan needs money: give `amount`, `monthly` or both.")
        return cls(amount, monthly, options["years"], float(options["fee"]) / 100, options["goal"])

    def paid_in(self, years: Ints | int) -> Floats:
        return np.asarray(self.amount + 12 * max(self.monthly, 0.0) * years)


def plan_table(paths: Paths, terms: Terms) -> pd.DataFrame:
    years = np.arange(1, terms.years + 1)
    balances, paid_in = paths.balances(terms.amount, terms.monthly)[: terms.years], terms.paid_in(years)
    return pd.DataFrame({
        "year": years,
        "paid_in": paid_in,
        **dict(zip(QUANTILES, np.quantile(balances, LEVELS, axis=1), strict=True)),
        "p_below_paid": (balances < paid_in[:, None]).mean(axis=1),
        "p_ran_out": (balances == 0).mean(axis=1),
        "p_goal": np.nan if terms.goal is None else (balances >= terms.goal).mean(axis=1),
    })  # fmt: skip


def past_paths(history: History, terms: Terms) -> tuple[Ints, Paths]:
    """The positions at which each starts and ends, with shape (2, paths), and the paths."""
    runs = monthly_runs(history.days, 12 * terms.years)
    growth = history.closes[runs] / history.closes[runs[0]]
    return runs[[0, -1]], Paths.of(growth, terms.fee)


def history_table(history: History, terms: Terms) -> pd.DataFrame:
    ends, paths = past_paths(history, terms)
    (start, end), final = to_stamps(history.days[ends]), paths.balances(terms.amount, terms.monthly)[-1]
    paid_in = terms.paid_in(np.full(len(final), terms.years))
    return pd.DataFrame({"start": start, "end": end, "paid_in": paid_in, "final": final, "ran_out": 1 * (final == 0)})
