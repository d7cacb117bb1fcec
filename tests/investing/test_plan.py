import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trendcast
from made_up import walk
from trendcast.forecasting.outlook import LEVELS, QUANTILES

CLOSES = walk(5000)
ENDS = CLOSES.groupby(CLOSES.index.to_period("M")).tail(1)


def by_loop(prices, amount, monthly, fee):
    for growth in prices[1:] / prices[:-1]:
        amount = np.maximum(amount + monthly, 0) * growth * (1 - fee / 100) ** (1 / 12)
    return amount


@given(st.integers(1, 9999), st.integers(-200, 200), st.integers(1, 15), st.sampled_from([0, 0.2, 3]))
def test_history_agrees_with_a_loop(amount, monthly, years, fee):
    flow = {"monthly": max(monthly, 0), "withdraw": max(-monthly, 0)}
    table = trendcast.plan(CLOSES, history=True, amount=amount, years=years, fee=fee, **flow)
    runs = np.lib.stride_tricks.sliding_window_view(ENDS.to_numpy(), 12 * years + 1).T
    expected = by_loop(runs, amount, monthly, fee)
    np.testing.assert_allclose(table.final, expected, rtol=1e-6, atol=1e-6)
    assert table.ran_out.tolist() == (expected == 0).tolist()
    assert (table.start.iloc[0], table.end.iloc[-1]) == (ENDS.index[0], ENDS.index[-1])
    assert (table.paid_in == amount + 12 * years * max(monthly, 0)).all()


def test_no_past_plan_spans_a_missing_month_or_outlasts_the_history(caplog):
    table = trendcast.plan(CLOSES.drop(CLOSES["2015-03":"2015-04"].index), history=True, monthly=1, years=5)
    assert len(table) == len(ENDS) - 60 - 62
    assert trendcast.plan(CLOSES, history=True, monthly=1, years=30).empty
    assert "each of 361 months" in caplog.text


@pytest.mark.parametrize("freq", ["B", "ME"])
def test_a_lump_sum_is_the_forecast(freq):
    closes = walk(1200, freq=freq)
    plan = trendcast.plan(closes, amount=closes.iloc[-1], years=30, goal=closes.iloc[-1]).iloc[[0, 9, 29]]
    forecast = trendcast.forecast(closes, "1y,10y,30y")
    np.testing.assert_allclose(plan[QUANTILES], forecast[QUANTILES], rtol=0.012)
    np.testing.assert_allclose([plan.p_below_paid, 1 - plan.p_goal], [forecast.p_loss] * 2, atol=0.003)


def test_saving_agrees_with_an_independent_simulation():
    """Against normal steps with the forecast's middle and spread. They lack its skew, so the tails are left out."""
    row = trendcast.forecast(CLOSES, "10y").iloc[0]
    middle, spread = np.log(row.q50 / row.close), np.log(row.q90 / row.q10) / 2.563
    steps = np.random.default_rng(1).normal(middle / 120, spread / 120**0.5, (121, 20_000))
    expected = np.quantile(by_loop(np.exp(steps.cumsum(axis=0)), 0, 100, 1), LEVELS[2:-2])
    got = trendcast.plan(CLOSES, monthly=100, years=10, fee=1).iloc[-1]
    np.testing.assert_allclose(got[QUANTILES[2:-2]], expected, rtol=0.03)


def test_a_longer_plan_starts_with_the_shorter_and_money_that_ran_out_stays_out():
    short, long = (trendcast.plan(CLOSES, amount=1000, withdraw=6, years=years) for years in (10, 60))
    pd.testing.assert_frame_equal(short, long[:10])
    assert long.p_ran_out.is_monotonic_increasing
    assert long.p_ran_out[0] == 0 < long.p_ran_out[59] < 1


@pytest.mark.parametrize(
    ("closes", "options", "cause"),
    [
        (CLOSES, {}, "needs money"),
        (CLOSES, {"withdraw": 5}, "needs `amount`"),
        (CLOSES, {"amount": 9, "monthly": 1, "withdraw": 5}, "not both"),
        (CLOSES, {"monthly": -5}, "sum of money"),
        (CLOSES, {"monthly": 5, "years": 61}, "from 1 to 60"),
        (CLOSES, {"monthly": 5, "kind": "volatility"}, "not an investment"),
        (walk(300), {"monthly": 5}, "too short"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused(closes, options, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.plan(closes, **options)
