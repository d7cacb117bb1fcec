"""The page of a savings or withdrawal plan."""

from dataclasses import asdict, astuple
from pathlib import Path

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.dates.month_ends import month_ends
from trendcast.dates.months import month_of
from trendcast.forecasting.traits import TRAITS
from trendcast.investing.paths import PATHS
from trendcast.investing.plan import Terms
from trendcast.options.choices import DEFAULT_MODEL, MOST_YEARS
from trendcast.options.groups import as_of
from trendcast.reporting.charts import Chart, axis, fan, line
from trendcast.reporting.html import render_html
from trendcast.reporting.plan.answer import answer, in_words
from trendcast.reporting.plotly_js import share_plotly
from trendcast.series.freshness import is_stale
from trendcast.series.kind import kind_of
from trendcast.series.remarks import sentences
from trendcast.sources.reference.exchange_rates import whole_unit
from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.slugs import fingerprint


def write_plan_page(analysis: Analysis, *, has_index: bool) -> Path:
    paths = analysis.simulate(MOST_YEARS)  # the reader may ask for any of them
    history, options, terms = analysis.history, analysis.options, Terms.of(analysis.options)
    folder, ends = Path(options["reports_dir"]), month_ends(history.days)
    path = folder / f"{analysis.key.slug}_plan-{fingerprint(repr(astuple(terms)))}.html"
    (figures, cases), kind = answer(history, paths, terms), kind_of(history)
    data = {
        "growth": paths.growth.astype(np.float32).ravel(),
        "needed": paths.needed.astype(np.float32).ravel(),
        "paths": PATHS,
        "closes": history.closes[ends],
        "months": month_of(history.days[ends]),
        "terms": asdict(terms),
    }
    page = render_html(
        "plan/plan.html",
        source=history.source,
        captions=analysis.key.captions,
        first_date=history.date_at(0),
        last_date=history.date_at(-1),
        stale=is_stale(history, as_of(options)),
        kind=kind,
        pays=TRAITS[kind].income > 0,
        currency=whole_unit(history.source.currency),
        options=options,
        terms=terms,
        most_years=MOST_YEARS,
        words={name: in_words(name, value) for name, value in figures.items()},
        cases=cases,
        model=analysis.models.named(DEFAULT_MODEL),
        notes=sentences(analysis.remarks),
        data=data,
        has_index=has_index,
        charts={"balance": _balance_chart()},
        plotly_file=share_plotly(folder) if options["shared_plotly"] else None,
    )
    with locked(folder):
        write_atomically(path, page)
    return path.resolve()


def _balance_chart() -> Chart:
    """plan.js fills in the figures, which follow the page's fields."""
    *bands, _ = fan([], [[]] * 7)
    tip = "Year %{x}<br>%{text}"
    traces = [*bands, line([], [], "blue", "Middle", tip, dash="dash"), line([], [], "orange", "Paid in", tip)]
    layout = {"xaxis": axis(title={"text": "years from now"}, showgrid=False), "yaxis": axis(tickformat=",.0f")}
    return Chart("The balance year by year, beside what is paid in", traces, layout)
