"""Writes a series' page with its JSON file."""

from pathlib import Path

import orjson

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.options.groups import PageOptions
from trendcast.reporting.html import render_html
from trendcast.reporting.plotly_js import share_plotly
from trendcast.reporting.sections import build_sections, charts_of, files_of
from trendcast.storage.atomic import locked, write_atomically


def write_page(analysis: Analysis, summary: Summary, options: PageOptions) -> Path:
    folder = Path(options["reports_dir"])
    path = folder / f"{summary.slug}.html"
    sections = build_sections(analysis, summary)
    page = render_html(
        "report.html",
        s=summary,
        sections=sections,
        charts=charts_of(sections),
        styles=files_of(tuple(sections), "section.css"),
        scripts=files_of(tuple(sections), "section.js"),
        plotly_file=share_plotly(folder) if options["shared_plotly"] else None,
    )
    figures = orjson.dumps(summary, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE)
    with locked(folder):  # so that two runs cannot leave the page of one with the figures of the other
        write_atomically(path, page)
        write_atomically(folder / f"{summary.slug}.json", figures)
    return path
