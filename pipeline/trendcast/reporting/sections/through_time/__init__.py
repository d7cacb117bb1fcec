"""The trend's growth as it was known on each past date."""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.dates.spans import parse_spans
from trendcast.numerics.arrays import Floats, Ints
from trendcast.reporting.charts import DATE, Chart, Control, Spec, area, axis, colour, date_axis, dates, percent_axis
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.trends import has_enough, shown_windows
from trendcast.series.history import History
from trendcast.trend.lines import Lines, window_obstacle

MAP_WINDOWS = parse_spans("3m,1y,2y,5y,10y,30y", "window")
MAP_DATES, SLOPE_DATES = 400, 1000  # about as many as a wide screen can show
MAP_LIMIT = 0.25  # a year's growth at which the colours saturate


def build(analysis: Analysis, summary: Summary) -> Section:
    whole = date_axis(dates(analysis.history.days[[0, -1]]))
    return Section(charts={"slopes": _slopes(analysis, whole), **_map(analysis, whole)})


def _slopes(analysis: Analysis, whole: Spec) -> Chart:
    spans, at = shown_windows(analysis), _evenly_in_time(analysis.history, SLOPE_DATES)
    window = Control("slope-window", "Line fitted to", [span.in_words for span in spans], (len(spans) - 1) // 2)
    growths = [known_growth(analysis.models.lines(span), at) for span in spans]
    trace = area(dates(analysis.history.days[at]), window.pick(growths), "blue", DATE + "<br>%{y:+.1%} a year")
    layout = {"xaxis": whole, "yaxis": percent_axis(range=window.pick(map(_usual_range, growths)))}
    return Chart("The trend’s slope a year, as known on each date", [trace], layout, [window], 220)


def _usual_range(growth: Floats) -> list[float]:
    """A few annualised weeks of a crash, or of a history's start, would flatten all the rest."""
    known = np.sort(growth[~np.isnan(growth)])
    kept = [0, growth[-1], known[len(known) // 100], known[-1 - len(known) // 100]]
    margin = 0.15 * (max(kept) - min(kept)) or 0.01
    return [min(kept) - margin, max(kept) + margin]


def _map(analysis: Analysis, whole: Spec) -> dict[str, Chart]:
    history, at = analysis.history, _evenly_in_time(analysis.history, MAP_DATES)
    spans = [span for span in MAP_WINDOWS if not window_obstacle(history, span) and has_enough(analysis, span)]
    marks = {"tickvals": [-0.2, 0, 0.2], "ticktext": ["−20% a year", "flat", "+20% a year"], "tickangle": 0}
    trace = {
        "type": "heatmap",
        "x": dates(history.days[at]),
        "y": [span.label for span in spans],
        "z": [known_growth(analysis.models.lines(span), at) for span in spans],
        "zmin": -MAP_LIMIT,
        "zmax": MAP_LIMIT,
        "colorscale": [[0, colour("orange")], [0.5, colour("wash")], [1, colour("blue")]],
        "colorbar": {"orientation": "h", "thickness": 8, "len": 0.8, "y": 1, "yanchor": "bottom", "outlinewidth": 0}
        | marks,
        "hoverongaps": False,
        "hovertemplate": "%{y} to " + DATE + "<br>%{z:+.1%} a year<extra></extra>",
    }
    layout = {"xaxis": whole, "yaxis": axis(type="category", showgrid=False)}
    return (
        {"map": Chart("The trend’s slope by date, for short and long lines", [trace], layout, height=260)}
        if spans
        else {}
    )


def known_growth(lines: Lines, at: Ints) -> Floats:
    return np.where(lines.full[at], lines.growth(lines.slope_per_year[at], at), np.nan).astype(np.float32)


def _evenly_in_time(history: History, most: int) -> Ints:
    return np.unique(np.searchsorted(history.days, np.linspace(history.days[0], history.days[-1], most)))
