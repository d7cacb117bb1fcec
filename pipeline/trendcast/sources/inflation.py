"""Prices in real terms, deflated by a monthly price index as it was known on each day."""

from dataclasses import replace

import numpy as np

from trendcast.dates.months import first_day, month_of
from trendcast.errors import TrendcastError
from trendcast.series.history import History

PUBLISHED_ON = 15  # of the month after the one measured
MOST_MONTHS_BEHIND = 3


def deflated(history: History, index: History) -> History:
    """In the money of the index's last month."""
    months = month_of(index.days)
    gaps = np.diff(months)
    first, last = (str(index.date_at(end))[:7] for end in (0, -1))
    if not len(gaps) or gaps.min() < 1 or np.median(gaps) > 1:
        raise TrendcastError(f"The price index {index.source.name} must have one figure for each month.")
    if month_of(history.days[-1:])[0] - months[-1] > MOST_MONTHS_BEHIND:
        raise TrendcastError(
            f"The price index ends in {last}, over {MOST_MONTHS_BEHIND} months before the prices "
            f"({history.date_at(-1)}). Get a newer one, or end the prices earlier with `as_of`."
        )
    published = first_day(months + 1) + PUBLISHED_ON - 1
    known = np.searchsorted(published, history.days, side="right") - 1
    if known[-1] < 0:
        raise TrendcastError(f"The price index starts in {first}, after the prices end.")
    real = history.closes * index.closes[-1] / index.closes[known]
    result = History(history.days, real, replace(history.source, money_of=last)).keep(known >= 0)
    if known[0] < 0:
        return result.noting(f"Prices before {result.date_at(0)} are left out: the price index starts later.")
    return result
