"""Days and months, both counted from the start of 1970."""

import numpy as np

from trendcast.numerics.arrays import Ints


def month_of(days: Ints) -> Ints:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def first_day(months: Ints) -> Ints:
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)


def days_into_month(days: Ints) -> Ints:
    """0 on the 1st."""
    return days - first_day(month_of(days))
