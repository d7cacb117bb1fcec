"""The Python interface.

`closes` is a Series of prices by date, a DataFrame of several, or one or more symbols. Symbols, a file (`csv=`)
and the sample bring along what is known of them, such as their currency and kind. A Series is only its numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack, overload

import pandas as pd

from trendcast.analysis.analysis import Analysis
from trendcast.backtesting.scores import score_rows
from trendcast.errors import TrendcastError
from trendcast.options.choices import Scaling, Solver
from trendcast.options.declaring import is_set, settled
from trendcast.options.groups import (
    AnalysisOptions,
    BacktestOptions,
    ForecastOptions,
    LineOptions,
    ModelOptions,
    PlanOptions,
    PriceOptions,
    ReportOptions,
    RuleOptions,
    Spans,
    TrendOptions,
)
from trendcast.options.signatures import completed, spelled_out
from trendcast.regression.design import Design
from trendcast.regression.result import Fit, compare_solvers, fit_design
from trendcast.regression.solvers import Controls
from trendcast.running.jobs import Job, jobs_of
from trendcast.running.plans import plan_job
from trendcast.running.tables import Part, analysed, for_each, rule_table, stacked
from trendcast.sources.frames import split_frame
from trendcast.sources.loading import Loader, Pick

if TYPE_CHECKING:
    from trendcast.reporting.notebook import NotebookAnalysis

Closes: TypeAlias = "pd.Series[float] | pd.DataFrame | str | Sequence[str] | None"
_OTHER_SOURCES = "csv", "sample", "symbols_file"


@overload
def prices(symbol: str | pd.Series[float] | None = None, **options: Unpack[PriceOptions]) -> pd.Series[float]: ...
@overload
def prices(symbol: list[str] | tuple[str, ...] | pd.DataFrame, **options: Unpack[PriceOptions]) -> pd.DataFrame: ...
@spelled_out(PriceOptions)
def prices(symbol: Closes = None, **options: Unpack[PriceOptions]) -> pd.Series[float] | pd.DataFrame:
    """The closes of a Yahoo symbol (by default ^GSPC), a file (`csv=`) or the sample. Several get a column each."""
    return _for_each(symbol, PriceOptions, options, lambda each: each.history.to_series(), _side_by_side)


@spelled_out(TrendOptions)
def trends(closes: Closes = None, windows: Spans | None = None, **options: Unpack[LineOptions]) -> pd.DataFrame:
    """The least-squares line of every full window, found by gradient descent."""
    return _table(closes, TrendOptions, {"windows": windows, **options}, lambda each: each.trends)


@spelled_out(ForecastOptions)
def forecast(closes: Closes = None, horizons: Spans | None = None, **options: Unpack[ModelOptions]) -> pd.DataFrame:
    """Quantiles and chances for each horizon, from the last close."""
    return _table(closes, ForecastOptions, {"horizons": horizons, **options}, lambda each: each.forecast)


@spelled_out(BacktestOptions)
def backtest(
    closes: Closes = None, horizons: Spans | None = None, *, every: int = 1, **options: Unpack[ModelOptions]
) -> pd.DataFrame:
    """The forecast from every past origin whose target has come, with what happened.

    `model` may be your own function of (past prices, years ahead), which returns the seven quantiles as prices.
    """
    return _table(
        closes, BacktestOptions, {"horizons": horizons, "every": every, **options}, lambda each: each.backtest
    )


@spelled_out(PlanOptions)
def plan(closes: Closes = None, *, history: bool = False, **options: Unpack[PlanOptions]) -> pd.DataFrame:
    """The balance of saving or withdrawing, year by year; or with `history`, the same plan from each past month.

    Symbols are taken with dividends and after inflation, unless `dividends` or `real` is False.
    """
    return _table(closes, PlanOptions, options, lambda each: each.plan_history if history else each.plan)


@spelled_out(RuleOptions)
def rule(closes: Closes = None, *, rows: bool = False, **options: Unpack[RuleOptions]) -> pd.DataFrame:
    """Following the trend, against holding and a fixed mix; or with `rows`, their values at every close."""
    return _table(closes, RuleOptions, options, lambda each: rule_table(each, rows=rows))


def scores(rows: pd.DataFrame, baseline: str = "drift") -> pd.DataFrame:
    """Forecasts and their outcomes summed up, by series, model and horizon. `baseline` names a model in the rows."""
    return score_rows(rows, baseline)


@spelled_out(AnalysisOptions)
def analyse(closes: Closes = None, **options: Unpack[AnalysisOptions]) -> NotebookAnalysis:
    """Every table, headline figure and chart of one series. In a notebook it shows the answer and the fan."""
    from trendcast.reporting.notebook import NotebookAnalysis

    loader = Loader()
    job, *others = _jobs(closes, AnalysisOptions, options, loader)
    if others:
        raise TrendcastError("analyse() takes one series. Pick one, or mix them with `weights`.")
    return NotebookAnalysis(analysed(job, loader).history, job.options)


@spelled_out(ReportOptions)
def report(closes: Closes = None, **options: Unpack[ReportOptions]) -> Path:
    """Write each series' page and refresh the index. Returns the page's path, or for several the index's."""
    from trendcast.running.batch import report_here  # only pages need the templates

    loader = Loader()
    jobs = _jobs(closes, ReportOptions, options, loader)
    outcome = report_here(jobs, loader, side_by_side=False)  # a worker would run the caller's script again
    for error in outcome.failures.values():
        raise error if len(jobs) == 1 else TrendcastError("\n".join(outcome.problems))
    return outcome.main_pages[0]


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
        raise TrendcastError("`ridge` must be 0 or more.")
    settled(TrendOptions, {"scaling": scaling})  # refuses a misspelt one
    if learning_rate is not None and solver not in ("gradient-descent", "all"):
        raise TrendcastError("`learning_rate` is only for gradient descent.")
    design = Design.of(frame, target, [features] if isinstance(features, str) else features, ridge, scaling)
    return compare_solvers(design, controls) if solver == "all" else fit_design(design, solver, controls)


