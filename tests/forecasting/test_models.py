import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import trendcast
from made_up import stormy_returns, uneven_prices, walk
from trendcast.forecasting.outlook import LEVELS, QUANTILES, chance_of_touching

MODELS = ["anchored", "trend-line", "drift", "no-change"]
FIGURES = [*QUANTILES, "p_loss", "p_fall10", "p_fall20"]


@given(uneven_prices(min_rows=160), st.sampled_from(MODELS), st.integers(110, 150))
def test_later_prices_and_dates_never_change_an_earlier_forecast(closes, model, cut):
    changed = pd.concat([closes.iloc[:cut], (closes.iloc[cut:][::2] * 3).shift(17, freq="D")])
    tables = [trendcast.backtest(each, [3, "1m"], model=model, windows=20) for each in (closes, changed)]
    both = tables[0].merge(tables[1], on=["origin", "horizon"]).query("origin < @closes.index[@cut]")
    assert len(both)
    for name in FIGURES:
        np.testing.assert_allclose(both[f"{name}_x"], both[f"{name}_y"], rtol=1e-10)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("freq", ["B", "W-FRI", "ME"])
def test_a_live_forecast_is_the_backtests_row_for_that_day(model, freq):
    closes = walk(900, freq=freq)
    rows = trendcast.backtest(closes, [5, "3m", "1y"], model=model)
    live = trendcast.forecast(closes, [5, "3m", "1y"], model=model, as_of=closes.index[500])
    np.testing.assert_allclose(live[FIGURES], rows[rows.origin == closes.index[500]][FIGURES], rtol=1e-10)


@pytest.mark.parametrize("scale", ["log", "linear"])
@pytest.mark.parametrize("window", [4, 60, 500])
def test_trend_line_is_the_textbook_prediction_interval(window, scale):
    closes = walk(freq="D")
    y = np.log(closes) if scale == "log" else closes
    fit = sm.OLS(y.to_numpy()[-window:], sm.add_constant(np.arange(window))).fit()
    expected = fit.get_prediction([1, window + 9]).conf_int(obs=True, alpha=0.2)[0]
    row = trendcast.forecast(closes, 10, model="trend-line", windows=["all", window], scale=scale).iloc[0]
    assert [row.q10, row.q90] == pytest.approx(np.exp(expected) if scale == "log" else expected, rel=1e-7)


def test_baselines_are_the_textbook_random_walks():
    closes = walk(freq="D")
    returns = np.diff(np.log(closes))
    drift = stats.norm(30 * returns.mean(), returns.std(ddof=1) * np.sqrt(30 * (1 + 30 / len(returns))))
    no_change = stats.norm(0, np.sqrt(30 * np.mean(returns**2)))
    for model, expected in {"drift": drift, "no-change": no_change}.items():
        row = trendcast.forecast(closes, 30, model=model).iloc[0]
        np.testing.assert_allclose(row[QUANTILES].astype(float), closes.iloc[-1] * np.exp(expected.ppf(LEVELS)))
        assert row.p_loss == pytest.approx(expected.cdf(0))


def test_chance_of_touching_matches_simulated_paths():
    paths = np.random.default_rng(0).normal(0.05 / 100, 0.2 / 10, (40_000, 100)).cumsum(axis=1)
    chance = chance_of_touching(-0.15, np.array([0.05]), np.array([0.2]), np.array([100.0]))
    assert chance[0] == pytest.approx(np.mean(paths.min(axis=1) <= -0.15), abs=0.01)


@given(uneven_prices(min_rows=130))
def test_anchored_quantiles_and_chances_agree_with_each_other(closes):
    rows = trendcast.backtest(closes, [1, 10])
    assert (np.diff(rows[QUANTILES], axis=1) > 0).all()
    for level, name in zip(LEVELS, QUANTILES, strict=True):
        assert ((rows[name] > rows.close) == (rows.p_loss < level)).all()
        assert (rows.p_fall10[rows[name] < 0.9 * rows.close] >= level).all()
    assert ((rows.p_fall20 >= 0) & (rows.p_fall20 <= rows.p_fall10) & (rows.p_fall10 <= 1)).all()


def test_anchored_blends_the_fitted_slope_with_the_stated_growth():
    closes = walk(26_090)  # a century, against the two that the stated growth counts for
    low, high = (trendcast.forecast(closes, "1y", prior_growth=growth).q50[0] for growth in (0, 10))
    assert high / low == pytest.approx(1.1 ** (2 / 3), rel=1e-3)


def test_bands_widen_after_a_crash_and_lean_to_the_downside():
    calm = walk(2000)
    crashed = calm * np.r_[np.ones(1998), 0.93, 0.87]
    before, after = (
        np.log(trendcast.forecast(each, "1m").iloc[0][QUANTILES].astype(float)) for each in (calm, crashed)
    )
    assert after.q90 - after.q10 > 1.8 * (before.q90 - before.q10)
    assert before.q50 - before["q2.5"] > before["q97.5"] - before.q50


@pytest.mark.parametrize("rule", [None, "W", "ME"])
def test_bands_hold_on_daily_weekly_and_monthly_data(rule):
    closes = trendcast.prices(sample=True)
    closes = closes.resample(rule).last() if rule else closes
    scores = trendcast.scores(trendcast.backtest(closes, ["1m", "3m", "1y"]))
    for band in (80, 95):
        promise = band / 100
        # Three standard errors, counting only the periods that do not overlap; there are 31 separate years.
        slack = 3 * np.sqrt(promise * (1 - promise) / scores.periods)
        assert ((scores[f"held{band}"] - promise).abs() < slack.clip(upper=0.1)).all()


def test_bands_hold_on_histories_of_a_few_years():
    rng, dates, held = np.random.default_rng(0), pd.bdate_range("2000", periods=900), []
    for _ in range(150):
        rows = trendcast.backtest(pd.Series(np.exp((stormy_returns(rng, 900) + 2e-4).cumsum()), dates), "1y")
        held.append(rows.actual.between(rows.q10, rows.q90).mean())
    assert 0.75 <= np.mean(held) <= 0.87


@pytest.mark.parametrize("model", MODELS)
def test_flat_prices_get_finite_forecasts(model):
    table = trendcast.forecast(walk() * 0 + 5, model=model)
    assert np.isfinite(table[[*QUANTILES, "p_loss"]]).all(axis=None)
