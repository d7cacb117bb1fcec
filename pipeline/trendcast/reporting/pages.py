"""Writes a series' page with its JSON file, and the index of all pages."""

from pathlib import Path
from typing import Any

import orjson

from trendcast.reporting.html import render_html
from trendcast.reporting.plotly_js import share_plotly
from trendcast.reporting.summary import FORMAT, Summary
from trendcast.storage.atomic import locked, write_atomically


def write_page(summary: Summary, charts: dict[str, Any], folder: Path, *, shared_plotly: bool) -> Path:
    path = folder / f"{summary.slug}.html"
    plotly_file = share_plotly(folder) if shared_plotly else None
    page = render_html("report.html", s=summary, charts=charts, plotly_file=plotly_file)
    figures = orjson.dumps(summary, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE)
    with locked(folder):  # so that two runs cannot leave the page of one with the figures of the other
        write_atomically(path, page)
        write_atomically(folder / f"{summary.slug}.json", figures)
    return path


def write_index(folder: Path) -> Path:
    """From the folder's JSON files, so that a run for one symbol keeps the others' rows."""
    with locked(folder):
        reports = [report for path in sorted(folder.glob("*.json")) if (report := _index_row(path))]
        listed = [report for report in reports if not report["sample"]] or reports
        listed.sort(key=lambda report: report["name"].casefold())
        write_atomically(folder / "index.html", render_html("index.html", reports=listed))
    return folder / "index.html"


def _index_row(path: Path) -> dict[str, Any] | None:
    try:
        report = orjson.loads(path.read_bytes())
    except (OSError, ValueError):
        return None  # someone else's file
    ours = isinstance(report, dict) and report.get("format") == FORMAT and path.with_suffix(".html").exists()
    return report | {"page": path.with_suffix(".html").name, "records": None} if ours and not report["as_of"] else None
