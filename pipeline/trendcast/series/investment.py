"""A rate or a volatility is a level: nobody holds it, so it has no dividends, currency or plan."""

from trendcast.errors import TrendcastError
from trendcast.series.history import History
from trendcast.series.kind import kind_of

LEVELS = "rate", "volatility"


def require_investment(history: History, purpose: str) -> History:
    if (kind := kind_of(history)) in LEVELS:
        raise TrendcastError(f"{history.source.name} is a {kind}, not an investment, so {purpose} cannot apply to it.")
    return history
