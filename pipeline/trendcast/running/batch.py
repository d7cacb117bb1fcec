"""Reports on many series: fetched one by one, computed side by side, and none stopped by another."""

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias

from trendcast.errors import log_notes
from trendcast.options.groups import AllOptions
from trendcast.reporting.index import write_index
from trendcast.running.jobs import Job
from trendcast.running.steps import Page, build_page
from trendcast.running.workers import process_pool, workers_for
from trendcast.series.history import History
from trendcast.sources.loading import Loader

log = logging.getLogger(__name__)

MOST_UNDER_WAY = 16  # bounds the memory, however many series there are

Fetch: TypeAlias = Callable[[Job], History]
Begin: TypeAlias = Callable[[History, AllOptions], Callable[[], Page]]  # starts a page, and returns what waits for it


@dataclass
class Outcome:
    pages: list[Page] = field(default_factory=list)
    failures: dict[Job, Exception] = field(default_factory=dict)
    index: Path | None = None

    @property
    def problems(self) -> list[str]:
        """A line for each failure, which names its series."""
        return [job.explain(error) for job, error in self.failures.items()]

    @property
    def main_pages(self) -> list[Path]:
        """The index, where it lists all that was written. It lists no replay."""
        if self.index and len(self.pages) > 1 and not any(page.summary.as_of for page in self.pages):
            return [self.index]
        return [page.path for page in self.pages]


def report_all(jobs: list[Job], fetch: Fetch, begin: Begin) -> Outcome:
    outcome = Outcome()
    under_way: deque[tuple[Job, Callable[[], Page]]] = deque()

    @contextmanager
    def attempt(job: Job) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.debug("%s failed", job.label, exc_info=True)
            outcome.failures[job] = error.with_traceback(None)

    def finish(leaving: int) -> None:
        while len(under_way) > leaving:
            job, wait = under_way.popleft()
            with attempt(job):
                outcome.pages.append(page := wait())
                log_notes(page.summary.name, page.messages)

    for job in _with_progress(jobs):
        with attempt(job):
            under_way.append((job, begin(fetch(job), job.options)))
        finish(leaving=MOST_UNDER_WAY)
    finish(leaving=0)
    for folder in {page.path.parent for page in outcome.pages}:
        outcome.index = write_index(folder)
    return outcome


def report_here(jobs: list[Job], loader: Loader, *, side_by_side: bool = True) -> Outcome:
    """Without Prefect."""
    with process_pool(workers_for(len(jobs)) if side_by_side else 1) as pool:

        def begin(history: History, options: AllOptions) -> Callable[[], Page]:
            return pool.submit(build_page, history, options).result if pool else partial(build_page, history, options)

        return report_all(jobs, lambda job: job.load(loader, or_sample=True), begin)


def _with_progress(jobs: list[Job]) -> Iterable[Job]:
    if len(jobs) == 1 or not sys.stderr.isatty():
        return jobs
    from rich.console import Console
    from rich.progress import track

    return track(jobs, "Reporting", console=Console(stderr=True), transient=True)
