"""Dates that are plain numbers: Unix times, a spreadsheet's serial numbers, and Shiller's 1871.01."""

import numpy as np

from trendcast.dates.months import first_day
from trendcast.dates.zones import market_days
from trendcast.numerics.arrays import Floats, Ints

NOT_A_DATE = np.iinfo(np.int64).min
SERIAL_NUMBERS = range(2200, 100_000)  # less is likelier a year, or the number of a row
_SPREADSHEET_EPOCH = -25_569  # 1899-12-30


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
    return market_days((counts / 1000 ** np.ceil((digits - 10) / 3).clip(0)).astype(np.int64))
