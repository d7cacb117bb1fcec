"""Builds a history's models by name, fitting each trend that they need only once."""

from functools import cached_property

from trendcast.dates.spans import WHOLE_HISTORY, Selection, Span
from trendcast.forecasting.anchored import Anchored
from trendcast.forecasting.outlook import Model
from trendcast.forecasting.random_walk import RandomWalk
from trendcast.forecasting.trend_line import TrendLine
from trendcast.series.history import History
from trendcast.settings import ModelName, Scale, Settings
from trendcast.trend.lines import Lines, choose_windows, fit_lines


class Models:
    def __init__(self, history: History, settings: Settings) -> None:
        self.history, self.settings = history, settings
        self.windows: Selection = choose_windows(history, settings.windows)
        self.prior_growth = settings.growth_assumed(real=bool(history.source.money_of))
        self._lines: dict[tuple[Span, Scale], Lines] = {}

    def lines(self, window: Span, scale: Scale | None = None) -> Lines:
        key = window, scale or self.settings.scale
        if key not in self._lines:
            self._lines[key] = fit_lines(self.history, *key, self.settings.scaling)
        return self._lines[key]

    def named(self, name: ModelName, window: Span | None = None) -> Model:
        """`window` is for `trend-line`, which otherwise extends the last of the windows."""
        if name == "anchored":
            # Growth compounds, so the drift comes from log prices whatever scale the trends use.
            return Anchored(self.history, self.lines(WHOLE_HISTORY, "log"), self.prior_growth)
        if name == "trend-line":
            return TrendLine(self.history, self.lines(window or self.windows.spans[-1]))
        return RandomWalk(self.history, drifts=name == "drift")

    @cached_property
    def chosen(self) -> Model:
        return self.named(self.settings.model)

    @cached_property
    def baseline(self) -> Model:
        return self.named("drift")
