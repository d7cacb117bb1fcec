"""The arrays that the page's charts draw. Each is sent once, in binary."""

from typing import Any

import numpy as np

from trendcast.analysis.summary import Summary
from trendcast.dates.days import to_day
from trendcast.dates.months import month_of
from trendcast.dates.spans import DAYS_PER_YEAR, Span, parse_spans
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach, can_forecast, has_outcome, target_positions
from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History
from trendcast.trend.lines import Lines, window_obstacle

MAP_WINDOWS = parse_spans("3m,6m,1y,2y,3y,5y,10y,20y,30y", "window")
MAP_DATES, SLOPE_DATES = 400, 1500  # about as many as a wide screen can show


def chart_data(models: Catalogue, horizons: list[Span], summary: Summary) -> dict[str, Any]:
    history = models.history
    stops = _month_ends(history)
    slope_dates, map_dates = _evenly_in_time(history, SLOPE_DATES), _evenly_in_time(history, MAP_DATES)
    map_windows = [window for window in MAP_WINDOWS if not window_obstacle(history, window)]
    one_step = Reach.of_steps(history, stops, np.ones(len(stops)))
    lead = summary.lead_forecast
    return {
        "days": history.days.astype("<i4"),
        "closes": history.closes.astype("<f8"),
        "logTrend": models.options["scale"] == "log",
        "stops": stops.astype("<i4"),
        "slopeDates": slope_dates.astype("<i4"),
        "windows": [_window(history, models.lines(window), stops, slope_dates) for window in models.windows.spans],
        "mapDates": map_dates.astype("<i4"),
        "mapLabels": [str(window.label) for window in map_windows],
        "map": [_growth(models.lines(window), map_dates).astype("<f4") for window in map_windows],
        "firstStep": _fan(models, one_step, history.days[stops] + one_step.years * DAYS_PER_YEAR, stops > 2),
        "horizons": [
            _horizon(models, horizon, stops, to_day(forecast.target))
            for horizon, forecast in zip(horizons, summary.forecasts, strict=True)
        ],
        "leadHorizon": summary.forecasts.index(lead) if lead else None,
        "coverage": [
            {
                "label": horizon.in_words,
                "held": {str(band): held for band, held in forecast.record.held.items()},
            }
            for horizon, forecast in zip(horizons, summary.forecasts, strict=True)
            if forecast.record.judged
        ],
    }


def _month_ends(history: History) -> Ints:
    """Where the replay can stop. The last close is always the last stop."""
    months = month_of(history.days)
    ends = np.flatnonzero(np.append(months[1:] != months[:-1], True))
    return ends[ends >= 2]


def _evenly_in_time(history: History, most: int) -> Ints:
    return np.unique(np.searchsorted(history.days, np.linspace(history.days[0], history.days[-1], most)))


def _growth(lines: Lines, at: Ints) -> Floats:
    return np.where(lines.full[at], lines.growth(lines.slope_per_year[at], at), np.nan)


def _window(history: History, lines: Lines, stops: Ints, slope_dates: Ints) -> dict[str, Any]:
    figures = lines.figures(stops)
    return {
        "label": lines.window.in_words,
        "first": history.days.searchsorted(lines.start_days[stops]).astype("<i4"),
        "intercept": figures.intercept.astype("<f8"),
        "slope": figures.slope.astype("<f8"),
        "sigma": figures.sigma.astype("<f4"),
        "growth": _growth(lines, stops).astype("<f4"),
        "rolling": _growth(lines, slope_dates).astype("<f4"),
    }


def _horizon(models: Catalogue, horizon: Span, stops: Ints, live_target: int) -> dict[str, Any]:
    history = models.history
    reach, targets = Reach.of_horizon(history, stops, horizon), target_positions(history, stops, horizon)
    come = has_outcome(history, stops, targets, horizon)
    days = np.where(come, history.days.take(targets, mode="clip"), history.days[stops] + reach.years * DAYS_PER_YEAR)
    days[-1] = live_target
    fan = _fan(models, reach, days, can_forecast(history, stops, horizon))
    return fan | {"label": horizon.in_words, "target": np.where(come, targets, -1).astype("<i4")}


def _fan(models: Catalogue, reach: Reach, days: Floats, allowed: np.ndarray) -> dict[str, Any]:
    """Log returns, seven for each stop, and the day that they are for."""
    quantiles = np.where(allowed, models.chosen.predict(reach).quantiles(), np.nan)
    return {"day": days.round().astype("<i4"), "quantiles": quantiles.T.astype("<f4").ravel()}
