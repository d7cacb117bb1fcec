"""What money that is not invested earns."""

from dataclasses import dataclass

import numpy as np

from trendcast.dates.days import local_days, to_date
from trendcast.dates.months import first_day, month_of
from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.errors import SourceUnavailable
from trendcast.numerics.arrays import Floats
from trendcast.options.groups import RuleOptions
from trendcast.series.history import History
from trendcast.sources.reference.monthly import policy_rates


@dataclass(frozen=True)
class Cash:
    value: Floats  # of one unit, at each close, in the same money as the closes
    description: str  # a sentence


def cash_for(history: History, options: RuleOptions) -> Cash:
    percent, earns = _rates(history, options)
    years = np.diff(history.days, prepend=history.days[0]) / DAYS_PER_YEAR
    growth = (np.log1p(np.roll(percent, 1) / 100) * years).cumsum()  # each step earns the rate known at its start
    loses = " It also loses to inflation." * ("inflation" in history.layers)
    return Cash(np.exp(growth + history.layers.get("inflation", 0)), f"Cash earns {earns}.{loses}")


def _rates(history: History, options: RuleOptions) -> tuple[Floats, str]:
    currency, nothing = history.source.currency, np.zeros(len(history))
    if (stated := options["cash_rate"]) is not None:
        return nothing + float(stated), f"{float(stated):g}% a year"
    if not currency:
        return nothing, "nothing, as the currency is not known"
    try:
        rates, credit = policy_rates(currency, history.date_at(-1), options)
    except SourceUnavailable:
        return nothing, f"nothing, as no policy rate for {currency} could be had"
    known_from = first_day(month_of(local_days(rates.index)) + 1)
    latest = np.searchsorted(known_from, history.days, side="right") - 1
    before = f" (and nothing before {to_date(known_from[0]):%Y})" * bool(latest[0] < 0)
    name = "Treasury-bill rate" if credit == "FRED" else "policy rate"
    return np.where(latest >= 0, rates.to_numpy()[latest], 0), f"the {name} for {currency}, from {credit}{before}"
