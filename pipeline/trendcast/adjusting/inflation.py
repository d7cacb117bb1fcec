"""Prices in real terms, deflated by a monthly price index as it was known on each day."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates.months import first_day, month_of
from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.options.groups import PriceOptions, date_order
from trendcast.series.history import History
from trendcast.sources.files.price_file import PriceFile
from trendcast.sources.frames import series_history
from trendcast.sources.reference.monthly import consumer_prices

PUBLISHED_ON = 15  # of the month after the one measured
MOST_MONTHS_BEHIND = 5  # the BIS passes a figure on some two months late


def adjust(parts: list[History], options: PriceOptions) -> list[History]:
    return [_deflated(part, _price_index(part, options)) for part in parts]


def _price_index(history: History, options: PriceOptions) -> History:
    given, name, currency = options["cpi"], history.source.name, history.source.currency
    if isinstance(given, pd.Series):
        return series_history(given)
    if given is not None:
        try:
            return PriceFile(Path(given), options["cpi_column"], date_order(options), options["decimal"]).history()
        except TrendcastError as error:
            remedy = re.sub(r"Name the one to read.*", "Pick one with `column`.", str(error))
            raise TrendcastError(remedy.replace("`column`", "`cpi_column`")) from None
    if not currency:
        raise TrendcastError(f"`real` needs the currency of {name}. Give it with `quoted_in`, or an index with `cpi`.")
    try:
        index, credit = consumer_prices(currency, history.date_at(-1), options)
    except SourceUnavailable as error:
        remedy = "Try again later, give an index with `cpi`, or go on with `real=False`"
        raise SourceUnavailable(f"No consumer prices for {currency}: {error}. {remedy}.") from None
    return series_history(index.rename(f"for {currency}")).described(credit=credit)


def _deflated(history: History, index: History) -> History:
    """In the money of the index's last month."""
    months = month_of(index.days)
    gaps, last = np.diff(months), str(index.date_at(-1))[:7]
    if not len(gaps) or gaps.min() < 1 or np.median(gaps) > 1:
        raise TrendcastError(f"The price index {index.source.name} must have one figure for each month.")
    if month_of(history.days[-1:])[0] - months[-1] > MOST_MONTHS_BEHIND:
        raise TrendcastError(
            f"The price index ends in {last}, over {MOST_MONTHS_BEHIND} months before the prices "
            f"({history.date_at(-1)}). Give a newer one with `cpi`, end earlier with `as_of`, or use `real=False`."
        )
    known = np.searchsorted(first_day(months + 1) + PUBLISHED_ON - 1, history.days, side="right") - 1
    real = history.scaled("inflation", index.closes[-1] / index.closes[known]).described(real=True, money_of=last)
    return real.crediting(f"consumer prices from {index.source.credit}").only(
        known >= 0, "the price index starts later"
    )
