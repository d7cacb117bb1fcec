"""The one source of every table, figure and page. Each part is computed when it is first asked for."""

from dataclasses import replace
from functools import cached_property

import pandas as pd

from trendcast.backtesting.comparison import compare_models, score_table
from trendcast.backtesting.walk_forward import backtest_rows
from trendcast.dates.spans import Selection, Span
from trendcast.errors import TrendcastError
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import choose_horizons
from trendcast.forecasting.table import forecast_table
from trendcast.options.groups import AllOptions
from trendcast.series.history import History
from trendcast.series.key import Key
from trendcast.series.quality import oddities
from trendcast.series.remarks import Remark
from trendcast.trend.table import trend_table


class Analysis:
    def __init__(self, history: History, options: AllOptions) -> None:
        self.history, self.options = history, options
        self.models = Catalogue(history, options)

    @cached_property
    def key(self) -> Key:
        key, model = Key.of(self.history.source, self.options), self.options["model"]
        if model == "anchored" or not (window := self.models.chosen.window):
            return key
        return replace(key, slug=f"{key.slug}-{window.lower().replace(' ', '')}", captions=[*key.captions, window])

    @cached_property
    def horizons(self) -> Selection:
        return choose_horizons(self.history, self.options["horizons"])

    @cached_property
    def remarks(self) -> list[Remark]:
        """On the data in use."""
        return [*self.history.source.remarks, *oddities(self.history)]

    @cached_property
    def prices(self) -> pd.DataFrame:
        return self.history.to_series().reset_index()

    @cached_property
    def trends(self) -> pd.DataFrame:
        return trend_table(self.history, self.models.windows.spans, self.options["scale"], self.options["scaling"])

    @cached_property
    def forecast(self) -> pd.DataFrame:
        return forecast_table(self.history, self.models.chosen, self._some_horizons())

    @cached_property
    def backtest(self) -> pd.DataFrame:
        return backtest_rows(self.models, self._some_horizons(), self.options["every"])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Of every model, on the same origins."""
        return score_table(compare_models(self.models, self._some_horizons(), self.options["every"]))

    def _some_horizons(self) -> list[Span]:
        if not self.horizons.spans:
            raise TrendcastError(f"{self.history.source.name} is too short to forecast. {self.horizons.left_out[0]}")
        return self.horizons.spans
