"""Dates that are plain numbers: Unix times, a spreadsheet's serial numbers, and Shiller's 1871.01."""

import numpy as np

from trendcast.dates.months import days_into_month, first_day
from trendcast.numerics.arrays import Floats, Ints

NOT_A_DATE = np.iinfo(np.int64).min
SERIAL_NUMBERS = range(2200, 100_000)  # less is likelier a year, or the number of a row
_SPREADSHEET_EPOCH = -25_569  # 1899-12-30
_DAY, _HOUR = 86_400, 3600
_FRIDAY, _SATURDAY, _SUNDAY, _MONDAY = 1, 2, 3, 4  # days since 1970, modulo 7


def counted_days(counts: Floats) -> Ints:
    size = np.abs(counts)
    year, month = np.divmod(np.round(100 * counts.clip(0, SERIAL_NUMBERS.start)).astype(np.int64), 100)
    if ((year >= 1600) & (month >= 1) & (month <= 12)).all():
        return first_day((year - 1970) * 12 + month - 1)
    if size.max() < SERIAL_NUMBERS.stop:
        days = np.floor(counts).astype(np.int64) + _SPREADSHEET_EPOCH
        return np.where(counts >= SERIAL_NUMBERS.start, days, NOT_A_DATE)
    if size.max() < 1e8:
        return np.full(len(counts), NOT_A_DATE)
    # Seconds, or thousandths of them, and so on. Far from 1970 each value shows its own unit.
    digits = np.log10(size if size.min() > 1e11 else size.max())
    return _local_days((counts / 1000 ** np.ceil((digits - 10) / 3).clip(0)).astype(np.int64))


def _local_days(seconds: Ints) -> Ints:
    """Unix times carry no zone, so take the one that makes the most sense of the dates."""
    next_days, until_midnight = -(-seconds // _DAY), -seconds % _DAY
    if np.isin(until_midnight, [*range(0, 15 * _HOUR, _HOUR), 5.5 * _HOUR]).all():
        firsts = days_into_month(next_days) == 0
        if firsts.all() or (next_days % 7 == _MONDAY).all() or (next_days % 7 == _FRIDAY).all():
            return next_days  # months or weeks, stamped at midnight east of Greenwich
    offsets = sorted(range(-12, 15), key=abs)
    on_weekend = [np.isin((seconds + _HOUR * hours) // _DAY % 7, (_SATURDAY, _SUNDAY)).sum() for hours in offsets]
    best = int(np.argmin(on_weekend))
    return np.asarray((seconds + _HOUR * (offsets[best] if on_weekend[best] <= on_weekend[0] / 4 else 0)) // _DAY)
