import numpy as np
import pandas as pd
import pytest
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
