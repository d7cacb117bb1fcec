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
    steps = [(name, option.step) for name, option in declared(PriceOptions).items() if option.step]
    steps = [(name, step) for name, step in steps if is_set(values[name])]
    for name, _ in steps[:1]:
        parts = [require_investment(part, f"`{name}`").described(quoted_in=part.source.currency) for part in parts]
    for _, step in steps:
        parts = import_module(f"trendcast.adjusting.{step}").adjust(parts, options)
    (history,) = parts
    return history
