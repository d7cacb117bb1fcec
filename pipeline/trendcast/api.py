"""The Python interface. `options` are the command line's, spelled with underscores."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from trendcast.backtesting.comparison import score_rows, score_table
from trendcast.backtesting.walk_forward import backtest_rows
from trendcast.dates.spans import Spelled
from trendcast.errors import TrendcastError, log_notes
from trendcast.forecasting.horizons import require_horizons
from trendcast.forecasting.models import Models
from trendcast.forecasting.table import forecast_table
from trendcast.regression.design import Design
from trendcast.regression.result import Fit, compare_solvers, fit_design
from trendcast.regression.solvers import Controls
from trendcast.series.history import History
from trendcast.settings import Scaling, Settings, Solver
from trendcast.sources.loading import Loader
from trendcast.trend.lines import choose_windows
from trendcast.trend.table import trend_table


def prices(symbol: str | None = None, **options: Any) -> pd.Series[float]:
    """The closes of a Yahoo symbol (by default ^GSPC), of a file (`csv=`), or of the sample."""
    history = Loader(Settings(**options)).load(symbol)
    log_notes(history.source.name, history.source.notes)
    return history.to_series()


def trends(closes: pd.Series[float], windows: Spelled | None = None, **options: Any) -> pd.DataFrame:
    """The least-squares line of every full window, found by gradient descent."""
    history, settings = _prepared(closes, options)
    return trend_table(history, choose_windows(history, windows).spans, settings.scale, settings.scaling)


def forecast(closes: pd.Series[float], horizons: Spelled | None = None, **options: Any) -> pd.DataFrame:
    """Quantiles and chances for each horizon, from the last close."""
    history, settings = _prepared(closes, options)
    return forecast_table(history, Models(history, settings).chosen, require_horizons(history, horizons).spans)


def backtest(closes: pd.Series[float], horizons: Spelled | None = None, **options: Any) -> pd.DataFrame:
    """The forecast from every past origin whose target has come, with what happened."""
    history, settings = _prepared(closes, options)
    return backtest_rows(Models(history, settings), require_horizons(history, horizons).spans)


def scores(rows: pd.DataFrame) -> pd.DataFrame:
    """Backtest rows summed up, by model and horizon."""
    return score_table(score_rows(rows))


def report(closes: pd.Series[float], **options: Any) -> Path:
    """Write the series' page and refresh the index. Returns the page's path."""
    from trendcast.reporting.pages import write_index
    from trendcast.running import steps  # only pages need the templates

    settings = Settings(**options)
    page = steps.build_page(Loader(settings).prepared(History.from_series(closes)), settings)
    write_index(settings.reports_dir)
    return page.path


def fit(
    frame: pd.DataFrame,
    target: Hashable,
    features: Sequence[Hashable] | str | None = None,
    *,
    solver: Solver | Literal["all"] = "gradient-descent",
    ridge: float = 0.0,
    scaling: Scaling = "standard",
    learning_rate: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    seed: int | None = None,
) -> Fit:
    """Linear regression of `target` on `features`, which are by default all the other columns."""
    controls = Controls(learning_rate, tolerance, max_iterations, seed)
    if not 0 <= ridge < float("inf"):
        raise TrendcastError("--ridge must be 0 or more.")
    scaling = Settings(scaling=scaling).scaling  # refuses a misspelt one
    if learning_rate is not None and solver not in ("gradient-descent", "all"):
        raise TrendcastError("--learning-rate is only for gradient descent.")
    design = Design.of(frame, target, [features] if isinstance(features, str) else features, ridge, scaling)
    return compare_solvers(design, controls) if solver == "all" else fit_design(design, solver, controls)


def _prepared(closes: pd.Series[float], options: dict[str, Any]) -> tuple[History, Settings]:
    history, settings = History.from_series(closes), Settings(**options)
    return Loader(settings).adjusted(history), settings
