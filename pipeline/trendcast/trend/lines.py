"""The mission's step: scale, descend, unscale, for the window that ends at every observation."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR, Selection, Span, Spelled, select
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.descent import descend
from trendcast.numerics.extremes import extremes
from trendcast.numerics.moments import Moments, window_moments
from trendcast.numerics.scaling import scale_min_max, scale_standard
from trendcast.numerics.windows import UnevenWindows
from trendcast.options.choices import DEFAULT_WINDOWS, Scale, Scaling
from trendcast.series.history import History

FEWEST_POINTS = 3  # two fix a line; the third gives it a scatter
LEAST_COVER = 1 / 3  # of a default window's span: after a hole, a year may hold only its last few days
LINEAR_RANGE = 1e-100, 1e100  # of prices whose squares, and sums of those, keep every digit
LEAST_VARIANCE = np.finfo(float).tiny  # keeps flat prices from dividing by 0


class Figures(NamedTuple):
    """Of `y = intercept + slope * years since the window's first date`."""

    slope: Floats
    intercept: Floats
    fitted: Floats  # the line at the window's last date, in price points
    r2: Floats  # 0 for flat prices, where there is nothing to explain
    sigma: Floats


@dataclass(frozen=True)
class Lines:
    """A window's lines, by last observation. Until it is `full`, its line is fitted to all the history so far."""

    window: Span
    scale: Scale
    start_days: Ints
    full: Flags
    days_spanned: Floats  # from the window's first date to its last
    level: Floats  # the line at the window's last date, in the units of `y`
    slope_per_day: Floats
    mean_squared_error: Floats
    moments: Moments  # with time in days since the window's last date

    @cached_property
    def slope_per_year(self) -> Floats:
        return self.slope_per_day * DAYS_PER_YEAR

    def growth(self, slopes: Floats, at: Ints | int) -> Floats:
        """Slopes as a fraction a year: compounded, or on the linear scale over the window's mean price."""
        return np.expm1(slopes.clip(max=50)) if self.scale == "log" else slopes / self.moments.mean_y[at]

    def figures(self, at: Ints | Flags | slice, out: Floats | None = None) -> Figures:
        """Of the chosen lines. `out` has a row for each figure."""
        level, error = self.level[at], self.mean_squared_error[at]
        count, variance = self.moments.count[at], self.moments.var_y[at]
        figures = Figures(*(np.empty((len(Figures._fields), len(level))) if out is None else out))
        slope, intercept, fitted, r2, sigma = figures
        np.multiply(self.slope_per_day[at], DAYS_PER_YEAR, out=slope)
        np.subtract(level, self.slope_per_day[at] * self.days_spanned[at], out=intercept)
        (np.exp if self.scale == "log" else np.positive)(level, out=fitted)
        np.divide(np.subtract(variance, error, out=r2), variance + LEAST_VARIANCE, out=r2)
        with np.errstate(divide="ignore", invalid="ignore"):  # two points have no scatter
            np.divide(np.multiply(error, count, out=sigma), count - 2, out=sigma)
        np.sqrt(sigma, out=sigma)
        return figures


def fit_lines(history: History, window: Span, scale: Scale = "log", scaling: Scaling = "standard") -> Lines:
    """A line for every observation."""
    windows, full = _windows(history, window)
    y = history.log_closes if scale == "log" else _squarable_closes(history)
    moments = window_moments(history.timeline, y, windows)

    if scaling == "standard":
        loss, scaler = scale_standard(moments)
    else:
        first_day = history.timeline.t.take(windows.first) - history.timeline.t
        low, high = (extremes(pick, y, windows.first, np.arange(len(y))) for pick in (np.minimum, np.maximum))
        loss, scaler = scale_min_max(moments, first_day[None], np.zeros((1, 1)), low, high)
    theta = descend(loss)
    del loss  # memory that is used again is quicker than fresh
    level, slope_per_day = scaler.unscale(theta)
    del scaler, theta

    error, start_days = moments.mean_squared_error(slope_per_day), history.days.take(windows.first)
    return Lines(
        window=window,
        scale=scale,
        start_days=start_days,
        full=full,
        days_spanned=(history.days - start_days).astype(np.float64),
        level=level,
        slope_per_day=slope_per_day[0],
        mean_squared_error=error,
        moments=moments,
    )


def choose_windows(history: History, asked: Spelled | None) -> Selection:
    if len(history) < FEWEST_POINTS:
        raise TrendcastError(f"A trend needs {FEWEST_POINTS} prices, and {history.source.name} has {len(history)}.")
    least_cover = LEAST_COVER if asked is None else 0
    return select(asked, DEFAULT_WINDOWS, "window", lambda window: window_obstacle(history, window, least_cover))


def window_obstacle(history: History, window: Span, least_cover: float = 0) -> str | None:
    """Why the window that ends at the last close cannot be fitted, if it cannot."""
    days = history.days
    first, cover = (0 if window.unit == "all" else len(days) - window.size), 1.0
    if window.is_calendar:
        (before,) = window.shift(days[-1:], -1)
        first = int(days.searchsorted(before, side="right")) or -1
        cover = (days[-1] - days[first]) / (days[-1] - before)
    if first < 0:
        return f"is longer than the history ({len(history):,} prices, {history.date_at(0)} to {history.date_at(-1)})"
    if len(days) - first < FEWEST_POINTS:
        return f"holds fewer than the {FEWEST_POINTS} prices that a trend needs"
    return "has prices for too little of its span" if cover < least_cover else None


def _squarable_closes(history: History) -> Floats:
    lowest, highest = LINEAR_RANGE
    for row in np.flatnonzero((history.closes < lowest) | (history.closes > highest))[:1]:
        raise TrendcastError(
            f"The linear scale needs prices from {lowest:g} to {highest:g}, and {history.source.name} has "
            f"{history.closes[row]:.3g} on {history.date_at(row)}. Use `scale='log'`, or prices in another unit."
        )
    return history.closes


def _windows(history: History, window: Span) -> tuple[UnevenWindows, Flags]:
    latest_first = np.arange(1 - FEWEST_POINTS, len(history) + 1 - FEWEST_POINTS)
    if window.is_calendar:
        first = history.timeline.count_through(window.shift(history.days, -1))
        full = (first > 0) & (first <= latest_first)
    elif window.unit == "all":
        first, full = np.zeros(len(history), np.int64), latest_first >= 0
    else:
        first = latest_first - (window.size - FEWEST_POINTS)
        full = first >= 0
    first = np.minimum(first, latest_first)
    first[first < 0] = 0
    return UnevenWindows(first), full
