"""Reports on many series: fetched and computed side by side, and none stopped by another."""

import logging
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias

from trendcast.errors import explain, log_notes
from trendcast.reporting.index.page import write_index
from trendcast.running import roster
from trendcast.running.fetching import Fetch, fetched_ahead
from trendcast.running.jobs import Job
from trendcast.running.roster import Task
from trendcast.running.steps import Page, build_page
from trendcast.running.workers import process_pool, workers_for
from trendcast.series.history import History
from trendcast.sources.loading import Loader

log = logging.getLogger(__name__)

MOST_UNDER_WAY = 16  # bounds the memory, however many series there are

Begin: TypeAlias = Callable[[History, Task], Callable[[], Page]]  # starts a page, and returns what waits for it


@dataclass
class Outcome:
    results: dict[Task, Page | Exception] = field(default_factory=dict)
    index: Path | None = None

    @property
    def pages(self) -> list[Page]:
        return [page for page in self.results.values() if isinstance(page, Page)]

    @property
    def failures(self) -> dict[Task, Exception]:
        return {task: error for task, error in self.results.items() if isinstance(error, Exception)}

    @property
    def problems(self) -> list[str]:
        """A line for each failure, which names its series."""
        return [explain(error, task.label) for task, error in self.failures.items()]

    @property
    def main_pages(self) -> list[Path]:
        """The index stands for the pages that it lists, if they are several. It lists no replay."""
        pages = {page.path: task for task, page in self.results.items() if isinstance(page, Page)}
        listed = [path for path, task in pages.items() if not task.job.options["as_of"]]
        if self.index and sum(not pages[path].is_plan for path in listed) > 1:
            return [self.index, *(path for path in pages if path not in listed)]
        return list(pages)


def report_all(tasks: list[Task], fetch: Fetch, begin: Begin, outcome: Outcome | None = None) -> Outcome:
    """Given the `outcome` of an earlier try at some of the tasks, it brings that up to date."""
    outcome = outcome or Outcome()
    under_way: deque[tuple[Task, Callable[[], Page]]] = deque()

    @contextmanager
    def attempt(task: Task) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.debug("%s failed", task.label, exc_info=True)
            outcome.results[task] = error.with_traceback(None)

    def finish(leaving: int) -> None:
        while len(under_way) > leaving:
            task, wait = under_way.popleft()
            with attempt(task):
                outcome.results[task] = page = wait()
                log_notes(page.summary.name if page.summary else task.label, page.messages)

    for task, prices in zip(_with_progress(tasks), fetched_ahead([task.job for task in tasks], fetch), strict=True):
        with attempt(task):
            under_way.append((task, begin(prices(), task)))
        finish(leaving=MOST_UNDER_WAY)
    finish(leaving=0)
    folder = Path(tasks[0].job.options["reports_dir"]).resolve()
    if outcome.pages or tasks[0].watchlist or roster.has_any(folder, tasks):
        results = {task: each.path if isinstance(each, Page) else each for task, each in outcome.results.items()}
        outcome.index = write_index(
            folder, partial(roster.updated, results=results), tasks[0].job.options["shared_plotly"]
        )
    return outcome


def report_here(jobs: list[Job], loader: Loader, *, watchlist: str = "", side_by_side: bool = True) -> Outcome:
    """Without Prefect."""
    tasks = roster.tasks_of(jobs, watchlist)
    with process_pool(workers_for(len(tasks)) if side_by_side else 1) as pool:

        def begin(history: History, task: Task) -> Callable[[], Page]:
            return pool.submit(build_page, history, task).result if pool else partial(build_page, history, task)

        return report_all(tasks, lambda job: job.load(loader, or_sample=True), begin)


def _with_progress(tasks: list[Task]) -> Iterable[Task]:
    if len(tasks) == 1 or not sys.stderr.isatty():
        return tasks
    from rich.console import Console
    from rich.progress import track

    return track(tasks, "Reporting", console=Console(stderr=True), transient=True)
