"""Ways to the minimum of one loss that do not follow its gradient."""

from collections.abc import Callable
from itertools import product
from typing import TypeAlias

import numpy as np

from trendcast.errors import NoConvergence
from trendcast.numerics.arrays import Floats
from trendcast.numerics.loss import Loss

TOLERANCE = 1e-10  # on the gradient, which judges the result but never steers the search
MAX_ITERATIONS = 20_000
RESTARTS = 3
CANDIDATES_PER_TERM = 16
GRID_POINTS = (-1, -0.5, 0, 0.5, 1)  # on each axis, in units of the step
MOST_GRID_FEATURES = 4  # 3,125 points a round; each further feature multiplies that by five
FIRST_STEP = 2.0  # scaled coefficients are seldom beyond it

Watch: TypeAlias = Callable[[Floats, int], None]  # sees each point, and the evaluations that it cost


def normal_equation(loss: Loss) -> Floats:
    """Solved by pivoted elimination on centred and scaled data; no inverse is formed."""
    return np.linalg.solve(loss.gram[..., 0], loss.cross).astype(np.float64)


def local_search(loss: Loss, rng: np.random.Generator, tolerance: float, iterations: int, watch: Watch) -> Floats:
    """From several random starts, try random nearby points and keep the best."""
    terms = len(loss.cross)

    def nearby() -> Floats:
        return rng.uniform(-1, 1, (terms, CANDIDATES_PER_TERM * terms))

    ends = [_walk(loss, rng.normal(size=(terms, 1)), nearby, tolerance, iterations, watch) for _ in range(RESTARTS)]
    return min(ends, key=lambda theta: loss.change(ends[0], theta - ends[0])[0])


def grid_search(loss: Loss, tolerance: float, iterations: int, watch: Watch) -> Floats:
    """Lay a grid round the best point so far, again and again, ever narrower."""
    grid = np.array([*product(GRID_POINTS, repeat=len(loss.cross))]).T
    return _walk(loss, np.zeros_like(loss.cross), lambda: grid, tolerance, iterations, watch)


def _walk(
    loss: Loss, theta: Floats, offsets: Callable[[], Floats], tolerance: float, iterations: int, watch: Watch
) -> Floats:
    step = FIRST_STEP
    watch(theta, 1)
    for _ in range(iterations):
        moves = offsets() * step
        changes = loss.change(theta, moves)
        best = int(changes.argmin())
        if changes[best] < 0:
            theta = theta + moves[:, [best]]
        # A best point on the rim means that the minimum is farther off, so the search widens again.
        step *= 1.2 if changes[best] < 0 and np.abs(moves[:, best]).max() > 0.75 * step else 0.5
        watch(theta, len(changes))
        if np.abs(loss.gradient(theta)).max() <= tolerance:
            return theta
    raise NoConvergence(f"The search did not converge in {iterations:,} iterations.")
