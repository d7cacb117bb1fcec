import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trendcast.numerics.extremes import extremes
from trendcast.numerics.moments import Timeline, window_moments
from trendcast.numerics.windows import UnevenWindows


def series(rows):
    rng = np.random.default_rng(rows)
    return rng.integers(1, 9, rows).cumsum() + 20_000, 1e6 + rng.normal(size=rows).cumsum()


def latest(length, rows):
    return (np.arange(rows) + 1 - length).clip(0)


def assert_moments_of(first, days, y):
    """`statistics` sums exactly, so this holds the moments to their last few digits."""
    windows, members = UnevenWindows(first), [slice(start, last + 1) for last, start in enumerate(first)]
    moments = window_moments(Timeline(days), y, windows)
    assert len(moments.mean_y) == len(members)
    found = np.array([moments.mean_x[0], moments.mean_y, moments.var_x[0], moments.var_y, moments.cov_xy[0]]).T
    for rows, row in zip(members, found, strict=True):
        t, values = (days[rows] - days[rows][-1]).tolist(), (y[rows] - y[rows][-1]).tolist()
        cov = statistics.covariance(t, values) * (1 - 1 / len(t)) if len(t) > 1 else 0
        expected = [np.mean(t), statistics.fmean(y[rows]), np.var(t), np.var(values), cov]
        assert row == pytest.approx(expected, rel=1e-12, abs=1e-12)
    assert extremes(np.minimum, y, windows.first, np.arange(len(y))).tolist() == [y[rows].min() for rows in members]
    assert extremes(np.maximum, y, windows.first, np.arange(len(y))).tolist() == [y[rows].max() for rows in members]


@pytest.mark.parametrize("rows", [1, 2, 37, 130])
def test_windows_of_every_short_length_and_some_long_ones(rows):
    for length in [*range(1, 27), 64, 65, 252]:
        assert_moments_of(latest(length, rows), *series(rows))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=80))
def test_uneven_windows_of_any_lengths(steps):
    first = [0]
    for last, step in enumerate(steps, start=1):
        first.append(min(first[-1] + step // 2 * (step - 1), last))
    assert_moments_of(np.array(first), *series(len(first)))


@given(st.sets(st.integers(-400, 400), min_size=1))
def test_counting_days_agrees_with_searching_them(days):
    days, asked = np.array(sorted(days)), np.arange(-500, 500)
    np.testing.assert_array_equal(Timeline(days).count_through(asked), days.searchsorted(asked, "right"))


@given(st.integers(3, 70), st.integers(0, 199))
def test_a_wild_value_costs_the_windows_without_it_no_digit(length, position):
    days, y = series(200)
    wild = np.where(np.arange(200) == position, 1e30, y)
    first = latest(length, 200)
    calm, shaken = (window_moments(Timeline(days), values, UnevenWindows(first)) for values in (y, wild))
    without = (position < first) | (position > np.arange(200))
    for moment in ("mean_y", "var_y", "cov_xy"):
        np.testing.assert_array_equal(getattr(shaken, moment)[..., without], getattr(calm, moment)[..., without])
