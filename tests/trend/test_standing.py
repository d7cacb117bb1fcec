from datetime import date

import numpy as np
import pandas as pd
import pytest
from scipy.stats import percentileofscore

import trendcast
from made_up import stormy_returns, walk
from trendcast.dates.spans import Span
from trendcast.sources.frames import series_history
from trendcast.trend.falls import Fall, falls_from_peak
from trendcast.trend.lines import fit_lines
from trendcast.trend.standing import latest_standing


def standing(closes, window, scale="log"):
    history = series_history(closes)
    return latest_standing(history, fit_lines(history, Span.parse(window, "window"), scale))


WALKS = {
    "normal": lambda rng: rng.normal(0, 0.01, 600).cumsum(),
    "stormy": lambda rng: stormy_returns(rng, 600).cumsum(),
    "averaged": lambda rng: rng.normal(0, 0.01, 600 * 21).cumsum().reshape(600, 21).mean(axis=1),
}


@pytest.mark.parametrize("window", [63, "all"])
@pytest.mark.parametrize("kind", WALKS)
def test_about_one_driftless_walk_in_twenty_is_called_a_trend(kind, window):
    rng, dates = np.random.default_rng(0), pd.date_range("1960", periods=600, freq="MS" if kind == "averaged" else "B")
    called = [standing(pd.Series(np.exp(WALKS[kind](rng)), dates), window).beyond_chance for _ in range(1000)]
    print(kind, window, np.mean(called))
    assert 0.03 <= np.mean(called) <= 0.07


def test_a_strong_trend_is_told_from_chance():
    found = standing(walk(5000, growth=0.2, volatility=0.1), "all")
    assert found.beyond_chance
    assert found.growth_low < np.expm1(0.2) < found.growth_high


def test_percentile_ranks_today_among_distances_known_on_their_own_day():
    table = trendcast.trends(closes := walk(), 100)
    *earlier, today = table.close / table.fitted - 1
    found = standing(closes, 100)
    assert found.distance == pytest.approx(today)
    assert found.distance_percentile == pytest.approx(percentileofscore(earlier, today, kind="mean"))


@pytest.mark.parametrize(("scale", "unit"), [("log", 1e-300), ("log", 1e300), ("linear", 1e-98), ("linear", 1e95)])
def test_a_standing_does_not_depend_on_the_unit(scale, unit):
    usual, extreme = standing(walk(), 100, scale), standing(walk() * unit, 100, scale)
    for figure in ("r2", "growth", "growth_low", "growth_high", "distance", "distance_percentile"):
        assert getattr(extreme, figure) == pytest.approx(getattr(usual, figure))


def test_falls_run_from_peak_to_trough_to_recovery():
    closes = pd.Series([100, 80, 50, 100, 200, 120, 150], pd.date_range("2020-01-01", periods=7))
    falls = falls_from_peak(series_history(closes))
    assert (falls.peak, falls.present) == (date(2020, 1, 5), 0.25)
    assert falls.worst == [
        Fall(date(2020, 1, 1), date(2020, 1, 3), date(2020, 1, 4), 0.5),
        Fall(date(2020, 1, 5), date(2020, 1, 6), None, 0.4),
    ]
