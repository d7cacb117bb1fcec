"""Stock-index trends and forecasts that show their own track record."""

from importlib import import_module
from typing import TYPE_CHECKING

from trendcast.errors import TrendcastError

__version__ = "0.2.0"
__all__ = [
    "TrendcastError",
    "analyse",
    "backtest",
    "fit",
    "forecast",
    "plan",
    "prices",
    "report",
    "rule",
    "scores",
    "trends",
]

if TYPE_CHECKING:
    from trendcast.api import analyse, backtest, fit, forecast, plan, prices, report, rule, scores, trends
else:

    def __getattr__(name):
        # Loaded on first use, so that `trendcast --help` does not wait for pandas.
        if name in __all__:
            return getattr(import_module("trendcast.api"), name)
        raise AttributeError(f"module 'trendcast' has no attribute {name!r}")

    def __dir__():
        return __all__
