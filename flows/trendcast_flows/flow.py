"""The flow `trend-forecast`: prices to reports."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import sleep
from typing import Annotated, Any, Unpack

from prefect import flow, get_run_logger
from prefect.artifacts import create_markdown_artifact
from pydantic import Field

from trendcast.errors import LateClose, TrendcastError
from trendcast.options.declaring import Option
from trendcast.options.groups import ReportOptions
from trendcast.options.signatures import completed, spelled_out, typed_form
from trendcast.running.batch import Outcome, report_all
from trendcast.running.jobs import Job, jobs_of
from trendcast.sources.loading import Loader
from trendcast_flows.artifact import summary_markdown
from trendcast_flows.connection import exit_with_server
from trendcast_flows.tasks import fetch, task_workers

LATE_CLOSE_WAITS_SECONDS = (120, 300, 600, 900)


class FailedSymbols(TrendcastError):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__("\n".join(outcome.problems))
        self.outcome = outcome


def _as_field(option: Option) -> tuple[Any, None]:
    """Every field starts empty, so that what is filled in can be told from what is not."""
    return Annotated[typed_form(option) | None, Field(description=option.described)], None


@flow(name="trend-forecast", description="Fetch prices, fit trends, forecast, and write the reports.")
@spelled_out(ReportOptions, _as_field)
def trend_forecast(
    symbols: list[str] | str | None = None, dask: str | None = None, **given: Unpack[ReportOptions]
) -> Outcome:
    """Fetch prices, fit trends, forecast, and write the reports.

    Args:
        symbols: Yahoo symbols, or series in the file. By default ^GSPC.
        dask: The address of a Dask scheduler whose workers share the data and report folders.
    """
    exit_with_server()
    loader, options = Loader(), completed(ReportOptions, given)
    # Workers may have another working directory.
    options["data_dir"], options["reports_dir"] = (
        Path(options["data_dir"]).resolve(),
        Path(options["reports_dir"]).resolve(),
    )
    jobs = jobs_of(loader.picks([symbols] if isinstance(symbols, str) else symbols or [], options), options)

    with _warnings_to_run_log(), task_workers(len(jobs), dask) as begin:
        outcome = _patiently(partial(report_all, fetch=partial(fetch, loader), begin=begin), jobs)
    create_markdown_artifact(summary_markdown(outcome), key="trend-forecast-summary", description="Summary")
    get_run_logger().info("Wrote %d of %d reports: %s", len(outcome.pages), len(jobs), outcome.index)
    if outcome.failures:
        raise FailedSymbols(outcome)
    return outcome


def _patiently(report: Callable[[list[Job]], Outcome], jobs: list[Job]) -> Outcome:
    """Series whose close is late are tried again together, once the others are written."""
    outcome = report(jobs)
    for wait in LATE_CLOSE_WAITS_SECONDS:
        late = [job for job, error in outcome.failures.items() if isinstance(error, LateClose)]
        if not late:
            break
        logging.getLogger("trendcast").warning("Waiting %d s for a late close: %s", wait, outcome.failures[late[0]])
        sleep(wait)
        again = report(late)
        others = {job: error for job, error in outcome.failures.items() if job not in late}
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
