"""How far a horizon reaches from each origin, judged only by the data up to that origin."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from trendcast.dates import trading_days
from trendcast.dates.months import days_into_month, first_day, month_of
from trendcast.dates.spans import DAYS_PER_YEAR, Selection, Span, Spelled, select
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.options.choices import DEFAULT_HORIZONS
from trendcast.series.history import History

FEWEST_RETURNS = 12
LONGEST_YEARS = 30.5
DAYS_PER_MONTH = DAYS_PER_YEAR / 12
HABIT_MONTHS = 24  # without a weekend date, which chance would hardly allow
MONTHLY_SPACING = 29.5  # days, at the least
LATE_SHARE, LATE_DAYS = 0.1, 14  # an outcome may be late by this share of its horizon, or by so many days
LATE_DAYS_COUNTED = 60  # a count of observations just pauses while a market is shut
_UNEVEN_MONTHS = 0.1  # of a step: 92 days on quarterly data is one step, not two


@dataclass(frozen=True)
class Reach:
    """Forecasts to be made: from these observations, so many observations and years ahead."""

    origins: Ints
    steps: Floats
    years: Floats

    @classmethod
    def of_steps(cls, history: History, origins: Ints, steps: Floats) -> Reach:
        return cls(origins, steps, steps * history.spacing_days[origins] / DAYS_PER_YEAR)

    @classmethod
    def of_horizon(cls, history: History, origins: Ints, horizon: Span) -> Reach:
        steps = np.ceil(_steps(history, origins, horizon) - _UNEVEN_MONTHS)
        return cls.of_steps(history, origins, steps.clip(1))


def can_forecast(history: History, origins: Ints, horizon: Span) -> Flags:
    steps = _steps(history, origins, horizon)
    years = steps * history.spacing_days[origins] / DAYS_PER_YEAR
    known = (history.clock[origins]) / DAYS_PER_YEAR
    return np.asarray((origins >= FEWEST_RETURNS) & (steps >= 0.5) & (known >= _years_needed(years)))


def choose_horizons(history: History, asked: Spelled | None) -> Selection:
    last = np.array([len(history) - 1])

    def obstacle(horizon: Span) -> str | None:
        if len(history) <= FEWEST_RETURNS:
            return f"needs at least {FEWEST_RETURNS + 1} prices, and there are {len(history)}"
        steps, spacing = _steps(history, last, horizon), history.spacing_days[-1]
        years = steps * spacing / DAYS_PER_YEAR
        if years[0] > LONGEST_YEARS:
            return f"is beyond the limit of {LONGEST_YEARS:.0f} years"
        if steps[0] < 0.5:
            return f"is shorter than the {spacing:.0f} days between prices"
        if history.clock[-1] / DAYS_PER_YEAR < (needed := _years_needed(years)[0]):
            return f"needs {12 * needed:.0f} months of history"
        return None

    return select(asked, DEFAULT_HORIZONS, "horizon", obstacle)


def target_positions(history: History, origins: Ints, horizon: Span) -> Ints:
    """Where each origin's target is: at `len(history)` or beyond if it has not come yet."""
    if horizon.is_calendar:
        return history.timeline.count_through(_due(history, origins, horizon) - 1)
    return origins + horizon.size


def has_outcome(history: History, origins: Ints, targets: Ints, horizon: Span) -> Flags:
    """Whether each target has come, and no hole in the data has put it off for too long to count."""
    come = targets < len(history)
    if not history.gaps.any():
        return come
    targets, holes = targets.clip(max=len(history) - 1), history.gaps.cumsum()
    expected = _steps(history, origins, horizon) * history.spacing_days[origins]
    late = history.days[targets] - history.days[origins] - expected
    allowed = np.maximum(LATE_SHARE * expected, LATE_DAYS if horizon.is_calendar else LATE_DAYS_COUNTED)
    return np.asarray(come & ((late <= allowed) | (holes[targets] == holes[origins])))


def expected_targets(history: History, horizons: list[Span]) -> tuple[Ints, Flags]:
    """Each horizon's target from the last close, and whether the exchange's calendar vouches for it."""
    last = np.array([len(history) - 1])
    years = int(max(Reach.of_horizon(history, last, horizon).years[0] for horizon in horizons) * 1.1) + 2
    if history.is_daily:
        coming, known_until = trading_days.days_after(history.days, history.source.exchange, years)
    else:
        coming, known_until = _coming_periods(history, years), 0
    targets = [
        coming[np.searchsorted(coming, _due(history, last, horizon)[0])]
        if horizon.is_calendar
        else coming[min(horizon.size, len(coming)) - 1]
        for horizon in horizons
    ]
    return np.array(targets), np.array(targets) <= known_until


def _steps(history: History, origins: Ints, horizon: Span) -> Floats:
    if not horizon.is_calendar:
        return np.full(len(origins), float(horizon.size))
    days, spacing = history.days[origins], history.spacing_days[origins]
    steps = (horizon.shift(days, 1) - days) / spacing
    if horizon.unit in "my" and (by_month := spacing >= MONTHLY_SPACING).any():
        months = horizon.size * (12 if horizon.unit == "y" else 1)
        steps[by_month] = months / np.round(spacing[by_month] / DAYS_PER_MONTH)
    return steps


def _due(history: History, origins: Ints, horizon: Span) -> Ints:
    """The earliest date that a target can have. On monthly prices that is any day of the month in question."""
    due = horizon.shift(history.days[origins], 1)
    if horizon.unit in "my" and (by_month := history.spacing_days[origins] >= MONTHLY_SPACING).any():
        due[by_month] = first_day(month_of(due[by_month]))
    return due


def _years_needed(years_ahead: Floats) -> Floats:
    """As much history as the horizon, from a quarter of a year up to three years."""
    return np.asarray(years_ahead.clip(0.25, 3) - 0.01)


def _coming_periods(history: History, years: int) -> Ints:
    """The dates that weekly, monthly or rarer data will go on to have."""
    spacing = float(history.spacing_days[-1])
    ahead = np.arange(1, years * DAYS_PER_YEAR / spacing + 2).astype(np.int64)
    if spacing < MONTHLY_SPACING:
        return np.asarray(history.days[-1] + ahead * round(spacing))
    months = month_of(history.days[-1:]) + ahead * round(spacing / DAYS_PER_MONTH)
    return _usual_day(history, months)


def _usual_day(history: History, months: Ints) -> Ints:
    """The day in each month on which the series, going by its habits, will be dated."""
    weekdays_only = np.is_busday(history.days[-HABIT_MONTHS:].astype("datetime64[D]")).all()
    into_month = days_into_month(history.days[-1:])
    same_day = first_day(months) + np.where(weekdays_only & (into_month < 4), 0, into_month)
    usual = np.where(into_month >= 25, first_day(months + 1) - 1, same_day)
    weekday = np.busday_offset(usual.astype("datetime64[D]"), 0, roll="modifiedfollowing")
    return np.where(weekdays_only, np.asarray(weekday, np.int64), usual)
