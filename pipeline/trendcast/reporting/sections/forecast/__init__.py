"""The fan, and the table of ranges."""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Forecast, Summary
from trendcast.dates.days import to_day
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import BANDS, MEDIAN
from trendcast.numerics.arrays import Floats, Ints
from trendcast.reporting import wording
from trendcast.reporting.charts import DATE, Chart, Control, Spec, colour, date_axis, dates, dots, fan, line, price_axis
from trendcast.reporting.sections import Section
from trendcast.series.history import History

POINTS = 16  # on the way to each horizon, closest at the start, where the fan bends most
FEWEST_CLOSES = 7
EVENTS = {"p_loss": "Chance of a loss", "p_fall10": "Chance of a 10% fall", "p_fall20": "Chance of a 20% fall"}
LOG_BEYOND = 10  # times, from the fan's bottom to its top


def build(analysis: Analysis, summary: Summary) -> Section:
    if summary.lead_forecast is None:
        return Section("Forecast")
    history, forecasts = analysis.history, summary.forecasts
    labels = [wording.span(row.horizon) for row in forecasts]
    ahead = Control("fan-horizon", "Look ahead", labels, forecasts.index(summary.lead_forecast))
    days, prices = _path(analysis, forecasts)
    views = [
        _view(history, days, prices, [each for each in forecasts if each.target <= row.target], row)
        for row in forecasts
    ]
    layout = {key: ahead.pick(layout[key] for _, layout in views) for key in views[0][1]}
    chart = Chart("Recent closes and the forecast’s ranges", ahead.pick(traces for traces, _ in views), layout, [ahead])
    figures = {
        "events": events_of(summary),
        "days_apart": 0 if history.is_daily else round(history.spacing_days[-1]),
    }
    return Section("Forecast", {"forecast": chart}, figures)


def events_of(summary: Summary) -> dict[str, str]:
    """Those whose chance the model gives. Nobody loses by the fall of a level."""
    told = (EVENTS if summary.investment else {"p_loss": "Chance that it ends lower"}).items()
    return {event: label for event, label in told if any(getattr(row, event) >= 0 for row in summary.forecasts)}


def _path(analysis: Analysis, forecasts: list[Forecast]) -> tuple[Ints, Floats]:
    """The model's own quantiles, from the last close to the furthest horizon."""
    history, last = analysis.history, np.array([len(analysis.history) - 1])
    ends = np.concatenate([Reach.of_horizon(history, last, horizon).steps for horizon in analysis.horizons.spans])
    targets = np.array([to_day(row.target) for row in forecasts])
    steps = np.setdiff1d(np.ceil(np.outer(ends, np.linspace(0, 1, POINTS)[1:-1] ** 2)), ends)
    between = np.interp(steps, [0, *np.sort(ends)], [history.days[-1], *np.sort(targets)]).round().astype(np.int64)
    returns = analysis.models.chosen.predict(Reach.of_steps(history, last.repeat(len(steps)), steps)).quantiles()
    stated = np.array([list(row.quantiles.values()) for row in forecasts]).T
    prices = np.hstack([stated, history.closes[-1] * np.exp(np.insert(returns, 0, 0, axis=1))])
    days, kept = np.unique(np.concatenate([targets, history.days[-1:], between]), return_index=True)
    given = ~np.isnan(prices[MEDIAN, kept])  # a user's model may pass
    return days[given], prices[:, kept[given]]


def _view(
    history: History, days: Ints, prices: Floats, marked: list[Forecast], row: Forecast
) -> tuple[list[Spec], Spec]:
    end, close = to_day(row.target), history.closes[-1]
    first = max(min(history.days.searchsorted(3 * history.days[-1] - 2 * end), len(history) - FEWEST_CLOSES), 0)
    days, prices = days[days <= end], prices[:, days <= end]
    tips = [f"Middle {middle}<br>80% range {low} to {high}" for low, middle, high in map(_in_words, marked)]
    medians = np.array([each.quantiles["q50"] for each in marked])
    traces = [
        *fan(dates(days), prices),
        dots(dates([to_day(each.target) for each in marked]), medians, "blue", hover=DATE + "<br>%{text}")
        | {"text": tips},
        line(dates(history.days[first:]), history.closes[first:], "ink", hover=wording.tooltip("Close", close)),
    ]
    log = bool(prices[-1, -1] > LOG_BEYOND * prices[0, -1])
    shown = np.append(history.closes[first:], prices)
    low, high = BANDS[80]
    heights = (np.log10 if log else np.positive)([*prices[[low, MEDIAN, high], -1], shown.min(), shown.max()])
    crowded = heights[2] - heights[0] <= 0.2 * (heights[4] - heights[3])
    anchors = ["top", "", "bottom"] if crowded else ["middle"] * 3
    beside = {
        "xref": "paper",
        "x": 1,
        "xanchor": "left",
        "xshift": 3,
        "showarrow": False,
        "font": {"color": colour("blue")},
    }
    return traces, {
        "xaxis": date_axis(dates([history.days[first], end])),
        "yaxis": price_axis(close, log),
        "annotations": [
            beside | {"y": height, "text": text, "yanchor": anchor}
            for height, text, anchor in zip(heights[:3], _in_words(row), anchors, strict=True)
            if anchor and days[-1] == end
        ],
        "margin": {"l": 36, "r": 12 + 8 * max(map(len, _in_words(row))), "t": 10, "b": 28},
    }


def _in_words(row: Forecast) -> list[str]:
    low, middle, high = (row.quantiles[name] for name in ("q10", "q50", "q90"))
    return [wording.about(value, low, high) for value in (low, middle, high)]
