"""Prices in real terms, deflated by a monthly price index as it was known on each day."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates.months import first_day, month_of
from trendcast.errors import TrendcastError
from trendcast.options.groups import PriceOptions, date_order
from trendcast.series.history import History
from trendcast.sources.files.price_file import PriceFile
from trendcast.sources.frames import series_history

PUBLISHED_ON = 15  # of the month after the one measured
MOST_MONTHS_BEHIND = 3


def adjust(parts: list[History], options: PriceOptions) -> list[History]:
    return [deflated(part, _price_index(options)) for part in parts]


def _price_index(options: PriceOptions) -> History:
    given = options["cpi"]
    if isinstance(given, pd.Series):
        return series_history(given)
    try:
        return PriceFile(Path(given or ""), options["cpi_column"], date_order(options), options["decimal"]).history()
    except TrendcastError as error:
        remedy = re.sub(r"Name the one to read.*", "Pick one with `column`.", str(error))
        raise TrendcastError(remedy.replace("`column`", "`cpi_column`")) from None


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
    real = history.scaled("inflation", index.closes[-1] / index.closes[known])
    result = real.described(real=True, money_of=last).keep(known >= 0)
    if known[0] < 0:
        return result.noting(f"Prices before {result.date_at(0)} are left out: the price index starts later.")
    return result
