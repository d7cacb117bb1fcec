"""The mission's step: scale, descend, unscale, for the window that ends at every observation."""

from dataclasses import dataclass

import numpy as np

from trendcast.errors import TrendcastError
from trendcast.history import History
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.descent import descend
from trendcast.numerics.moments import Moments, window_moments
from trendcast.numerics.scaling import scale_min_max, scale_standard
from trendcast.numerics.windows import EvenWindows, UnevenWindows, Windows
from trendcast.settings import DEFAULT_WINDOWS, Scale, Scaling
from trendcast.spans import DAYS_PER_YEAR, Selection, Span, Spelled, select

FEWEST_POINTS = 3  # two fix a line; the third gives it a scatter


@dataclass(frozen=True)
class Lines:
    """`y = intercept + slope_per_year * years since the window's first date`, by last observation.

    Until a window is `full`, its line is fitted to all the history so far.
    """

    window: Span
    scale: Scale
    first: Ints
    full: Flags
    years: Floats  # from the window's first date to its last
    intercept: Floats
    slope_per_year: Floats
    mean_squared_error: Floats
    moments: Moments  # with time in days

    @property
    def level(self) -> Floats:
        """The line at the window's last date, in the units of `y`."""
        return self.intercept + self.slope_per_year * self.years

    @property
    def fitted(self) -> Floats:
        """The line at the window's last date, in price points."""
        return np.exp(self.level) if self.scale == "log" else self.level

    def growth(self, slopes: Floats, at: Ints | int) -> Floats:
        """Slopes as a fraction a year: compounded, or on the linear scale over the window's mean price."""
        return np.expm1(slopes.clip(max=50)) if self.scale == "log" else slopes / self.moments.mean_y[at]

    @property
    def sigma(self) -> Floats:
        freedom = self.moments.count - 2
        freedom[: FEWEST_POINTS - 1] = 1  # no line is reported on fewer points
        return np.sqrt(self.mean_squared_error * self.moments.count / freedom)

    @property
    def r2(self) -> Floats:
        """0 for flat prices, where there is nothing to explain."""
        variance = self.moments.var_y
        return np.abs(variance - self.mean_squared_error) / (variance + np.finfo(float).tiny)


def fit_lines(history: History, window: Span, scale: Scale = "log", scaling: Scaling = "standard") -> Lines:
    windows, full = _windows(history.days, window)
    y = history.log_closes if scale == "log" else history.closes
    moments = window_moments(history.days, y, windows)

    if scaling == "standard":
        loss, scaler = scale_standard(moments)
    else:
        low, high = windows.extreme(np.minimum, y), windows.extreme(np.maximum, y)
        loss, scaler = scale_min_max(moments, np.zeros((1, 1)), _days_spanned(history, windows)[None], low, high)
    intercept, slope_per_day = scaler.unscale(descend(loss))
    del loss, scaler  # their memory serves what follows

    return Lines(
        window=window,
        scale=scale,
        first=windows.first,
        full=full,
        years=_days_spanned(history, windows) / DAYS_PER_YEAR,
        intercept=intercept,
        slope_per_year=slope_per_day[0] * DAYS_PER_YEAR,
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


def _days_spanned(history: History, windows: Windows) -> Floats:
    return (history.days - windows.at_first(history.days)).astype(np.float64)


def _windows(days: Ints, window: Span) -> tuple[Windows, Flags]:
    if not window.is_calendar:
        windows = EvenWindows(min(window.size or len(days), len(days)), len(days))
        return windows, windows.count >= max(window.size, FEWEST_POINTS)
    before = window.shift(days, -1)
    first = np.searchsorted(days, before, side="right")
    latest_first = np.arange(len(days)) - (FEWEST_POINTS - 1)
    full = (before >= days[0]) & (first <= latest_first)
    return UnevenWindows(np.minimum(first, latest_first).clip(0)), full
