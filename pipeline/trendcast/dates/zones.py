"""The days that moments given in UTC stand for, when nothing says where the market is."""

import numpy as np

from trendcast.dates.months import days_into_month
from trendcast.numerics.arrays import Ints

DAY, HOUR = 86_400, 3600
_FRIDAY, _SATURDAY, _SUNDAY, _MONDAY = 1, 2, 3, 4  # days since 1970, modulo 7
_EASTERN_ZONES = [*range(0, 14 * HOUR, HOUR), 5 * HOUR + 1800]
# Auckland opens three hours before UTC's midnight. A wider reach would move markets that do trade on Sundays.
_SHIFTS = sorted(range(-12, 5), key=abs)
_FEWEST_FOR_A_PATTERN = 4


def market_days(seconds: Ints) -> Ints:
    """Days since 1970 for seconds since 1970 in UTC: UTC's own, unless the calendar shows another zone.

    Tokyo's midnights fall at 15:00 UTC from Sunday to Thursday, and come back as Monday to Friday.
    """
    days, until_midnight = seconds // DAY, -seconds % DAY
    if not until_midnight.any():
        return days
    at_midnight = np.isin(until_midnight, _EASTERN_ZONES)
    if at_midnight.mean() >= 0.9:  # the newest row may bear the time of a live quote
        eastern: Ints = (seconds + until_midnight[at_midnight].max()) // DAY
        if _marks_periods(eastern[at_midnight]) or _clears_weekends(days, eastern):
            return eastern
    shifted = ((seconds + HOUR * hours) // DAY for hours in _SHIFTS)
    best: Ints = min(shifted, key=lambda each: _on_weekend(each).sum())
    return best if 4 * _on_weekend(best).sum() <= _on_weekend(days).sum() else days


def _on_weekend(days: Ints) -> Ints:
    """How many fall on a Saturday, and how many on a Sunday."""
    return np.bincount(days % 7, minlength=7)[[_SATURDAY, _SUNDAY]]


def _clears_weekends(days: Ints, moved: Ints) -> bool:
    """One of the two days may stay: Riyadh trades on Sundays, and Tokyo once did on Saturdays."""
    before, after = _on_weekend(days), _on_weekend(moved)
    return bool((4 * after < before).any() and 2 * after.sum() <= before.sum())


def _marks_periods(days: Ints) -> bool:
    """All start a month, or all end one; or the same for weeks."""
    patterns = days_into_month(days) == 0, days_into_month(days + 1) == 0, days % 7 == _MONDAY, days % 7 == _FRIDAY
    return len(np.unique(days)) >= _FEWEST_FOR_A_PATTERN and any(pattern.all() for pattern in patterns)
