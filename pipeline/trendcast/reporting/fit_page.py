"""The page that `fit --plot` writes."""

from pathlib import Path
from typing import Any

import numpy as np

from trendcast.regression.result import Fit
from trendcast.reporting.html import render_html
from trendcast.storage.atomic import write_atomically

MOST_POINTS = 3000  # of rows or of steps; more only hide each other
CONTOUR_POINTS = 60


def write_fit_page(fit: Fit, path: Path) -> Path:
    design = fit.design
    *features, actual = (column[:: fit.rows // MOST_POINTS + 1] for column in design.columns)
    predicted = fit.predict_columns(features)
    routes = [_route(each) for each in fit.compared or [fit]]
    charts: dict[str, Any] = {
        "target": str(design.target),
        "feature": str(design.features[0]) if len(features) == 1 else None,
        "x": (features[0] if len(features) == 1 else predicted).astype("<f8"),
        "actual": actual.astype("<f8"),
        "predicted": predicted.astype("<f8"),
        "routes": routes,
        "contours": _contours(fit, routes) if len(features) == 1 else None,
    }
    write_atomically(path, render_html("fit.html", fit=fit, charts=charts, shown=len(actual)))
    return path


def _route(fit: Fit) -> dict[str, Any]:
    steps = np.unique(np.geomspace(1, len(fit.losses), MOST_POINTS).round().astype(np.int64) - 1)
    path = np.hstack([fit.trail.points[step][:2] for step in steps if step < len(fit.trail.points)])
    return {"solver": fit.solver, "steps": steps.astype("<i4"), "losses": fit.losses[steps], "path": list(path)}


def _contours(fit: Fit, routes: list[dict[str, Any]]) -> dict[str, Any]:
    """The loss round the solvers' paths, in the scaled units that they move in."""
    reach = max(0.5, *(1.2 * np.abs(route["path"] - fit.trail.end).max() for route in routes))
    intercepts, slopes = fit.trail.end + np.linspace(-reach, reach, CONTOUR_POINTS)
    grid = np.array(np.meshgrid(intercepts, slopes)).reshape(2, -1)
    return {"x": intercepts, "y": slopes, "z": list(fit.design.loss.value(grid).reshape(CONTOUR_POINTS, -1))}
