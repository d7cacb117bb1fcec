"""A fitted regression, and the four solvers side by side."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import get_args

import numpy as np
import pandas as pd

from trendcast.errors import TrendcastError
from trendcast.numerics.arrays import Floats
from trendcast.options.choices import Solver
from trendcast.regression.design import Design, numbers_of
from trendcast.regression.solvers import Controls, Trail, solve


@dataclass(frozen=True)
class Fit:
    """Everything is in the data's own units. A solver that does not converge raises instead."""

    coefficients: pd.Series[float]  # by term, with `intercept` first
    solver: Solver
    r2: float
    rmse: float
    iterations: int
    converged: bool
    rows: int
    rows_dropped: int
    losses: Floats = field(repr=False)  # the halved mean squared error, with any penalty, at each step
    design: Design = field(repr=False)
    trail: Trail = field(repr=False)
    comparison: pd.DataFrame | None = field(default=None, repr=False)  # with the solver `all`
    compared: list[Fit] = field(default_factory=list, repr=False)  # those of them that converged

    def predict(self, frame: pd.DataFrame) -> pd.Series[float]:
        """NaN for a row that lacks a feature."""
        values = self.predict_columns([numbers_of(frame, name) for name in self.design.features])
        return pd.Series(values, frame.index, name="prediction")

    def predict_columns(self, columns: list[Floats]) -> Floats:
        intercept, *slopes = self.coefficients.to_numpy()
        return np.asarray(intercept + sum(slope * column for slope, column in zip(slopes, columns, strict=True)))


def fit_design(design: Design, solver: Solver, controls: Controls) -> Fit:
    trail = solve(design.loss, solver, controls)
    intercept, slopes = design.scaler.unscale(trail.end)
    moments = design.moments
    bias = intercept + (slopes * moments.mean_x).sum() - moments.mean_y
    error, variance = (moments.mean_squared_error(slopes) + bias**2).item(), moments.var_y.item()
    terms = pd.Index(["intercept", *design.features], name="term")
    return Fit(
        coefficients=pd.Series(np.append(intercept, slopes), terms, name="coefficient"),
        solver=solver,
        r2=1 - error / variance if variance > 0 else 0.0,
        rmse=error**0.5,
        iterations=len(trail.losses) - 1,
        converged=True,
        rows=len(design.columns[0]),
        rows_dropped=design.rows_dropped,
        losses=np.array(trail.losses) * design.scaler.spread_y**2,
        design=design,
        trail=trail,
    )


def compare_solvers(design: Design, controls: Controls) -> Fit:
    """The exact fit, with a row for each solver: its distance is the largest gap in a scaled coefficient."""
    exact = fit_design(design, "normal-equation", controls)
    rows, fits = [], []
    for solver in get_args(Solver):
        start = time.perf_counter()
        try:
            fits.append(fit := fit_design(design, solver, controls))
        except TrendcastError as error:
            rows.append({"solver": solver, "note": str(error)})
            continue
        rows.append({
            "solver": solver,
            "loss": (design.loss.value(fit.trail.end) * design.scaler.spread_y**2).item(),
            "evaluations": fit.trail.evaluations,
            "seconds": time.perf_counter() - start,
            "distance": np.abs(fit.trail.end - exact.trail.end).max(),
            "note": "",
        })  # fmt: skip
    columns = ["solver", "loss", "evaluations", "seconds", "distance", "note"]
    return replace(exact, comparison=pd.DataFrame(rows, columns=columns), compared=fits)
