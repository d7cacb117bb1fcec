"""The one source of every table, figure and page. Each part is computed when it is first asked for."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from trendcast.backtesting.comparison import compare_models, score_table
from trendcast.backtesting.walk_forward import backtest_rows
from trendcast.dates.spans import Selection, Span
from trendcast.errors import TrendcastError, log_notes
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import can_forecast, choose_horizons
from trendcast.forecasting.table import forecast_table
from trendcast.investing.cash import Cash, cash_for
from trendcast.investing.paths import Paths, simulated
from trendcast.investing.plan import Terms, history_table, plan_table
from trendcast.investing.rule import Rule
from trendcast.investing.spreading import Spreading, spreading
from trendcast.options.choices import DEFAULT_MODEL, MOST_YEARS
from trendcast.options.groups import AllOptions
from trendcast.series.history import History
from trendcast.series.investment import require_investment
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
        if model == DEFAULT_MODEL or not (window := self.models.chosen.window):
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

    @cached_property
    def cash(self) -> Cash:
        """The one part that may download anything: a policy rate, briefly."""
        return cash_for(self.history, self.options)

    def require_rule(self) -> Rule:
        history = require_investment(self.history, "the rule")
        lines = self.models.lines(Span.parse(self.options["window"], "window"), "log")
        return Rule(history, lines, float(self.options["cost"]), self.cash)

    @cached_property
    def rule(self) -> Rule | None:
        """None for a history that is too short, or of no investment. `require_rule` says which."""
        with suppress(TrendcastError):
            return self.require_rule()
        return None

    @cached_property
    def spreading(self) -> Spreading | None:
        return spreading(self.history, self.cash) if self.rule else None

    def simulate(self, years: int) -> Paths:
        """The forecast as paths, after a plan's fee."""
        history, fee = require_investment(self.history, "a plan"), Terms.of(self.options).fee
        if not can_forecast(history, np.array([len(history) - 1]), Span.parse(f"{MOST_YEARS}y", "horizon"))[0]:
            raise TrendcastError(f"{history.source.name} is too short for a plan, which needs three years of prices.")
        return Paths.of(simulated(history, self.models.named(DEFAULT_MODEL), years), fee)

    @cached_property
    def plan(self) -> pd.DataFrame:
        return plan_table(self.simulate(self.options["years"]), Terms.of(self.options))

    @cached_property
    def plan_history(self) -> pd.DataFrame:
        table = history_table(require_investment(self.history, "a plan"), terms := Terms.of(self.options))
        if table.empty:
            log_notes(
                self.history.source.name, [f"No past plan: it needs a price in each of {12 * terms.years + 1} months."]
            )
        return table

    def _some_horizons(self) -> list[Span]:
        if not self.horizons.spans:
            raise TrendcastError(f"{self.history.source.name} is too short to forecast. {self.horizons.left_out[0]}")
        return self.horizons.spans
