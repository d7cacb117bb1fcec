"""The four ways to the minimum, behind one function."""

from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from trendcast.errors import NoConvergence, TrendcastError
from trendcast.numerics import descent, search
from trendcast.numerics.arrays import Floats
from trendcast.numerics.loss import Loss
from trendcast.options.choices import Solver

MOST_REMEMBERED = 2_000_000  # coordinates of the path; the loss is kept for every step
NEAR = 0.01  # of the largest scaled slope: how far from the minimum an answer may be
NEGLIGIBLE = 1e-6  # as a scaled coefficient, for where every slope is 0


@dataclass(frozen=True)
class Controls:
    learning_rate: float | None = None
    tolerance: float | None = None
    max_iterations: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for name in ("learning_rate", "tolerance", "max_iterations"):
            if (value := getattr(self, name)) is not None and not 0 < value < np.inf:
                raise TrendcastError(f"`{name}` must be above 0.")
        if self.seed is not None and self.seed < 0:
            raise TrendcastError("`seed` cannot be negative.")


@dataclass
class Trail:
    """Where a solver has been, in scaled units."""

    loss: Loss
    points: list[Floats] = field(default_factory=list)
    losses: list[float] = field(default_factory=list)
    evaluations: int = 0
    end: Floats = field(init=False)  # the answer

    def visit(self, theta: Floats, evaluations: int = 1) -> None:
        if len(self.points) * theta.size < MOST_REMEMBERED:
            self.points.append(theta.copy())
        self.losses.append(self.loss.value(theta).item())
        self.evaluations += evaluations


def solve(loss: Loss, solver: Solver, controls: Controls) -> Trail:
    trail, rng = Trail(loss), np.random.default_rng(controls.seed or 0)
    limits = controls.tolerance or search.TOLERANCE, controls.max_iterations or search.MAX_ITERATIONS
    try:
        if solver == "gradient-descent":
            theta = descent.descend(
                loss,
                start=None if controls.seed is None else rng.normal(size=loss.cross.shape),
                learning_rate=controls.learning_rate,
                tolerance=controls.tolerance or descent.TOLERANCE,
                max_iterations=controls.max_iterations or descent.MAX_ITERATIONS,
                watch=trail.visit,
            )
        elif solver == "normal-equation":
            trail.visit(theta := search.normal_equation(loss))
        elif solver == "local-search":
            theta = search.local_search(loss, rng, *limits, trail.visit)
        elif solver == "grid":
            if len(loss.cross) - 1 > search.MOST_GRID_FEATURES:
                raise TrendcastError(
                    f"A grid can search at most {search.MOST_GRID_FEATURES} features. Use another solver."
                )
            theta = search.grid_search(loss, *limits, trail.visit)
        else:
            raise TrendcastError(f"The solver must be one of {', '.join(get_args(Solver))} or all, not {solver!r}.")
    except NoConvergence as error:
        raise NoConvergence(f"{error} Raise `max_iterations`, or use `solver='normal-equation'`.") from None
    _refuse_far_end(loss, theta)
    trail.end = theta
    return trail


def _refuse_far_end(loss: Loss, theta: Floats) -> None:
    """A gradient within the tolerance proves little if the tolerance is loose, or the valley flat."""
    exact = search.normal_equation(loss)
    if np.abs(theta - exact).max() > NEAR * np.abs(exact[1:]).max() + NEGLIGIBLE:
        raise NoConvergence(
            f"The solver met its tolerance while still over {NEAR:.0%} from the minimum. "
            "Lower `tolerance`, or use `solver='normal-equation'`."
        )
