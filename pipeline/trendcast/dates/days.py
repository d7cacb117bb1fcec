"""Dates as whole days since the start of 1970."""

from __future__ import annotations

from datetime import date, timedelta

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trendcast.dates.zones import market_days
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Ints

EPOCH = date(1970, 1, 1)


def to_date(day: int | np.int64) -> date:
    return EPOCH + timedelta(days=int(day))


def to_day(when: date) -> int:
    return when.toordinal() - EPOCH.toordinal()


def to_stamps(days: Ints, out: Ints | None = None) -> NDArray[np.datetime64]:
    return np.multiply(days, 86_400_000_000, out=out).view("datetime64[us]")


def local_days(dates: pd.Index | pd.Series) -> Ints:
    """The day of each stamp, in its own time zone."""
    index = dates.to_flat_index() if isinstance(dates, pd.Index) else pd.Index(dates)
    index = index.infer_objects(copy=False)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp(how="end")  # a period's close comes at its end
    elif index.inferred_type in ("date", "datetime", "string"):
        try:
            index = pd.DatetimeIndex([date.fromisoformat(str(label)[:10]) for label in index])
        except ValueError as error:
            raise TrendcastError(f"The Series' index must hold dates: {error}.") from None
    if not isinstance(index, pd.DatetimeIndex) or index.hasnans:
        raise TrendcastError("The Series needs a date for every price, in its index.")
    if str(index.tz) == "UTC":  # which tells nothing of where the market is
        return market_days(index.tz_convert(None).as_unit("s").values.view(np.int64))
    stamps = (index.tz_localize(None) if index.tz else index).values
    days: Ints = stamps.view(np.int64) // (np.timedelta64(1, "D") // np.timedelta64(1, index.unit))
    return days
