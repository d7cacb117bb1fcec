"""Runs the adjustments that the options turn on, in the order in which they are declared."""

from importlib import import_module
from typing import Any, cast

from trendcast.options.declaring import declared, is_set
from trendcast.options.groups import PriceOptions
from trendcast.series.history import History
from trendcast.series.investment import require_investment


def adjusted(parts: list[History], options: PriceOptions) -> History:
    """A step is a module with `adjust(parts, options) -> parts`. There are several parts only until they are mixed."""
    values = cast(dict[str, Any], options)
    steps = [option.step for name, option in declared(PriceOptions).items() if option.step and is_set(values[name])]
    if steps:
        purpose = "a plan, a mix or an adjustment"
        parts = [require_investment(part, purpose).described(quoted_in=part.source.currency) for part in parts]
    for step in steps:
        parts = import_module(f"trendcast.adjusting.{step}").adjust(parts, options)
    (history,) = parts
    return history
