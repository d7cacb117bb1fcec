"""The index of all pages in a folder."""

from pathlib import Path
from typing import Any

import orjson

from trendcast.analysis.summary import FORMAT
from trendcast.reporting.html import render_html
from trendcast.storage.atomic import locked, write_atomically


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
