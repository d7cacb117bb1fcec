"""What a series has really done, up to its last close."""

from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from trendcast.dates.days import to_day
from trendcast.dates.spans import DAYS_PER_YEAR, Span
from trendcast.numerics.arrays import Ints
from trendcast.series.history import History

RISK_YEARS = 10
COMPARED_WEEKS = 1570  # a little over 30 years
FEWEST_RETURNS = 10  # for a volatility
SLACK_DAYS = 7  # beyond the usual spacing, between a date and the close that stands for it


@dataclass(frozen=True)
class Returns:
    """Fractions, over the whole of each period. None is where the prices do not cover it."""

    day: float | None
    this_year: float | None  # that of the last close
    one_year: float | None
    five_years: float | None
    ten_years: float | None
    volatility: float | None  # a year. These two are of the last `RISK_YEARS`, or of all that there is.
    worst_fall: float | None

    @classmethod
    def of(cls, history: History) -> "Returns":
        def years_back(years: int) -> int:
            return int(Span.parse(f"{years}y", "window").shift(history.days[-1:], -1)[0])

        def since(day: int) -> float | None:
            at = np.searchsorted(history.days, day, "right") - 1
            if at < 0 or day - history.days[at] > history.spacing_days[at] + SLACK_DAYS:
                return None
            return float(history.closes[-1] / history.closes[at] - 1)

        first = max(int(np.searchsorted(history.days, years_back(RISK_YEARS), "right")) - 1, 0)
        closes, steps = history.closes[first:], history.returns[first + 1 :]
        years = (history.clock[-1] - history.clock[first]) / DAYS_PER_YEAR
        return cls(
            since(history.days[-1] - 1) if history.is_daily else None,
            since(to_day(date(history.date_at(-1).year, 1, 1)) - 1),
            since(years_back(1)),
            since(years_back(5)),
            since(years_back(10)),
            float(steps.std(ddof=1) * np.sqrt(len(steps) / years)) if len(steps) >= FEWEST_RETURNS else None,
            float(1 - (closes / np.maximum.accumulate(closes)).min()),
        )


def week_of(days: Ints) -> Ints:
    """Weeks run from Monday, and day 0 was a Thursday."""
    return (days + 3) // 7


def weekly_closes(history: History) -> NDArray[np.float32]:
    """The log of each week's last close over the very last, up to that one's week. A week without any is NaN."""
    weeks = week_of(history.days)
    ends = np.flatnonzero(np.append(np.diff(weeks) > 0, True) & (weeks > weeks[-1] - COMPARED_WEEKS))
    logs = np.full(weeks[-1] - weeks[ends[0]] + 1, np.nan, "<f4")
    logs[weeks[ends] - weeks[ends[0]]] = history.log_closes[ends] - history.log_closes[-1]
    return logs
