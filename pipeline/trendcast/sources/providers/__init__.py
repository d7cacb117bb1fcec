"""The services that prices are downloaded from, one to a module.

Yahoo is asked first. Every other module here is a spare: it has a function `download`, as in `Provider`, and is
found by its presence alone.
"""

import io
import pkgutil
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from trendcast.dates.days import local_days
from trendcast.dates.trading_days import Bell, Market
from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.series.history import History, Source
from trendcast.sources import web


class UnknownSymbol(TrendcastError):
    pass


class Loan(NamedTuple):
    """The last closes of a cache, which a spare provider gave while Yahoo was down."""

    credit: str
    first: int  # day


@dataclass(frozen=True)
class Quotes:
    """What a provider sends and a cache keeps. Events are keyed by their day."""

    history: History
    bell: Bell | None = None
    dividends: dict[int, float] = field(default_factory=dict)  # NaN where the amount cannot be set against the closes
    gains: dict[int, float] = field(default_factory=dict)  # the capital gains that a fund pays out
    splits: dict[int, float] = field(default_factory=dict)  # new shares for one old
    loan: Loan | None = None

    @property
    def market(self) -> Market:
        return Market(self.history.source.exchange, self.bell, self.history.days)

    def without_loan(self) -> "Quotes":
        if self.loan is None:
            return self
        return replace(self, history=self.history.keep(self.history.days < self.loan.first), loan=None)


class Provider(Protocol):
    def download(self, symbol: str, since: int | None) -> Quotes:
        """Final closes from the day `since` or earlier, or all. Raises `UnknownSymbol` or `SourceUnavailable`."""


def spares() -> list[Provider]:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name != "yahoo"]
    return [import_module(f"{__name__}.{name}") for name in names]


def published_closes(url: str, date_format: str, credit: str, since: int | None) -> Quotes:
    """From a CSV file whose first column has the dates, and whose last has the closes."""
    content = web.download(url)
    try:
        table = pd.read_csv(io.BytesIO(content), na_values=".")
        days = local_days(pd.to_datetime(table.iloc[:, 0], format=date_format))
        closes = table.iloc[:, -1].to_numpy(np.float64)
        wanted = np.full(len(days), True) if since is None else days >= since
        return Quotes(History.validated(days[wanted], closes[wanted], Source(credit, "provider", "", credit=credit)))
    except (ValueError, TrendcastError) as error:
        raise SourceUnavailable(f"{credit} sent no usable prices") from error
