"""The price with each window's line and channel, and its distance from the line."""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.dates.days import to_day
from trendcast.dates.spans import DAYS_PER_YEAR, Span
from trendcast.numerics.arrays import Floats
from trendcast.reporting import wording
from trendcast.reporting.charts import (
    DATE,
    Chart,
    Control,
    Spec,
    area,
    bands,
    date_axis,
    dates,
    line,
    percent_axis,
    price_axis,
)
from trendcast.reporting.sections import Section
from trendcast.series.history import History
from trendcast.trend.standing import Standing

CURVE_POINTS = 80  # a line is a curve on the other kind of axis
FEWEST_SHOWN = 6  # prices: three months of monthly ones always lie near some line
STARTS_TOLD = 3
SHOWN_YEARS = 1, 5, 10, 30
CHANNEL = [("Usual scatter", 0.11), ("", 0.21), ("", 0.11)]  # within two standard deviations, and within one


def build(analysis: Analysis, summary: Summary) -> Section:
    history, log, labels = analysis.history, summary.scale == "log", [span.label for span in shown_windows(analysis)]
    trends = [trend for trend in summary.trends if trend.window in labels]
    start, end = history.days[[0, -1]].tolist()
    longest = trends.index(max(trends, key=lambda trend: trend.observations))
    window = Control("trend-window", "Line fitted to", [wording.span(trend.window) for trend in trends], longest)
    years = [count for count in SHOWN_YEARS if count * DAYS_PER_YEAR < end - start]
    shown = Control("trend-range", "Show", ["the line", *(wording.count(count, "year") for count in years), "all"])
    scale = Control("trend-axis", "Scale", ["log", "linear"], int(not log))
    ranges = [
        window.pick(dates([to_day(trend.start), end]) for trend in trends),
        *(dates([end - round(count * DAYS_PER_YEAR), end]) for count in years),
        dates([start, end]),
    ]
    caption = {"xref": "paper", "yref": "paper", "x": 0, "y": 0.21, "yanchor": "bottom", "showarrow": False}
    layout = {
        "xaxis": date_axis(shown.pick(ranges), anchor="y2"),
        "yaxis": scale.pick(price_axis(summary.close, each, domain=[0.3, 1]) for each in (True, False)),
        "yaxis2": percent_axis(domain=[0, 0.21], nticks=4),
        "annotations": [caption | {"text": "Distance from this line"}],
    }
    traces = window.pick(_traces(history, trend, log) for trend in trends)
    title = "The close with its trend line, and its distance from the line"
    chart = Chart(title, traces, layout, [window, shown, scale], 400, zoom=shown)
    by_start = {trend.start.replace(day=1): trend for trend in [*trends, summary.long_trend] if trend.fitted > 0}
    starts = [by_start[start] for start in sorted(by_start)[:STARTS_TOLD]]
    return Section("Trend", {"trend": chart}, {"trends": trends, "starts": starts})


def shown_windows(analysis: Analysis) -> list[Span]:
    """Those that were asked for, or the defaults that hold enough prices."""
    spans = analysis.models.windows.spans
    return (
        spans if analysis.options["windows"] else [span for span in spans if has_enough(analysis, span)] or spans[-1:]
    )


def has_enough(analysis: Analysis, window: Span) -> bool:
    return bool(analysis.models.lines(window).moments.count[-1] >= FEWEST_SHOWN)


def _traces(history: History, trend: Standing, log: bool) -> list[Spec]:
    days, closes = history.days[-trend.observations :], history.closes[-trend.observations :]
    level = trend.intercept + trend.slope * (days - days[0]) / DAYS_PER_YEAR
    few = np.unique(np.linspace(0, len(days) - 1, CURVE_POINTS).astype(np.int64))

    def priced(y: Floats) -> Floats:
        return np.exp(y.clip(max=700)) if log else np.where(y > 0, y, np.nan)

    edges = [np.nan_to_num(priced(level[few] + sigmas * trend.sigma)) for sigmas in (-2, -1, 1, 2)]
    distance = (closes / priced(level) - 1).clip(max=1e30).astype(np.float32)
    return [
        *bands(dates(days[few]), edges, "orange", CHANNEL),
        line(dates(history.days), history.closes, "ink", hover=wording.tooltip("Close", closes[-1]), width=1.1),
        line(dates(days[few]), priced(level[few]), "orange", "Trend", wording.tooltip("Trend", closes[-1]), width=2),
        area(dates(days), distance, "soft", DATE + "<br>%{y:+.1%} from the line") | {"yaxis": "y2"},
    ]
