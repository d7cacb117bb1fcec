import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import trendcast
from made_up import uneven_prices, walk

OFFSETS = {"2w": pd.DateOffset(weeks=2), "1m": pd.DateOffset(months=1), "1y": pd.DateOffset(years=1)}


def members(closes, window, date):
    known = closes[:date]
    if window in OFFSETS:
        return known[known.index > date - OFFSETS[window]]
    return known if window == "all" else known.iloc[-window:]


def assert_least_squares(row, prices, scale):
    years = np.asarray((prices.index - prices.index[0]).days) / 365.25
    y, unit = (np.log(prices), 1) if scale == "log" else (prices, prices.mean())
    fit = sm.OLS(y.to_numpy(), sm.add_constant(years)).fit()
    assert row.start == prices.index[0]
    assert (row.intercept, row.slope, row.sigma) == pytest.approx((*fit.params, fit.scale**0.5), abs=1e-8 * unit)
    assert row.r2 == pytest.approx(fit.rsquared, abs=1e-7)
    assert row.fitted == pytest.approx(np.exp(fit.fittedvalues[-1]) if scale == "log" else fit.fittedvalues[-1])


@given(
    uneven_prices(),
    st.sampled_from([3, 5, 17, 30, "all"]),
    st.sampled_from(["log", "linear"]),
    st.sampled_from(["standard", "min-max"]),
)
def test_every_line_is_the_least_squares_line(closes, window, scale, scaling):
    table = trendcast.trends(closes, window, scale=scale, scaling=scaling)
    assert len(table) == len(closes) + 1 - (3 if window == "all" else window)
    for row in table.iloc[::-7].itertuples():
        assert_least_squares(row, members(closes, window, row.date), scale)


@given(uneven_prices(min_rows=60), st.sampled_from(["2w", "1m"]))
def test_calendar_windows_hold_the_dates_after_date_less_span(closes, window):
    closes = pd.concat([closes, closes.iloc[:3].set_axis(pd.date_range(closes.index[-1], periods=4)[1:])])
    table = trendcast.trends(closes, window, trust_prices=True)
    full = [day for day in closes.index if day - OFFSETS[window] >= closes.index[0]]
    assert table.date.tolist() == [day for day in full if len(members(closes, window, day)) >= 3]
    for row in table.iloc[::-5].itertuples():
        assert_least_squares(row, members(closes, window, row.date), "log")


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
@pytest.mark.parametrize("scale", ["log", "linear"])
def test_no_digits_are_lost_in_a_century_that_falls_a_millionfold(scale, scaling):
    closes = walk(26_000, growth=-0.14, first=1e6)
    table = trendcast.trends(closes, [5, "1y", "all"], scale=scale, scaling=scaling)
    for row in table.iloc[::-2503].itertuples():
        assert_least_squares(row, members(closes, row.window, row.date), scale)


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
def test_flat_prices_have_no_slope_even_after_a_jump(scaling):
    closes = pd.Series([5.1] * 13 + [77.7] * 30, pd.bdate_range("2020-01-01", periods=43))
    flat = trendcast.trends(closes, 10, scaling=scaling, trust_prices=True).query("start >= @closes.index[13]")
    assert (flat[["slope", "sigma", "r2"]] == 0).all(axis=None)


def test_steady_growth_has_no_scatter():
    dates = pd.bdate_range("1950-01-01", periods=15_000)
    table = trendcast.trends(pd.Series(np.exp(0.07 * (dates - dates[0]).days / 365.25), dates), [5, "all"])
    np.testing.assert_allclose(table.slope, 0.07, atol=1e-10)
    assert table.sigma.max() < 1e-8


@given(uneven_prices(), st.integers(-9000, 9000), st.floats(1e-3, 1e3))
def test_shifting_time_and_rescaling_prices_moves_only_the_intercept(closes, days, factor):
    before = trendcast.trends(closes, 10)
    after = trendcast.trends((closes * factor).shift(days, freq="D"), 10)
    np.testing.assert_allclose(after[["slope", "sigma"]], before[["slope", "sigma"]], atol=1e-9)
    np.testing.assert_allclose(after.intercept - before.intercept, np.log(factor), atol=1e-9)


def test_memory_does_not_grow_with_the_window():
    closes, peaks = walk(20_000), []
    for window in (5, 5, 10_000):
        tracemalloc.start()
        trendcast.trends(closes, window)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_a_default_window_is_left_out_and_one_asked_for_is_refused():
    assert trendcast.trends(walk(300)).window.unique().tolist() == ["3m", "1y", "all"]
    with pytest.raises(trendcast.TrendcastError, match="5y window is longer than the history"):
        trendcast.trends(walk(300), "5y")
    with pytest.raises(trendcast.TrendcastError, match="fewer than the 3"):
        trendcast.trends(walk(300, freq="MS"), "2w")


def test_a_default_window_that_a_hole_has_emptied_is_left_out():
    closes = pd.concat([walk(end="2023-01-01"), walk(4)])
    assert trendcast.trends(closes).window.unique().tolist() == ["all"]


@pytest.mark.parametrize("scaling", ["standard", "min-max"])
@pytest.mark.parametrize("unit", [1e-300, 1e-160, 1e-98, 1e95, 1e160, 1e300])
def test_prices_in_any_unit_give_the_same_lines_or_name_the_scale(unit, scaling):
    closes = walk(300)
    usual, extreme = (trendcast.trends(prices, 60, scaling=scaling) for prices in (closes, closes * unit))
    np.testing.assert_allclose(extreme[["slope", "sigma", "r2"]], usual[["slope", "sigma", "r2"]], atol=1e-9)
    if not 1e-100 < unit < 1e100:
        with pytest.raises(trendcast.TrendcastError, match="The linear scale needs prices from 1e-100"):
            trendcast.trends(closes * unit, 60, scale="linear", scaling=scaling)
        return
    usual, extreme = (trendcast.trends(each, 60, scale="linear", scaling=scaling) for each in (closes, closes * unit))
    figures = ["slope", "intercept", "fitted", "sigma"]
    np.testing.assert_allclose(extreme[figures] / unit, usual[figures], atol=1e-8)
    np.testing.assert_allclose(extreme.r2, usual.r2, atol=1e-9)
