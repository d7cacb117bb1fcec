"""Writes a series' page with its JSON file."""

from pathlib import Path

import orjson

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.options.groups import PageOptions
from trendcast.reporting.chart_data import chart_data
from trendcast.reporting.html import render_html
from trendcast.reporting.plotly_js import share_plotly
from trendcast.storage.atomic import locked, write_atomically


def write_page(analysis: Analysis, summary: Summary, options: PageOptions) -> Path:
    folder = Path(options["reports_dir"])
    path = folder / f"{summary.slug}.html"
    with locked(folder):
        plotly_file = share_plotly(folder) if options["shared_plotly"] else None
    charts = chart_data(analysis.models, analysis.horizons.spans, summary)
    page = render_html("report.html", s=summary, charts=charts, plotly_file=plotly_file)
    figures = orjson.dumps(summary, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS | orjson.OPT_APPEND_NEWLINE)
    with locked(folder):  # so that two runs cannot leave the page of one with the figures of the other
        write_atomically(path, page)
        write_atomically(folder / f"{summary.slug}.json", figures)
    return path