def _jobs(closes: Closes, group: type, given: Mapping[str, Any], loader: Loader) -> list[Job]:
    options = completed(group, given)
    if isinstance(closes, pd.Series | pd.DataFrame):
        for name in filter(lambda name: is_set(given.get(name)), _OTHER_SOURCES):
            raise TrendcastError(f"Give prices or `{name}`, not both.")
        if isinstance(closes, pd.Series):
            return jobs_of([Pick(series=closes)], options)
        columns = split_frame(closes, adjusted=bool(options["dividends"]))
        return jobs_of([Pick(str(name), series=series) for name, series in columns.items()], options)
    symbols = [] if closes is None else [closes] if isinstance(closes, str) else closes
    if not isinstance(symbols, Sequence) or not all(isinstance(symbol, str) for symbol in symbols):
        raise TrendcastError(f"Expected prices by date in pandas, or symbols, not this {type(closes).__name__}.")
    if closes is not None and not any(map(str.strip, symbols)):
        raise TrendcastError("No symbol was given.")
    return jobs_of(loader.picks(symbols, options), options)


def _for_each(
    closes: Closes,
    group: type,
    given: Mapping[str, Any],
    part: Callable[[Analysis], Part],
    join: Callable[[dict[Hashable, Part]], pd.DataFrame],
) -> Part | pd.DataFrame:
    """One series' result as it is, and those of a frame or a list joined."""
    loader = Loader()
    jobs = [plan_job(job) if group is PlanOptions else job for job in _jobs(closes, group, given, loader)]
    is_one = closes is None or isinstance(closes, str | pd.Series) or is_set(given.get("weights"))
    if is_one and len(jobs) == 1 and not given.get("all_series"):
        return part(analysed(jobs[0], loader))
    results, failures = for_each(jobs, loader, part)
    if failures:
        raise failures[0]
    return join(results)


def _table(
    closes: Closes, group: type, given: Mapping[str, Any], part: Callable[[Analysis], pd.DataFrame]
) -> pd.DataFrame:
    return _for_each(closes, group, given, part, stacked)


def _side_by_side(closes: Mapping[Hashable, pd.Series[float]]) -> pd.DataFrame:
    return pd.concat(closes, axis=1, sort=True)
