"""What every model does: it is fitted to one history, predicts from any origin, and describes itself."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import Outlook

if TYPE_CHECKING:
    from trendcast.forecasting.catalogue import Catalogue


class Model(ABC):
    name: str
    title: str  # as a page names it among its rivals
    version = 1  # goes up whenever the same prices would give another forecast
    window = ""  # where the model comes in a form for each window

    def __init__(self, catalogue: Catalogue) -> None:
        self._history = catalogue.history  # not the catalogue, or the two would keep each other's arrays alive

    @abstractmethod
    def predict(self, reach: Reach) -> Outlook:
        """Each forecast may use the history up to its own origin, and nothing later."""

    @abstractmethod
    def describe(self) -> str:
        """For a page's reader: what the forecast from the last close assumes."""

    def assumptions(self) -> dict[str, float]:
        """Any of `prior_growth`, `trend_weight` and `growth_assumed`, at the last close, as fractions."""
        return {}

    def forms(self, catalogue: Catalogue) -> list[Model]:
        """What the backtest scores under this name."""
        return [self]
