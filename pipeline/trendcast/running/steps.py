"""The work on one series once its prices are in hand: record the forecast, and write the page."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import orjson

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary, summarise
from trendcast.backtesting import ledger, live
from trendcast.reporting.index.cards import Card, Change, write_card
from trendcast.reporting.pages import write_page
from trendcast.reporting.plan import write_plan_page
from trendcast.running.changes import recent_changes
from trendcast.running.roster import Task
from trendcast.series.history import History
from trendcast.series.remarks import DATES_IN_A_MESSAGE, Remark, sentences
from trendcast.storage.slugs import text_slug


@dataclass(frozen=True)
class Page:
    path: Path
    summary: Summary | None = None  # a plan has none
    messages: list[str] = field(default_factory=list)  # the page's notes, cut for a terminal
    changes: list[Change] | None = None  # None where they are not followed


def build_page(history: History, task: Task) -> Page:
    options = task.job.options
    analysis = Analysis(history, options)
    if task.is_plan:
        return Page(write_plan_page(analysis, has_index=True))
    summary, changes = summarise(analysis), None
    scored: list[ledger.Entry] = []
    if analysis.key.has_ledger:
        summary, scored = _recorded(analysis, summary)
    if aside := task.aside(f"{summary.slug}.html"):
        slug = f"{summary.slug}_{text_slug(aside, task.key + aside)}"
        summary = replace(summary, slug=slug, variant=[*summary.variant, aside])
    elif analysis.key.has_ledger or (task.is_watched and not summary.as_of):
        changes = recent_changes(analysis, _title(summary, options["name"]), scored)
    path = write_page(analysis, summary, options)
    if not summary.as_of:
        write_card(path, Card.of(history, changes or []))
    return Page(path.resolve(), summary, sentences(summary.remarks, DATES_IN_A_MESSAGE), changes)


def _title(summary: Summary, given: str | None) -> str:
    return given or summary.name + f" ({', '.join(summary.variant)})" * bool(summary.variant)


def _recorded(analysis: Analysis, summary: Summary) -> tuple[Summary, list[ledger.Entry]]:
    path = Path(analysis.options["data_dir"], "forecasts", f"{summary.slug}.csv")
    shown_since = _shown_since(Path(analysis.options["reports_dir"], f"{summary.slug}.json"))
    forecast = analysis.forecast if summary.forecasts and not summary.stale else None
    was_there = path.exists()
    rows = live.scored(ledger.updated(path, forecast, analysis.models.chosen), analysis.history)
    since = rows[0].origin if rows else None
    if shown_since and (not was_there or shown_since < (since or date.max)):
        lost = f"The ledger {path.name} has lost its rows from {shown_since}. If you have a backup, restore it."
        summary, since = summary.noting(Remark(lost)), shown_since
    records = live.live_records(rows, summary.last_date)
    summary = replace(summary, live_records=records, live_forecasts=live.latest_matured(rows), recorded_since=since)
    return summary, rows


def _shown_since(figures: Path) -> date | None:
    """How far back the last page knew the ledger to go."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        last = orjson.loads(figures.read_bytes())
        return date.fromisoformat(last.get("recorded_since") or (last["live_records"] and last["last_date"]))
    return None
