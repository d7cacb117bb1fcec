"""The page that `fit --plot` writes."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from trendcast.numerics.arrays import Floats, Ints
from trendcast.numerics.loss import Loss
from trendcast.numerics.search import normal_equation
from trendcast.regression.result import Fit
from trendcast.reporting.charts import Chart, Spec, as_text, axis, colour, dots, line
from trendcast.reporting.html import render_html
from trendcast.storage.atomic import write_atomically

MOST_POINTS = 3000  # of rows or of steps; more only hide each other
CONTOURS = 12
CONTOUR_POINTS = 121
ROUTE_STYLES = [("blue", "circle"), ("ink", "x"), ("orange", "diamond"), ("soft", "square")]
TOOLTIP = "%{x}, %{y}"


def write_fit_page(fit: Fit, path: Path) -> Path:
    design = fit.design
    *features, actual = design.columns
    predicted, alone = fit.predict_columns(features), len(features) == 1
    across = features[0] if alone else predicted
    shown = _rows_to_draw(across, actual - predicted)
    target = str(design.target), design.dated[-1]
    along = (str(design.features[0]), design.dated[0]) if alone else (f"predicted {design.target}", design.dated[-1])
    x, ends = _values(across[shown], along[1]), [across.argmin(), across.argmax()]
    fitted = line(_values(across[ends], along[1]), _values(predicted[ends], target[1]), "orange", "Fit", width=2)
    residual = _titled("residual, in days" if target[1] else "residual", zeroline=True, zerolinecolor=colour("orange"))
    fits = fit.compared or [fit]
    charts = {
        "fit": Chart(
            "The data and the fitted line",
            [_points(x, _values(actual[shown], target[1])), fitted],
            {"xaxis": _column_axis(*along), "yaxis": _column_axis(*target)},
        ),
        "residuals": Chart(
            "The residuals",
            [_points(x, (actual - predicted)[shown])],
            {"xaxis": _column_axis(*along), "yaxis": residual},
        ),
        "losses": Chart(
            "The loss at each iteration",
            _routes(fits, [(_steps(each), each.losses[_steps(each)]) for each in fits]),
            {"xaxis": _titled("iteration"), "yaxis": _titled("loss", type="log")},
        ),
    } | ({"contours": _contours(design.loss, fits)} if alone else {})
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


def _values(values: Floats, dated: bool) -> Any:
    return np.datetime_as_string((values * 86400).round().astype("datetime64[s]")).tolist() if dated else values


def _titled(title: str, **options: Any) -> Spec:
    return axis(title={"text": as_text(title)}, **options)


def _column_axis(title: str, dated: bool) -> Spec:
    return _titled(title, type="date" if dated else "linear", hoverformat="" if dated else ".6~g")


def _points(x: Any, y: Any) -> Spec:
    return dots(x, y, "blue", hover=TOOLTIP, color=colour("blue", 0.6))


def _steps(fit: Fit) -> Ints:
    return np.unique(np.geomspace(1, len(fit.losses), MOST_POINTS).round().astype(np.int64) - 1)


def _routes(fits: list[Fit], paths: list[Any]) -> list[Spec]:
    return [
        dots(x, y, tint, fit.solver, TOOLTIP, symbol=symbol, size=5)
        | {"mode": "lines+markers", "line": {"color": colour(tint, 0.6), "width": 1}}
        for fit, (x, y), (tint, symbol) in zip(fits, paths, ROUTE_STYLES, strict=False)
    ]


def _contours(loss: Loss, fits: list[Fit]) -> Chart:
    """Ellipses of equal loss, over a square that holds the solvers' paths, in the scaled units that they move in."""
    paths = [np.hstack([fit.trail.points[k][:2] for k in _steps(fit) if k < len(fit.trail.points)]) for fit in fits]
    minimum = normal_equation(loss)
    reach = max(0.5, *(1.2 * np.abs(path - minimum).max() for path in paths))
    square = minimum + np.array([-reach, reach])
    corners = np.reshape(np.meshgrid(*square), (2, -1))
    radii = np.linspace(0, np.sqrt(2 * loss.change(minimum, corners - minimum).max()), CONTOURS + 1)[1:]
    angles = np.linspace(0, 2 * np.pi, CONTOUR_POINTS)
    curvatures, directions = np.linalg.eigh(loss.gram[..., 0])
    ellipse = directions / np.sqrt(curvatures) @ np.array([np.cos(angles), np.sin(angles)])
    rings = [minimum + radius * ellipse for radius in radii]
    traces = [
        line(x, y, "rule", "Contour", color=colour("soft", 0.4), width=1) | {"showlegend": False} for x, y in rings
    ]
    traces.append(dots(minimum[0], minimum[1], "ink", "Minimum", TOOLTIP, symbol="circle-open", size=14))
    layout = {
        name: _titled(f"{term}, scaled", range=ends, showgrid=False)
        for name, term, ends in zip(("xaxis", "yaxis"), ("intercept", "slope"), square, strict=True)
    }
    return Chart("The solver’s path over the contours of the loss", traces + _routes(fits, paths), layout)
