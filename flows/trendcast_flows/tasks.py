"""The flow's tasks, and where they run."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.exceptions import SignatureMismatchError
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from trendcast.errors import TrendcastError
from trendcast.running.batch import Begin
from trendcast.running.jobs import Job
from trendcast.running.roster import Task
from trendcast.running.steps import Page, build_page
from trendcast.running.workers import process_pool, workers_for
from trendcast.series.history import History
from trendcast.sources.loading import Loader


# A cache keyed on the inputs would serve the old contents of a changed file.
@task(name="fetch", cache_policy=NO_CACHE, task_run_name="fetch {label}")
def _fetch(load: Callable[[], History], label: str) -> History:
    return load()


def fetch(loader: Loader, job: Job) -> History:
    return _fetch(partial(job.load, loader, or_sample=True), label=job.label or "prices")


@task(cache_policy=NO_CACHE, task_run_name="report {label}")
def report(build: Callable[[], Page], label: str, pool: Executor | None) -> Page:
    return pool.submit(build).result() if pool else build()


@contextmanager
def task_workers(series: int, dask: str | None) -> Iterator[Begin]:
    """Without Dask, tasks are threads that hand their work to plain processes, which need not load Prefect."""
    with process_pool(1 if dask else workers_for(series)) as pool, _task_runner(series, dask) as runner:

        def begin(history: History, page: Task) -> Callable[[], Page]:
            # Bound beforehand, since Prefect searches every argument of a task for futures.
            build, label = partial(build_page, history, page), history.source.symbol or history.source.name
            future = runner.submit(report, {"build": build, "label": label + " plan" * page.is_plan, "pool": pool})
            return cast(Callable[[], Page], future.result)

        yield begin


def _task_runner(series: int, dask: str | None) -> TaskRunner[Any]:
    if dask is None:
        return ThreadPoolTaskRunner(2 * workers_for(series))  # so that no worker waits for Prefect
    try:
        from distributed import Client
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise TrendcastError("Dask is not installed. Run: pip install 'trendcast[dask]'") from None
    try:
        Client(dask, timeout=10, set_as_default=False).close()  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise TrendcastError(f"No Dask scheduler answers at {dask}. Its address is like tcp://host:8786.") from None
    return DaskTaskRunner(address=dask)


def _without_expected_tracebacks(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(record.exc_info[1], TrendcastError | OSError | SignatureMismatchError):
        record.exc_info = None
    return True


for _logger in ("prefect.flow_runs", "prefect.task_runs", "prefect.engine"):
    logging.getLogger(_logger).addFilter(_without_expected_tracebacks)
