"""Dates that are plain numbers: Unix times, a spreadsheet's serial numbers, years, and Shiller's 1871.01."""

import numpy as np

from trendcast.dates.months import first_day
from trendcast.numerics.arrays import Floats, Ints

NOT_A_DATE = np.iinfo(np.int64).min
SERIAL_NUMBERS = range(2200, 100_000)  # less is likelier a year, or the number of a row
_SPREADSHEET_EPOCH = -25_569  # 1899-12-30


def counted_days(counts: Floats) -> Ints:
    year, month = np.divmod(np.round(100 * counts.clip(0, SERIAL_NUMBERS.start)).astype(np.int64), 100)
    is_period = not month.any() or ((month >= 1) & (month <= 12)).all()
    if is_period and ((year >= 1600) & (year < SERIAL_NUMBERS.start)).all():
        return first_day((year - 1970) * 12 + month.clip(1) - 1)
    is_serial = (counts >= SERIAL_NUMBERS.start) & (np.abs(counts).max() < SERIAL_NUMBERS.stop)
    return np.where(is_serial, np.floor(counts).astype(np.int64) + _SPREADSHEET_EPOCH, NOT_A_DATE)


def unix_seconds(counts: Floats) -> Ints | None:
    """From seconds, or thousandths of them, and so on. None if the numbers are too small for that."""
    size = np.abs(counts)
    if size.max() < 1e8:
        return None
    digits = np.log10(size if size.min() > 1e11 else size.max())  # far from 1970 each value shows its own unit
    return np.asarray(counts / 1000 ** np.ceil((digits - 10) / 3).clip(0)).astype(np.int64)
