import numpy as np
import pytest

from trendcast.errors import NoConvergence, TrendcastError
from trendcast.numerics.descent import descend
from trendcast.numerics.loss import Loss


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    x, y = np.column_stack([np.ones(40), rng.uniform(size=(40, 2))]), rng.normal(size=40)
    return x, y, Loss((x.T @ x / 40)[..., None], (x.T @ y / 40)[:, None], np.array([y @ y / 40]))


def test_a_learning_rate_gives_the_textbook_steps_over_the_points(problem):
    x, y, loss = problem
    visited, theta = [], np.zeros(3)
    descend(loss, learning_rate=0.5, watch=lambda point: visited.append(point.copy()))
    for point in visited[:20]:
        np.testing.assert_allclose(point[:, 0], theta, atol=1e-14)
        assert loss.value(point)[0] == pytest.approx(np.mean((x @ theta - y) ** 2) / 2)
        theta = theta - 0.5 * x.T @ (x @ theta - y) / len(y)


def test_the_safe_pace_lands_on_least_squares_from_anywhere(problem):
    x, y, loss = problem
    theta = descend(loss, start=np.full((3, 1), 100.0))
    np.testing.assert_allclose(theta[:, 0], np.linalg.lstsq(x, y)[0], atol=1e-11)


def test_failure_is_loud(problem):
    with pytest.raises(NoConvergence, match="3 iterations"):
        descend(problem[2], max_iterations=3)
    with pytest.raises(TrendcastError, match="diverged"):
        descend(problem[2], learning_rate=5)
