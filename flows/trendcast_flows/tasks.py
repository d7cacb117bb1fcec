"""The flow's tasks, and where they run."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from trendcast.errors import TrendcastError
from trendcast.running import steps
from trendcast.running.batch import Begin
from trendcast.running.workers import process_pool, workers_for
from trendcast.series.history import History
from trendcast.settings import Settings
from trendcast.sources.loading import Loader


# A cache keyed on the inputs would serve the old contents of a changed file.
@task(name="fetch", cache_policy=NO_CACHE, task_run_name="fetch {label}")
def _fetch(loader: Loader, symbol: str | None, label: str) -> History:
    return loader.load(symbol, or_sample=True)


def fetch(loader: Loader, symbol: str | None) -> History:
    return _fetch(loader, symbol, label=symbol or "prices")


@task(cache_policy=NO_CACHE, task_run_name="analyse {history.source.symbol}")
def analyse(history: History, settings: Settings, pool: Executor | None) -> steps.Analysis:
    return pool.submit(steps.analyse, history, settings).result() if pool else steps.analyse(history, settings)


@task(cache_policy=NO_CACHE, task_run_name="render {analysis.summary.symbol}")
def render(analysis: steps.Analysis, settings: Settings, pool: Executor | None) -> steps.Page:
    return pool.submit(steps.render, analysis, settings).result() if pool else steps.render(analysis, settings)


@contextmanager
def task_workers(series: int, settings: Settings, dask: str | None) -> Iterator[Begin]:
    """Without Dask, tasks are threads that hand their work to plain processes, which need not load Prefect."""
    with process_pool(1 if dask else workers_for(series)) as pool, _task_runner(series, dask) as runner:

        def begin(history: History) -> Callable[[], steps.Page]:
            analysed = runner.submit(analyse, {"history": history, "settings": settings, "pool": pool})
            rendered = runner.submit(render, {"analysis": analysed, "settings": settings, "pool": pool})

            def wait() -> steps.Page:
                analysed.result()  # raises its own failure, where `rendered` would only say "not ready"
                page: steps.Page = rendered.result()
                return page

            return wait

        yield begin


def _task_runner(series: int, dask: str | None) -> TaskRunner[Any]:
    if dask is None:
        return ThreadPoolTaskRunner(3 * workers_for(series))  # a render holds a thread while it waits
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
    if record.exc_info and isinstance(record.exc_info[1], TrendcastError | OSError):
        record.exc_info = None
    return True


for _logger in ("prefect.flow_runs", "prefect.task_runs"):
    logging.getLogger(_logger).addFilter(_without_expected_tracebacks)
