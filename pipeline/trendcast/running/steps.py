"""The work on one series once its prices are in hand: record the forecast, and write the page."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import orjson

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary, summarise
from trendcast.backtesting import ledger, live
from trendcast.options.groups import AllOptions
from trendcast.reporting.pages import write_page
from trendcast.series.history import History
from trendcast.series.remarks import DATES_IN_A_MESSAGE, Remark, sentences


@dataclass(frozen=True)
class Page:
    path: Path
    summary: Summary
    messages: list[str]  # the page's notes, cut for a terminal


def build_page(history: History, options: AllOptions) -> Page:
    analysis = Analysis(history, options)
    summary = summarise(analysis)
    if analysis.key.has_ledger:
        summary = _recorded(analysis, summary)
    path = write_page(analysis, summary, options)
    return Page(path.resolve(), summary, sentences(summary.remarks, DATES_IN_A_MESSAGE))


def _recorded(analysis: Analysis, summary: Summary) -> Summary:
    path = Path(analysis.options["data_dir"], "forecasts", f"{summary.slug}.csv")
    shown_since = _shown_since(Path(analysis.options["reports_dir"], f"{summary.slug}.json"))
    forecast = analysis.forecast if summary.forecasts and not summary.stale else None
    was_there = path.exists()
    rows = live.scored(ledger.updated(path, forecast, analysis.models.chosen), analysis.history)
    since = rows["origin"].min().date() if len(rows) else None
    if shown_since and (not was_there or shown_since < (since or date.max)):
        lost = f"The ledger {path.name} has lost its rows from {shown_since}. If you have a backup, restore it."
        summary, since = summary.noting(Remark(lost)), shown_since
    records = live.live_records(rows, summary.last_date)
    return replace(summary, live_records=records, live_forecasts=live.latest_matured(rows), recorded_since=since)


def _shown_since(figures: Path) -> date | None:
    """How far back the last page knew the ledger to go."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        last = orjson.loads(figures.read_bytes())
        return date.fromisoformat(last.get("recorded_since") or (last["live_records"] and last["last_date"]))
    return None
