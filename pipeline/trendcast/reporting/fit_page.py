"""The page that `fit --plot` writes."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from trendcast.numerics.arrays import Floats, Ints
from trendcast.numerics.loss import Loss
from trendcast.numerics.search import normal_equation
from trendcast.regression.result import Fit
from trendcast.reporting.html import render_html
from trendcast.storage.atomic import write_atomically

MOST_POINTS = 3000  # of rows or of steps; more only hide each other
CONTOURS = 12
CONTOUR_POINTS = 121


def write_fit_page(fit: Fit, path: Path) -> Path:
    design = fit.design
    *features, actual = design.columns
    predicted, alone = fit.predict_columns(features), len(features) == 1
    across = features[0] if alone else predicted
    shown = _rows_to_draw(across, actual - predicted)
    routes = [_route(each) for each in fit.compared or [fit]]
    target = {"title": str(design.target), "dated": design.dated[-1]}
    feature = {"title": str(design.features[0]), "dated": design.dated[0]}
    charts: dict[str, Any] = {
        "target": target,
        "across": feature if alone else target | {"title": f"predicted {design.target}"},
        "x": across[shown].astype("<f8"),
        "actual": actual[shown].astype("<f8"),
        "predicted": predicted[shown].astype("<f8"),
        "routes": routes,
        "contours": _contours(design.loss, routes) if alone else None,
    }
    write_atomically(path, render_html("fit.html", fit=fit, charts=charts, shown=len(shown), r2=_share(fit.r2)))
    return path


def _rows_to_draw(across: Floats, residuals: Floats) -> Ints:
    """The outermost, and others at random: every k-th row would miss groups that take turns."""
    drawn = np.random.default_rng(0).choice(len(across), min(len(across), MOST_POINTS), replace=False)
    return np.union1d(drawn, [pick(values) for values in (across, residuals) for pick in (np.argmin, np.argmax)])


def _share(fraction: float) -> str:
    """A percentage with enough decimals to tell it from 100%."""
    missing = round(100 * (1 - fraction), 10)
    return f"{100 * fraction:z.{max(1, -math.floor(math.log10(missing)))}f}%" if missing > 0 else "100%"


def _route(fit: Fit) -> dict[str, Any]:
    steps = np.unique(np.geomspace(1, len(fit.losses), MOST_POINTS).round().astype(np.int64) - 1)
    path = np.hstack([fit.trail.points[step][:2] for step in steps if step < len(fit.trail.points)])
    return {"solver": fit.solver, "steps": steps.astype("<i4"), "losses": fit.losses[steps], "path": list(path)}


def _contours(loss: Loss, routes: list[dict[str, Any]]) -> dict[str, Any]:
    """Ellipses of equal loss, over a square that holds the solvers' paths, in the scaled units that they move in."""
    minimum = normal_equation(loss)
    reach = max(0.5, *(1.2 * np.abs(route["path"] - minimum).max() for route in routes))
    square = minimum + np.array([-reach, reach])
    corners = np.reshape(np.meshgrid(*square), (2, -1))
    radii = np.linspace(0, np.sqrt(2 * loss.change(minimum, corners - minimum).max()), CONTOURS + 1)[1:]
    angles = np.linspace(0, 2 * np.pi, CONTOUR_POINTS)
    curvatures, directions = np.linalg.eigh(loss.gram[..., 0])
    ellipse = directions / np.sqrt(curvatures) @ np.array([np.cos(angles), np.sin(angles)])
    rings = [list(minimum + radius * ellipse) for radius in radii]
    return {"minimum": minimum.tolist(), "ranges": square.tolist(), "rings": rings}
