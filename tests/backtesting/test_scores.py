import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import brier_score_loss, mean_pinball_loss

import trendcast
from made_up import walk
from trendcast.forecasting.outlook import LEVELS, QUANTILES


def pinball(rows):
    pairs = zip(LEVELS, QUANTILES, strict=True)
    return np.mean([mean_pinball_loss(np.log(rows.actual), np.log(rows[name]), alpha=level) for level, name in pairs])


def test_scores_agree_with_scikit_learn():
    closes = walk(3000, volatility=0.3)
    rows, baseline = (trendcast.backtest(closes, 63, model=model) for model in ("anchored", "drift"))
    score = trendcast.scores(rows).iloc[0]
    assert score.pinball == pytest.approx(pinball(rows))
    assert score.skill == pytest.approx(1 - pinball(rows) / pinball(baseline))
    assert score.held80 == rows.actual.between(rows.q10, rows.q90).mean()
    assert score.median_error == pytest.approx(np.log(rows.actual / rows.q50).abs().mean())
    assert score.brier_loss == pytest.approx(brier_score_loss(rows.actual < rows.close, rows.p_loss))
    assert score.brier_fall20 == pytest.approx(brier_score_loss(rows.lowest <= 0.8 * rows.close, rows.p_fall20))
    assert score.periods == np.ceil(len(rows) / 63)
    assert score.skill_low < score.skill < score.skill_high


def test_the_command_scores_every_model_and_window_on_the_same_origins(cli):
    table = cli("backtest", "--sample", "--horizons", "1y,5y", "--windows", "1y,10y").table.fillna({"window": ""})
    year = table[table.horizon == "1y"].set_index(["model", "window"])
    assert year.index.tolist() == [
        ("anchored", ""), ("trend-line", "1y"), ("trend-line", "10y"), ("drift", ""), ("no-change", ""),
    ]  # fmt: skip
    assert year.origins.nunique() == 1
    rows = trendcast.backtest(trendcast.prices(sample=True), "1y", model="trend-line", windows="10y")
    figures = ["periods", "pinball", "skill", "skill_low", "held95", "brier_loss"]
    np.testing.assert_allclose(year[figures].loc["trend-line", "10y"], trendcast.scores(rows)[figures].iloc[0])
    assert year.skill["anchored", ""] > 0 > year.skill["trend-line", "1y"]
    assert (table[table.horizon == "5y"].note == "too few to judge").all()


def test_rows_of_several_models_and_thinned_rows_can_be_scored():
    rows = pd.concat([trendcast.backtest(walk(), 5, model=model).iloc[::50] for model in ("drift", "no-change")])
    scores = trendcast.scores(rows)
    assert scores.model.tolist() == ["drift", "no-change"]
    assert (scores.periods == scores.origins).all()


def test_a_horizon_with_no_outcome_yet_has_no_rows_and_no_verdict(cli):
    walk(300).to_csv("short.csv")
    assert cli("backtest", "--csv", "short.csv", "--horizons", "1y", "--rows").table.empty
    assert (cli("backtest", "--csv", "short.csv", "--horizons", "1y").table.note == "too few to judge").all()


def bell(past, years):
    return past.iloc[-1] * np.exp(0.2 * np.sqrt(years) * stats.norm.ppf(LEVELS))


def test_an_own_model_is_handed_only_the_past_and_cannot_harm_it():
    closes, seen = walk(), []

    def nosy(past, years):
        quantiles = bell(past, years)
        seen.append((past.index[-1], past.to_numpy().base, past.index.to_numpy().base, len(past)))
        past.iloc[:] = 1.0
        return quantiles

    rows = trendcast.backtest(closes, "3m", model=nosy, every=21)
    assert (
        [origin for origin, *_ in seen]
        == rows.origin.tolist()
        == trendcast.backtest(closes, "3m").origin[::21].tolist()
    )
    assert all(whole is None or whole.size == size for _, *wholes, size in seen for whole in wholes)
    np.testing.assert_allclose(rows.q50, closes[rows.origin])
    assert set(rows.model) == {"nosy"}


@pytest.mark.parametrize(
    "bad", [[1, 2, 3], {"q50": 5}, [1, 2, 3, np.nan, 5, 6, 7], [7, 6, 5, 4, 3, 2, 1], [-3, -2, -1, 0, 1, 2, 3]]
)
def test_an_own_model_must_give_seven_rising_prices(bad):
    with pytest.raises(trendcast.TrendcastError, match="seven prices in rising order"):
        trendcast.forecast(walk(), model=lambda past, years: bad)


def test_any_model_in_the_rows_can_be_the_baseline_and_series_stay_apart():
    frame = pd.DataFrame({"a": walk(), "b": walk(seed=1)})
    mine, theirs = (trendcast.backtest(frame, "1m", model=model) for model in (bell, "no-change"))
    least = ["series", "model", "origin", "horizon", "close", *QUANTILES, "actual"]
    scores = trendcast.scores(pd.concat([mine, theirs])[least], baseline="no-change").set_index(["model", "series"])
    expected = 1 - pinball(mine[mine.series == "b"]) / pinball(theirs[theirs.series == "b"])
    assert (scores.skill["bell", "b"], scores.skill["no-change", "a"]) == pytest.approx((expected, 0))
    assert scores.periods["bell", "a"] == trendcast.scores(mine).periods[0]
    assert trendcast.scores(mine[least]).skill.isna().all()
    with pytest.raises(trendcast.TrendcastError, match="no model 'ets'"):
        trendcast.scores(mine, baseline="ets")


def test_missing_forecasts_are_left_out_and_crossed_ones_refused():
    closes = walk()

    def shy(past, years):
        return bell(past, years) * (1 if past.index[-1].year > 2022 else np.nan)

    rows = trendcast.backtest(closes, 5, model=shy)
    known = rows.dropna(subset="q50")
    for score in (trendcast.scores(rows).iloc[0], trendcast.analyse(closes, horizons=5, model=shy).scores.iloc[0]):
        assert (score.origins, score.held80) == (len(known), known.actual.between(known.q10, known.q90).mean())
    with pytest.raises(trendcast.TrendcastError, match="quantiles that cross"):
        trendcast.scores(rows.assign(q10=rows.q90))


@pytest.mark.parametrize(("actual", "cause"), [("n/a", "not a number"), (np.nan, "nothing to score")])
def test_rows_without_outcomes_are_refused(actual, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.scores(trendcast.backtest(walk(), 5).assign(actual=actual))


def test_a_baseline_is_matched_however_its_horizon_is_spelt():
    def skill(horizon):
        ours = trendcast.backtest(walk(1500), horizon, every=21)
        theirs = trendcast.backtest(walk(1500), "1y", model="no-change", every=21)
        return trendcast.scores(pd.concat([ours, theirs]), baseline="no-change").skill.tolist()

    assert skill("12m") == skill("1y")


def test_a_forecast_that_is_always_exact_has_no_loss():
    rows = trendcast.backtest(walk(1500), "1y", every=21)
    rows = rows.assign(**dict.fromkeys(rows.filter(regex="^q"), rows.actual))
    assert trendcast.scores(rows)[["pinball", "skill"]].to_numpy().tolist() == [[0, 1]]


def test_two_spellings_of_one_horizon_are_each_scored():
    rows = pd.concat(trendcast.backtest(walk(1500), "12m,1y", model=model) for model in ("anchored", "no-change"))
    table = trendcast.scores(rows, baseline="no-change")
    assert table.horizon.tolist() == ["12m", "1y"] * 2
    assert table.origins.tolist() == [len(rows) // 4] * 4
