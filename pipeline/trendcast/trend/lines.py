"""The mission's step: scale, descend, unscale, for the window that ends at every observation."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR, Selection, Span, Spelled, select
from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.descent import descend
from trendcast.numerics.even_windows import EvenWindows
from trendcast.numerics.moments import Moments, window_moments
from trendcast.numerics.scaling import scale_min_max, scale_standard
from trendcast.numerics.windows import ExpandingWindows, UnevenWindows, Windows
from trendcast.series.history import History
from trendcast.settings import DEFAULT_WINDOWS, Scale, Scaling

FEWEST_POINTS = 3  # two fix a line; the third gives it a scatter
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
        np.divide(variance - error, variance + LEAST_VARIANCE, out=r2)
        np.sqrt(error * (count / np.maximum(count - 2, 1)), out=sigma)  # no line on fewer points is reported
        return figures


def fit_lines(
    history: History, window: Span, scale: Scale = "log", scaling: Scaling = "standard", *, only_full: bool = False
) -> Lines:
    """A line for every observation. With `only_full`, the first ones may be left out if their windows are not full."""
    windows, full = _windows(history.days, window, only_full)
    y = history.log_closes if scale == "log" else history.closes
    moments = window_moments(history.timeline, y, windows)
    days_spanned = windows.at_last(history.timeline.t) - windows.at_first(history.timeline.t)

    if scaling == "standard":
        loss, scaler = scale_standard(moments)
    else:
        low, high = windows.extreme(np.minimum, y), windows.extreme(np.maximum, y)
        loss, scaler = scale_min_max(moments, -days_spanned[None], np.zeros((1, 1)), low, high)
    level, slope_per_day = scaler.unscale(descend(loss))
    del loss, scaler  # their memory serves what follows

    return Lines(
        window=window,
        scale=scale,
        start_days=windows.at_first(history.days),
        full=full,
        days_spanned=days_spanned,
        level=level,
        slope_per_day=slope_per_day[0],
        mean_squared_error=moments.mean_squared_error(slope_per_day),
        moments=moments,
    )


def choose_windows(history: History, asked: Spelled | None) -> Selection:
    if len(history) < FEWEST_POINTS:
        raise TrendcastError(f"A trend needs {FEWEST_POINTS} prices, and {history.source.name} has {len(history)}.")
    obstacle = _default_obstacle if asked is None else window_obstacle
    return select(asked, DEFAULT_WINDOWS, "window", lambda window: obstacle(history, window))


def window_obstacle(history: History, window: Span) -> str | None:
    """Why the window that ends at the last close cannot be fitted, if it cannot."""
    points = len(history) if window.unit == "all" else window.size
    too_long = points > len(history)
    if window.is_calendar:
        (before,) = window.shift(history.days[-1:], -1)
        points, too_long = int((history.days > before).sum()), before < history.days[0]
    if too_long:
        return f"is longer than the history ({len(history):,} prices, {history.date_at(0)} to {history.date_at(-1)})"
    return f"holds fewer than the {FEWEST_POINTS} prices that a trend needs" if points < FEWEST_POINTS else None


def _default_obstacle(history: History, window: Span) -> str | None:
    """After a hole in the data, a year's window may hold only its last few days."""
    if (obstacle := window_obstacle(history, window)) or not window.is_calendar:
        return obstacle
    (before,), last = window.shift(history.days[-1:], -1), history.days[-1]
    covered = last - history.days[np.searchsorted(history.days, before, side="right")]
    return "has prices for too little of its span" if covered < (last - before) / 3 else None


def _windows(days: Ints, window: Span, only_full: bool) -> tuple[Windows, Flags]:
    if only_full and not window.unit:
        return EvenWindows(window.size, len(days)), np.ones(len(days) + 1 - window.size, bool)
    latest_first = np.arange(len(days)) - (FEWEST_POINTS - 1)
    if window.unit == "all":
        return ExpandingWindows(len(days)), latest_first >= 0
    if window.is_calendar:
        before = window.shift(days, -1)
        first = np.searchsorted(days, before, side="right")
        full = (before >= days[0]) & (first <= latest_first)
    else:
        first = np.arange(len(days)) - (window.size - 1)
        full = first >= 0
    return UnevenWindows(np.minimum(first, latest_first).clip(0)), full
