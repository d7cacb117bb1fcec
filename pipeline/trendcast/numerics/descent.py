"""Batch gradient descent, on many problems together."""

from collections.abc import Callable

import numpy as np

from trendcast.errors import NoConvergence, TrendcastError
from trendcast.numerics.arrays import Floats
from trendcast.numerics.loss import Loss

TOLERANCE = 1e-13  # on the gradient of the scaled loss: a few hundred times its rounding error
MAX_ITERATIONS = 200_000
DIVERGED = 1e30


def descend(
    loss: Loss,
    *,
    start: Floats | None = None,
    learning_rate: float | None = None,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    watch: Callable[[Floats], None] = lambda theta: None,
) -> Floats:
    """The coefficients (terms, w) at which every problem's gradient has vanished.

    A `learning_rate` gives the textbook iteration, without momentum. `watch` sees every point.
    """
    step, momentum = safe_pace(loss) if learning_rate is None else (learning_rate, 0.0)
    theta = np.zeros(loss.cross.shape) if start is None else start.copy()
    move: Floats = np.zeros(1)
    for _ in range(max_iterations + 1):
        watch(theta)
        gradient = loss.gradient(theta)
        # The test is on the gradient: the loss stops changing when theta has only half its digits.
        steepest = max(gradient.max(), -gradient.min())
        if steepest <= tolerance:
            return theta
        if not steepest < DIVERGED:
            limit = 2 / loss.curvatures()[1].max()
            raise TrendcastError(f"The descent diverged. Use a learning rate below {limit:.4g}, or none.")
        gradient *= step
        gradient += momentum * move
        move = gradient
        theta -= move
    raise NoConvergence(
        f"The descent did not converge in {max_iterations:,} iterations: "
        f"the gradient is {steepest:.2g}, and the tolerance {tolerance:.2g}."
    )


def safe_pace(loss: Loss) -> tuple[Floats, Floats]:
    """Polyak's heavy-ball step and momentum. At equal curvatures they are 1 / curvature and 0."""
    least, greatest = loss.curvatures()
    root_least = np.sqrt(np.maximum(least, 0))
    # Polyak's step nears 4 / greatest, the edge of stability, where rounding errors ring for ever.
    step = np.minimum(4 / (root_least + np.sqrt(greatest)) ** 2, 3 / greatest)
    return step, (1 - root_least * np.sqrt(step)) ** 2
