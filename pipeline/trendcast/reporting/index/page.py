"""Writes the index and the list of changes from the folder's files, so that a run for one series keeps the rest."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson

from trendcast.dates import trading_days
from trendcast.reporting.html import render_html
from trendcast.reporting.index.cards import KEPT_DAYS, PLACES, PLAN, Change, Place, read_places
from trendcast.reporting.index.comparison import comparison
from trendcast.reporting.index.rows import HEADINGS, Row, read_rows
from trendcast.reporting.plotly_js import share_plotly
from trendcast.storage.atomic import locked, write_atomically

INDEX = "index.html"


def write_index(folder: Path, update: Callable[[Mapping[str, Place]], dict[str, Place]], shared_plotly: bool) -> Path:
    """`update` notes in the folder's places what a run has done."""
    plotly_file = share_plotly(folder) if shared_plotly else None
    with locked(folder):
        places = update(read_places(folder))
        write_atomically(folder / PLACES, orjson.dumps(places, option=orjson.OPT_SORT_KEYS))
        present = {key: place for key, place in places.items() if not place.left and (folder / place.page).exists()}
        left = {place.page for place in places.values() if place.left} - {place.page for place in present.values()}
        rows, damaged = read_rows(folder)
        rows = _in_order([row for row in rows if row.page not in left])
        changes, charts = _changes(rows), comparison(rows)
        write_atomically(folder / "changes.json", orjson.dumps({"changes": changes}, option=orjson.OPT_INDENT_2))
        page = render_html(
            "index/index.html",
            updated=_last_change(folder),
            changes=changes,
            kept_days=KEPT_DAYS,
            failures=[place for key, place in places.items() if place.failure and (place.watchlist or key in present)],
            damaged=[page.name for page in damaged if page.name not in left],
            plans={place.page: plan.page for key, place in present.items() if (plan := present.get(key + PLAN))},
            headings=HEADINGS,
            rows=rows,
            charts=charts,
            plotly_file=plotly_file,
        )
        write_atomically(folder / INDEX, page)
    return folder / INDEX


def _in_order(rows: list[Row]) -> list[Row]:
    """Without the sample, once there is anything else. Rows that would read the same also give their page's name."""
    rows = [row for row in rows if not row.sample] or rows
    labels = Counter(row.label for row in rows)
    rows = [replace(row, details=[*row.details, row.page]) if labels[row.label] > 1 else row for row in rows]
    return sorted(rows, key=lambda row: row.label.casefold())


def _changes(rows: list[Row]) -> list[Change]:
    since = str(trading_days.now().date() - timedelta(KEPT_DAYS))
    changes = [change for row in rows if row.card for change in reversed(row.card.changes) if change.date >= since]
    return sorted(changes, key=lambda change: change.date, reverse=True)


def _last_change(folder: Path) -> datetime:
    """Files are written only when they differ, so a run that finds nothing new leaves the index as it is too."""
    return datetime.fromtimestamp(max(path.stat().st_mtime for path in [folder / PLACES, *folder.glob(".*.card")]), UTC)
