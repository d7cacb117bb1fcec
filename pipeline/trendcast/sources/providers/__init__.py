"""The services that prices are downloaded from, one to a module.

Yahoo is asked first. Every other module here is a spare: it has a function `download`, as in `Provider`, and is
found by its presence alone.
"""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Protocol

from trendcast.dates.trading_days import Bell
from trendcast.errors import TrendcastError
from trendcast.series.history import History


class UnknownSymbol(TrendcastError):
    pass


@dataclass(frozen=True)
class Quotes:
    """What a provider sends and a cache keeps. Events are keyed by their day."""

    history: History
    bell: Bell | None = None
    dividends: Mapping[int, float] = field(default_factory=dict)  # NaN where the amount is in another currency
    gains: Mapping[int, float] = field(default_factory=dict)  # the capital gains that a fund pays out
    splits: Mapping[int, float] = field(default_factory=dict)  # new shares for one old


class Provider(Protocol):
    def download(self, symbol: str, since: int | None) -> Quotes:
        """Final closes from the day `since` or earlier, or all. Raises `UnknownSymbol` or `SourceUnavailable`."""


def spares() -> list[Provider]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "yahoo"]
    return [import_module(f"{__name__}.{name}") for name in names]
