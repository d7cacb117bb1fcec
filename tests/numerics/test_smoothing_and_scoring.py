import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_pinball_loss
from statsmodels.stats.proportion import proportion_confint

from trendcast.numerics.scoring import pinball, ratio_interval, share_interval
from trendcast.numerics.smoothing import fading_sum


def test_fading_mean_matches_pandas_over_thousands_of_half_lives():
    rng = np.random.default_rng(0)
    days, values = rng.integers(1, 9, 5000).cumsum(), rng.uniform(size=5000)
    total, weight = fading_sum(days.astype(float), np.stack([values, np.ones(5000)]), half_life=10)
    expected = pd.Series(values).ewm(halflife="10D", times=pd.to_datetime(days, unit="D")).mean()
    np.testing.assert_allclose(total / weight, expected, rtol=1e-9)


def test_pinball_matches_scikit_learn():
    rng, levels = np.random.default_rng(0), np.array([0.1, 0.5, 0.975])
    quantiles, outcome = rng.normal(size=(3, 50)), rng.normal(size=50)
    expected = [mean_pinball_loss(outcome, row, alpha=level) for level, row in zip(levels, quantiles, strict=True)]
    assert pinball(levels, quantiles, outcome).mean() == pytest.approx(np.mean(expected))


def test_share_interval_is_wilsons():
    assert share_interval(0.8, 20) == pytest.approx(proportion_confint(16, 20, method="wilson"), abs=1e-4)


@pytest.mark.parametrize("periods", [12, 100])
def test_ratio_interval_holds_the_truth_although_forecasts_overlap(periods):
    rng, horizon, held = np.random.default_rng(1), 20, []
    for _ in range(500):
        paths = rng.normal(size=(2, (periods + 1) * horizon)).cumsum(axis=1)
        loss, baseline = np.abs(paths[:, horizon:] - paths[:, :-horizon])
        low, high = ratio_interval(loss, baseline, periods)
        held.append(low <= 1 <= high)
    assert 0.91 <= np.mean(held) <= 0.99
