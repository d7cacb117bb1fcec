"""Closes in another currency, each at the latest reference rate on or before its date."""

import numpy as np

from trendcast.dates.days import local_days
from trendcast.errors import TrendcastError
from trendcast.options.groups import PriceOptions
from trendcast.series.history import History
from trendcast.sources.reference.exchange_rates import HUNDREDTHS, LONGEST_WAIT_DAYS, exchange_rates, whole_unit


def adjust(parts: list[History], options: PriceOptions) -> list[History]:
    return [_converted(part, str(options["currency"]), options) for part in parts]


def _converted(history: History, wanted: str, options: PriceOptions) -> History:
    name, quoted = history.source.name, history.source.currency
    if not quoted:
        raise TrendcastError(f"The currency of {name} is not known. Give it with `quoted_in`.")
    if quoted == wanted:
        return history
    unit = 100.0 ** ((wanted in HUNDREDTHS) - (quoted in HUNDREDTHS))
    history = history.described(currency=wanted)
    if whole_unit(quoted) == whole_unit(wanted):
        return history.scaled("currency", np.full(len(history), unit))
    rates, credit = exchange_rates(whole_unit(quoted), whole_unit(wanted), history.date_at(-1), options)
    days = local_days(rates.index)
    latest = np.searchsorted(days, history.days, side="right") - 1
    has_rate = (latest >= 0) & (history.days - days[latest] <= LONGEST_WAIT_DAYS)
    converted = history.scaled("currency", np.asarray(unit * rates, np.float64)[latest]).crediting(
        f"exchange rates from {credit}"
    )
    return converted.only(has_rate, f"no rate from {quoted} to {wanted} could be had for them")
