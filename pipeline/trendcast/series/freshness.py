"""When prices are too old to be taken for today's."""

from datetime import date, timedelta

import numpy as np

from trendcast.dates import trading_days
from trendcast.dates.days import to_date
from trendcast.series.history import History

OVERDUE_DAYS = 3  # so that Easter does not make a file stale


def fresh_until(history: History) -> date:
    """Going by its market, or its own habits. Pages carry this date, so that they can tell when they have aged."""
    if history.is_daily and history.source.origin == "provider":
        return to_date(trading_days.days_after(history.days, history.source.exchange, 1)[0][OVERDUE_DAYS] - 1)
    if history.is_daily:
        last = date.fromisoformat(str(np.busday_offset(history.date_at(-1), OVERDUE_DAYS, roll="forward")))
        return last + timedelta(2 * (last.weekday() == 4))
    # Monthly figures are often dated the 1st, and published after the month's end.
    return history.date_at(-1) + timedelta(int(OVERDUE_DAYS + 2 * history.spacing_days[-1]))


def is_stale(history: History, as_of: date | None) -> bool:
    """A provider knows its market's calendar. Other prices are stale once they are well overdue."""
    if history.source.origin == "provider" or history.source.stale:
        return history.source.stale
    return min(as_of or date.max, trading_days.now().date()) > fresh_until(history)
