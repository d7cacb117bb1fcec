"""Which page each job writes, and what a folder of reports remembers of that from run to run."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from trendcast.errors import explain
from trendcast.options.choices import DEFAULT_SYMBOL
from trendcast.options.declaring import declared, is_set
from trendcast.options.groups import AllOptions
from trendcast.reporting.index.cards import PLAN, Place, read_places
from trendcast.running.jobs import Job
from trendcast.running.plans import has_plan, plan_job
from trendcast.storage.slugs import fingerprint


@dataclass(frozen=True)
class Task:
    """One page to write."""

    job: Job
    key: str  # names its place in the folder. Unlike the slug, it is known without the prices.
    watchlist: str = ""  # whose entry it is
    is_watched: bool = False  # it writes an entry's page, if only as a one-off
    twin: str = ""  # what sets it apart from an earlier entry for the same series
    held: frozenset[str] = frozenset()  # the pages of entries that have another view

    def aside(self, page: str) -> str:
        """What sets its page apart from the series' main one, if it must not replace that."""
        return self.twin or (chosen(self.job.options, "view") or "default view") * (page in self.held)

    @property
    def is_plan(self) -> bool:
        return self.key.endswith(PLAN)

    @property
    def label(self) -> str:
        return f"The plan for {self.job.label or DEFAULT_SYMBOL}" if self.is_plan else self.job.label


def tasks_of(jobs: Sequence[Job], watchlist: str = "") -> list[Task]:
    """`watchlist` is given where the jobs are its entries, all of them."""
    places = {} if watchlist else read_places(Path(jobs[0].options["reports_dir"]))
    tasks, seen = [], Counter[str]()

    @cache
    def held_against(view: str) -> frozenset[str]:
        return frozenset(place.page for place in places.values() if place.watchlist and place.view != view) - {""}

    for job in jobs:
        key, view = _identity(job), chosen(job.options, "view")
        seen[key] += 1
        twin = (view or f"entry {seen[key]}") * bool(watchlist and seen[key] > 1)
        if twin or places.get(key, Place()).page in held_against(view):
            key += f"/{seen[key]}/{view}"
        is_watched = bool(watchlist or places.get(key, Place()).watchlist)
        tasks.append(Task(job, key, watchlist, is_watched, twin, held_against(view)))
        if has_plan(job.options):
            tasks.append(Task(plan_job(job), key + PLAN, watchlist))
    return tasks


def chosen(options: Mapping[str, Any], *effects: str) -> str:
    """In words, the options that are not at their defaults and are declared to change one of `effects`."""
    return ", ".join(
        f"{name.replace('_', ' ')} {_in_words(options[name])}"
        for name, option in declared(AllOptions).items()
        if option.changes in effects and is_set(options.get(name)) and _in_words(options[name]) != str(option.default)
    )


def has_any(folder: Path, tasks: Sequence[Task]) -> bool:
    """Whether the folder has the very page of one of these tasks, on whose row a failure would show."""
    places = read_places(folder)
    return any(task.key in places and places[task.key].view == chosen(task.job.options, "view") for task in tasks)


def updated(places: Mapping[str, Place], results: Mapping[Task, Path | Exception]) -> dict[str, Place]:
    """After a run. A failure is remembered until it is mended, unless it is of a series that never had a place."""
    watchlists, keys = {task.watchlist for task in results} - {""}, {task.key for task in results}
    places = {
        key: Place(page=place.page, left=True) if place.watchlist in watchlists and key not in keys else place
        for key, place in places.items()
        if place.page or (place.watchlist and place.watchlist not in watchlists)
    }
    for task, result in results.items():
        if task.job.options["as_of"]:
            continue
        place, view = places.get(task.key, Place()), chosen(task.job.options, "view")
        if task.watchlist:
            place = replace(place, watchlist=task.watchlist, view=view, left=False)
        if isinstance(result, Path):
            places[task.key] = replace(place, page=result.name, view=view, label="", failure="", left=False)
            continue
        label, cause = task.label or DEFAULT_SYMBOL, _without_folders(explain(result), task.job)
        if place.view == view and not place.left:
            places[task.key] = replace(place, label=label, failure=cause)
        else:  # the fault may lie in the options, and says nothing of the page
            places[f"{task.key}/{view}"] = Place(label=label, failure=cause)
    return places


def _identity(job: Job) -> str:
    picks = [
        (
            pick.file and pick.file.resolve(),
            pick.symbol or (DEFAULT_SYMBOL if pick.series is None else pick.series.name),
        )
        for pick in job.picks
    ]
    options = job.options
    apart = chosen(options, "figures", "series"), options["weights"], options["column"], options["sample"]
    return fingerprint(str([picks, apart]))


def _in_words(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _without_folders(message: str, job: Job) -> str:
    """A page may be published, so it names files but not where they are."""
    paths = [*(pick.file for pick in job.picks), *job.options.values()]
    folders = {each.parent for path in paths if isinstance(path, Path) for each in (path, path.resolve())}
    for folder in sorted((str(folder) for folder in folders if folder.name), key=len, reverse=True):
        message = message.replace(folder + os.sep, "")
    return message
