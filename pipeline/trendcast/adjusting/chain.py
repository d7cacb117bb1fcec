"""Runs the adjustments that the options turn on, in the order in which they are declared."""

from importlib import import_module
from typing import Any, cast

from trendcast.options.declaring import declared, is_set
from trendcast.options.groups import PriceOptions
from trendcast.series.history import History


def adjusted(parts: list[History], options: PriceOptions) -> History:
    """A step is a module with `adjust(parts, options) -> parts`. There are several parts only until they are mixed."""
    values = cast(dict[str, Any], options)
    for name, option in declared(PriceOptions).items():
        if option.step and is_set(values[name]):
            parts = import_module(f"trendcast.adjusting.{option.step}").adjust(parts, options)
    (history,) = parts
    return history
