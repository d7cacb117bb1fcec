"""The flow `trend-forecast`: prices to reports."""

import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import date
from functools import partial
from time import sleep
from typing import TypeVar

from prefect import flow, get_run_logger
from prefect.artifacts import create_markdown_artifact

from trendcast.errors import LateClose, TrendcastError
from trendcast.running.batch import Outcome, report_all
from trendcast.settings import DecimalMark, ModelName, Scale, Scaling, Settings
from trendcast.sources.loading import Loader
from trendcast_flows.artifact import summary_markdown
from trendcast_flows.connection import exit_with_server
from trendcast_flows.tasks import fetch, task_workers

LATE_CLOSE_WAITS_SECONDS = (120, 300, 600, 900)

Function = TypeVar("Function", bound=Callable[..., object])


class FailedSymbols(TrendcastError):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__("\n".join(outcome.problems))
        self.outcome = outcome


def _with_settings_docs(function: Function) -> Function:
    """Prefect's form takes its descriptions from the docstring, and `Settings` has them already."""
    function.__doc__ = f"{inspect.getdoc(function)}{str(inspect.getdoc(Settings)).partition('Args:')[2]}"
    return function


@flow(name="trend-forecast", description="Fetch prices, fit trends, forecast, and write the reports.")
@_with_settings_docs
def trend_forecast(
    symbols: list[str] | str | None = None,
    csv: str | None = None,
    column: str | None = None,
    day_first: bool = False,
    month_first: bool = False,
    decimal: DecimalMark | None = None,
    all_series: bool = False,
    symbols_file: str | None = None,
    sample: bool = False,
    offline: bool = False,
    refresh: bool = False,
    require_fresh: bool = False,
    start: date | None = None,
    as_of: date | None = None,
    cpi: str | None = None,
    cpi_column: str | None = None,
    windows: str | int | list[str | int] | None = None,
    horizons: str | int | list[str | int] | None = None,
    scale: Scale = "log",
    scaling: Scaling = "standard",
    model: ModelName = "anchored",
    prior_growth: float | None = None,
    data_dir: str = "data",
    reports_dir: str = "reports",
    shared_plotly: bool = False,
    dask: str | None = None,
) -> Outcome:
    """Fetch prices, fit trends, forecast, and write the reports.

    Args:
        symbols: Yahoo symbols, or series in the file. By default ^GSPC.
        dask: The address of a Dask scheduler whose workers share the data and report folders.
    """
    given = locals()
    exit_with_server()
    settings = Settings(**{field.name: given[field.name] for field in fields(Settings)})
    # Workers may have another working directory.
    settings = replace(settings, data_dir=settings.data_dir.resolve(), reports_dir=settings.reports_dir.resolve())
    loader = Loader(settings)
    wanted = loader.symbols([symbols] if isinstance(symbols, str) else symbols or [])

    with _warnings_to_run_log(), task_workers(len(wanted), settings, dask) as begin:
        outcome = _patiently(partial(report_all, settings=settings, fetch=partial(fetch, loader), begin=begin), wanted)
    create_markdown_artifact(summary_markdown(outcome), key="trend-forecast-summary", description="Summary")
    get_run_logger().info("Wrote %d of %d reports: %s", len(outcome.pages), len(wanted), outcome.main_page)
    if outcome.failures:
        raise FailedSymbols(outcome)
    return outcome


def _patiently(report: Callable[[list[str | None]], Outcome], symbols: list[str | None]) -> Outcome:
    """Symbols whose close is late are tried again together, once the others are written."""
    outcome = report(symbols)
    for wait in LATE_CLOSE_WAITS_SECONDS:
        late = [symbol for symbol, error in outcome.failures.items() if isinstance(error, LateClose)]
        if not late:
            break
        logging.getLogger("trendcast").warning("Waiting %d s for a late close: %s", wait, outcome.failures[late[0]])
        sleep(wait)
        again = report(late)
        others = {symbol: error for symbol, error in outcome.failures.items() if symbol not in late}
        outcome = Outcome(outcome.pages + again.pages, others | again.failures, again.index or outcome.index)
    return outcome


@contextmanager
def _warnings_to_run_log() -> Iterator[None]:
    run_logger = get_run_logger()

    class Forward(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            run_logger.log(record.levelno, "%s", record.getMessage())

    library = logging.getLogger("trendcast")
    library.addHandler(handler := Forward(logging.WARNING))
    library.propagate = False  # Prefect's root handler would print each line a second time
    try:
        yield
    finally:
        library.removeHandler(handler)
        library.propagate = True
