"""Reports on many symbols: fetched one by one, computed side by side, and none stopped by another."""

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
from trendcast.reporting.pages import write_index
from trendcast.running.steps import Page, build_page
from trendcast.running.workers import process_pool, workers_for
from trendcast.series.history import History
from trendcast.settings import DEFAULT_SYMBOL, Settings

log = logging.getLogger(__name__)

MOST_UNDER_WAY = 16  # bounds the memory, however many series there are

Fetch: TypeAlias = Callable[[str | None], History]
Begin: TypeAlias = Callable[[History], Callable[[], Page]]  # starts a page, and returns what waits for it


@dataclass
class Outcome:
    pages: list[Page] = field(default_factory=list)
    failures: dict[str | None, Exception] = field(default_factory=dict)
    index: Path | None = None

    @property
    def problems(self) -> list[str]:
        """A line for each failure, which names its symbol."""
        return [f"{symbol}: {explain(error)}" if symbol else explain(error) for symbol, error in self.failures.items()]

    @property
    def main_page(self) -> Path | None:
        return self.pages[0].path if len(self.pages) == 1 else self.index


def report_all(symbols: list[str | None], settings: Settings, fetch: Fetch, begin: Begin) -> Outcome:
    outcome = Outcome()
    under_way: deque[tuple[str | None, Callable[[], Page]]] = deque()

    @contextmanager
    def attempt(symbol: str | None) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            log.debug("%s failed", symbol or DEFAULT_SYMBOL, exc_info=True)
            outcome.failures[symbol] = error.with_traceback(None)

    def finish(leaving: int) -> None:
        while len(under_way) > leaving:
            symbol, wait = under_way.popleft()
            with attempt(symbol):
                outcome.pages.append(page := wait())
                log_notes(page.summary.name, page.summary.notes)

    for symbol in _with_progress(symbols):
        with attempt(symbol):
            under_way.append((symbol, begin(fetch(symbol))))
        finish(leaving=MOST_UNDER_WAY)
    finish(leaving=0)
    if outcome.pages:
        outcome.index = write_index(settings.reports_dir).resolve()
    return outcome


@contextmanager
def local_workers(series: int, settings: Settings) -> Iterator[Begin]:
    with process_pool(workers_for(series)) as pool:
        if pool is None:
            yield lambda history: partial(build_page, history, settings)
        else:
            yield lambda history: pool.submit(build_page, history, settings).result


def _with_progress(symbols: list[str | None]) -> Iterable[str | None]:
    if len(symbols) == 1 or not sys.stderr.isatty():
        return symbols
    from rich.console import Console
    from rich.progress import track

    return track(symbols, "Reporting", console=Console(stderr=True), transient=True)
