"""The trend and the forecast as they were known at the end of any past month. The script fills the traces."""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.dates.days import to_day
from trendcast.dates.month_ends import month_ends
from trendcast.dates.spans import DAYS_PER_YEAR, Span
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach, can_forecast, has_outcome, target_positions
from trendcast.forecasting.outlook import BANDS
from trendcast.numerics.arrays import Ints
from trendcast.reporting import wording
from trendcast.reporting.charts import Chart, Control, Spec, colour, date_axis, dates, dots, line, price_axis
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.through_time import known_growth
from trendcast.reporting.sections.trends import shown_windows
from trendcast.series.quoted import quoted_closes
from trendcast.trend.lines import FEWEST_POINTS, Lines

MONTHS_BACK = 24  # where it opens


def build(analysis: Analysis, summary: Summary) -> Section | None:
    if summary.lead_forecast is None:
        return None
    history, models, spans = analysis.history, analysis.models, analysis.horizons.spans
    shown, quoted, stops = shown_windows(analysis), quoted_closes(history), month_ends(history.days)
    stops = stops[stops >= FEWEST_POINTS - 1]
    windows = [_window(models.lines(span), stops) for span in shown]
    horizons = [
        _horizon(models, span, stops, to_day(row.target)) for span, row in zip(spans, summary.forecasts, strict=True)
    ]
    window = Control("replay-window", "Line fitted to", [span.in_words for span in shown], (len(windows) - 1) // 2)
    ahead = Control(
        "replay-horizon",
        "Look ahead",
        [span.in_words for span in spans],
        summary.forecasts.index(summary.lead_forecast),
    )
    days, tooltip = dates(history.days), wording.tooltip("Close", summary.close)
    traces = [
        line([], [], "blue", "80% range", width=12, color=colour("blue", 0.45)),
        line([], [], "orange", "Trend", width=2),
        line(days, history.closes, "soft", "What followed", tooltip, color=colour("soft", 0.55)),
        line(days, history.closes, "ink", hover=tooltip),
        dots([], [], "ink", hover=wording.tooltip("Outcome", summary.close), size=8),
    ]
    data = {
        "stops": stops,
        "log": summary.scale == "log",
        "window": window.pick(windows),
        "horizon": ahead.pick(horizons),
        "quoted": None if quoted is None else quoted[stops],
        "adjusted": bool(history.layers),
    }
    layout = {"xaxis": date_axis(None), "yaxis": price_axis(summary.close, log=True)}
    chart = Chart("A past month’s trend and forecast, and what followed", traces, layout, [window, ahead], data=data)
    complete = ~np.isnan(windows[window.chosen]["growth"] + horizons[ahead.chosen]["low"])
    opening = max(len(stops) - 1 - MONTHS_BACK, int(complete.argmax()) if complete.any() else len(stops) - 1)
    return Section("Replay", {"replay": chart}, {"last": len(stops) - 1, "opening": opening})


def _window(lines: Lines, stops: Ints) -> Spec:
    figures = lines.figures(stops)
    return {
        "start": lines.start_days[stops],
        "intercept": figures.intercept,
        "slope": figures.slope,
        "growth": known_growth(lines, stops),
    }


def _horizon(models: Catalogue, horizon: Span, stops: Ints, live_target: int) -> Spec:
    """The 80% range as log returns, the day that it is for, and the position of its outcome or -1."""
    history, allowed = models.history, can_forecast(models.history, stops, horizon)
    targets, years = target_positions(history, stops, horizon), Reach.of_horizon(history, stops, horizon).years
    come = has_outcome(history, stops, targets, horizon)
    days = np.where(come, history.days.take(targets, mode="clip"), history.days[stops] + years * DAYS_PER_YEAR).round()
    days[-1] = live_target
    edges = np.full((2, len(stops)), np.nan, np.float32)
    edges[:, allowed] = models.chosen.predict(Reach.of_horizon(history, stops[allowed], horizon)).quantiles()[
        list(BANDS[80])
    ]
    return {
        "label": horizon.in_words,
        "day": days.astype(np.int32),
        "outcome": np.where(come, targets, -1),
        "low": edges[0],
        "high": edges[1],
    }
