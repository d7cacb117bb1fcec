"""Finds a model by its name, and fits each trend that models and pages need only once."""

from functools import cached_property
from importlib import import_module
from typing import get_args

from trendcast.dates.spans import Selection, Span
from trendcast.forecasting.model import Model
from trendcast.forecasting.own_model import OwnModel
from trendcast.options.choices import ModelName, Scale
from trendcast.options.groups import ForecastOptions
from trendcast.series.history import History
from trendcast.trend.lines import Lines, choose_windows, fit_lines

BASELINE = "drift"


class Catalogue:
    """The models of one history."""

    def __init__(self, history: History, options: ForecastOptions) -> None:
        self.history, self.options = history, options
        self._lines: dict[tuple[Span, Scale], Lines] = {}
        self._models: dict[str, Model] = {}

    @cached_property
    def windows(self) -> Selection:
        return choose_windows(self.history, self.options["windows"])

    def lines(self, window: Span, scale: Scale | None = None) -> Lines:
        key = window, scale or self.options["scale"]
        if key not in self._lines:
            self._lines[key] = fit_lines(self.history, *key, self.options["scaling"])
        return self._lines[key]

    def named(self, name: str) -> Model:
        if name not in self._models:
            self._models[name] = import_module(f"trendcast.forecasting.models.{name.replace('-', '_')}").MODEL(self)
        return self._models[name]

    @cached_property
    def chosen(self) -> Model:
        model = self.options["model"]
        return self.named(model) if isinstance(model, str) else OwnModel(self, model)

    def contenders(self) -> list[Model]:
        """The chosen model, and then every other."""
        forms = (form for name in get_args(ModelName) for form in self.named(name).forms(self))
        return [self.chosen, *(form for form in forms if form is not self.chosen)]
