import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trendcast.numerics.even_windows import EvenWindows
from trendcast.numerics.moments import Timeline, window_moments
from trendcast.numerics.windows import ExpandingWindows, UnevenWindows


def series(rows):
    rng = np.random.default_rng(rows)
    return rng.integers(1, 9, rows).cumsum() + 20_000, 1e6 + rng.normal(size=rows).cumsum()


def assert_moments_of(windows, members, days, y):
    """`statistics` sums exactly, so this holds the moments to their last few digits."""
    moments = window_moments(Timeline(days), y, windows)
    assert len(moments.mean_y) == len(members)
    found = np.array([moments.mean_x[0], moments.mean_y, moments.var_x[0], moments.var_y, moments.cov_xy[0]]).T
    for rows, row in zip(members, found, strict=True):
        t, values = (days[rows] - days[rows][-1]).tolist(), (y[rows] - y[rows][-1]).tolist()
        cov = statistics.covariance(t, values) * (1 - 1 / len(t)) if len(t) > 1 else 0
        expected = [np.mean(t), statistics.fmean(y[rows]), np.var(t), np.var(values), cov]
        assert row == pytest.approx(expected, rel=1e-12, abs=1e-12)
    assert windows.extreme(np.minimum, y).tolist() == [y[rows].min() for rows in members]
    assert windows.at_first(days).tolist() == [days[rows][0] for rows in members]


@pytest.mark.parametrize("windows", [1, 2, 37, 130])
def test_even_windows_of_every_short_length_and_some_long_ones(windows):
    for length in [*range(3, 65), 128, 252, 420]:
        rows = length + windows - 1
        members = [slice(first, first + length) for first in range(windows)]
        assert_moments_of(EvenWindows(length, rows), members, *series(rows))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=80))
def test_uneven_windows_of_any_lengths(steps):
    first = [0]
    for last, step in enumerate(steps, start=1):
        first.append(min(first[-1] + step // 2 * (step - 1), last))
    members = [slice(start, last + 1) for last, start in enumerate(first)]
    assert_moments_of(UnevenWindows(np.array(first)), members, *series(len(first)))


def test_expanding_windows():
    assert_moments_of(ExpandingWindows(90), [slice(0, end) for end in range(1, 91)], *series(90))


@given(st.integers(3, 70), st.integers(0, 199))
def test_a_wild_value_costs_the_windows_without_it_no_digit(length, position):
    days, y = series(200)
    wild = np.where(np.arange(200) == position, 1e30, y)
    calm, shaken = (window_moments(Timeline(days), values, EvenWindows(length, 200)) for values in (y, wild))
    first = np.arange(201 - length)
    without = (position < first) | (position >= first + length)
    for moment in ("mean_y", "var_y", "cov_xy"):
        np.testing.assert_array_equal(getattr(shaken, moment)[..., without], getattr(calm, moment)[..., without])
