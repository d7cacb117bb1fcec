"""The words that options choose among, and the defaults that more than one layer names."""

from typing import Literal, TypeAlias

# The catalogue of models: each name is a module in `forecasting/models`.
ModelName: TypeAlias = Literal["anchored", "trend-line", "drift", "no-change"]

Kind: TypeAlias = Literal["stocks", "bonds", "cash", "currency", "commodity", "crypto", "rate", "volatility"]
Rebalance: TypeAlias = Literal["1y", "3m", "1m", "never"]
Scale: TypeAlias = Literal["log", "linear"]
Scaling: TypeAlias = Literal["standard", "min-max"]
Solver: TypeAlias = Literal["gradient-descent", "normal-equation", "local-search", "grid"]
DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]
DecimalMark: TypeAlias = Literal[".", ","]

DEFAULT_MODEL = "anchored"
DEFAULT_SYMBOL = "^GSPC"
MOST_YEARS = 60  # of a plan
DEFAULT_WINDOWS = "3m,1y,5y,10y,all"
DEFAULT_HORIZONS = "1m,3m,1y,5y"
