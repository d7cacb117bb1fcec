"""The flow `trend-forecast`: prices to reports."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from time import sleep
from typing import Annotated, Any, Unpack

from prefect import flow, get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import deployment
from pydantic import Field

from trendcast.errors import LateClose, TrendcastError
from trendcast.options.daily import FlowOptions
from trendcast.options.declaring import Option
from trendcast.options.signatures import spelled_out, typed_form
from trendcast.running.batch import Outcome, report_all
from trendcast.running.daily import Run, run_and_tell
from trendcast.running.roster import tasks_of
from trendcast_flows.artifact import summary_markdown
from trendcast_flows.connection import exit_with_server
from trendcast_flows.crashes import on_crash
from trendcast_flows.report_server import SITE_VARIABLE
from trendcast_flows.tasks import fetch, task_workers

LATE_CLOSE_WAITS_SECONDS = (120, 300, 600, 900)


class FailedSymbols(TrendcastError):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__("\n".join(outcome.problems))
        self.outcome = outcome


def _as_field(option: Option) -> tuple[Any, None]:
    """Every field starts empty, so that what is filled in can be told from what is not."""
    return Annotated[typed_form(option) | None, Field(description=option.described)], None


@flow(
    name="trend-forecast",
    description="Fetch prices, fit trends, forecast, and write the reports.",
    validate_parameters=False,  # the flow does, with plainer words, and where it can tell the user of a failure
    on_crashed=[on_crash],
)
@spelled_out(FlowOptions, _as_field)
def trend_forecast(symbols: list[str] | str | None = None, **given: Unpack[FlowOptions]) -> Outcome:
    """Fetch prices, fit trends, forecast, and write the reports.

    Args:
        symbols: Yahoo symbols, or series in the file. By default the watchlist, or else ^GSPC.
    """
    exit_with_server()
    named = [str(symbol) for symbol in (symbols if isinstance(symbols, list | tuple) else [symbols]) if symbol]
    standing = _deployed_parameters()
    with _warnings_to_run_log():
        outcome = run_and_tell(named, given, partial(_report, standing=standing), standing)
    if outcome.failures:
        raise FailedSymbols(outcome)
    return outcome


def _deployed_parameters() -> Mapping[str, Any]:
    """The runtime's own `deployment.parameters` are those of this run, with whatever was changed for it."""
    if not deployment.id:
        return {}
    with get_client(sync_client=True) as client:
        return client.read_deployment(deployment.id).parameters


def _report(run: Run, standing: Mapping[str, Any]) -> Outcome:
    """Series whose close is late are tried again together, once the others are written."""
    tasks = tasks_of(run.jobs, run.watchlist)
    with task_workers(len(tasks), run.settings["dask"]) as begin:
        outcome = report_all(tasks, partial(fetch, run.loader), begin)
        for wait in LATE_CLOSE_WAITS_SECONDS:
            late = {task: error for task, error in outcome.failures.items() if isinstance(error, LateClose)}
            if not late:
                break
            logging.getLogger("trendcast").warning("Waiting %d s for a late close: %s", wait, next(iter(late.values())))
            sleep(wait)
            report_all(list(late), partial(fetch, run.loader), begin, outcome)
    is_served = str(run.jobs[0].options["reports_dir"]) == standing.get("reports_dir")
    site = run.settings["base_url"] or (os.environ.get(SITE_VARIABLE) if is_served else None)
    create_markdown_artifact(summary_markdown(outcome, site), key="trend-forecast-summary", description="Summary")
    get_run_logger().info("Wrote %d of %d reports: %s", len(outcome.pages), len(tasks), outcome.index)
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
