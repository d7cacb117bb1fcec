"""A run as `report`, `run` and `serve` make it: the watchlist's jobs, and then one message."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from trendcast.errors import TrendcastError, explain
from trendcast.options.daily import NOTIFY_VARIABLE, Settings
from trendcast.running.batch import Outcome
from trendcast.running.jobs import Job
from trendcast.running.notifying import Audience
from trendcast.running.roster import chosen
from trendcast.running.watchlist import Given, Watchlist, names_series
from trendcast.sources.loading import Loader

LAST_KNOWN_ADDRESS = "TRENDCAST_NOTIFY_AT_START"  # `serve` sets it, against an edit that loses the address


@dataclass(frozen=True)
class Run:
    jobs: list[Job]
    loader: Loader
    settings: Settings
    watchlist: str  # the file's name, if the jobs are its entries as they stand

    @classmethod
    def of(cls, symbols: Sequence[str], given: Given, standing: Given | None = None) -> "Run":
        """`standing` options are a deployment's own. Any other that changes a page makes the run a one-off."""
        watchlist, loader = Watchlist.read(Watchlist.locate(symbols, given)), Loader()
        jobs = watchlist.jobs(symbols, given, loader)
        own = {name: value for name, value in given.items() if value != (standing or {}).get(name)}
        one_off = names_series(symbols, given) or chosen(own, "figures", "view")
        name = watchlist.path.name + chosen(own, "series") if watchlist.path and not one_off else ""
        return cls(jobs, loader, watchlist.settings(given), name)


def audience_of(symbols: Sequence[str], given: Given, otherwise: str | None = None) -> Audience | None:
    """Whom to tell, even if the watchlist or the options are at fault."""
    path, base_url = Watchlist.locate(symbols, given), None
    try:
        watchlist = Watchlist.read(path)
    except (TrendcastError, OSError):
        watchlist = Watchlist(path if path and path.is_file() else None)
    with suppress(TrendcastError):
        base_url = watchlist.settings(given)["base_url"]
    url = given.get("notify") or os.environ.get(NOTIFY_VARIABLE) or watchlist.top.get("notify") or otherwise
    return Audience(str(url), watchlist.folder("data_dir", given), base_url) if url else None


def tell_of_failure(symbols: Sequence[str], given: Given, problems: Sequence[str]) -> None:
    if audience := audience_of(symbols, given, os.environ.get(LAST_KNOWN_ADDRESS)):
        audience.tell([], problems)


@contextmanager
def telling_of_failure(symbols: Sequence[str], given: Given) -> Iterator[Audience | None]:
    audience = audience_of(symbols, given)
    try:
        yield audience
    except Exception as error:
        tell_of_failure(symbols, given, explain(error).splitlines())
        raise


def run_and_tell(
    symbols: Sequence[str], given: Given, work: Callable[[Run], Outcome], standing: Given | None = None
) -> Outcome:
    with telling_of_failure(symbols, given) as audience:
        outcome = work(Run.of(symbols, given, standing))
    if audience:
        audience.tell(outcome.pages, outcome.problems)
    return outcome
