"""A chart, described once: for the page's script, and for a plotly Figure.

Traces and layouts are plotly's own dicts. Anywhere inside them may stand:

- a numpy array, which a page gets in binary. `dates(days)` makes one of dates.
- `colour("blue", 0.2)`, which follows the page into dark mode and print.
- `control.pick([...])`, which has a value for each of the control's buttons.

Where the x axis is a `date_axis`, the script draws only what is in view, thinned, so the y axis follows a zoom.
"""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from trendcast.numerics.arrays import Ints

Spec: TypeAlias = dict[str, Any]

# Light and dark. Blue against orange stays distinct with every common kind of colour blindness.
PALETTE = {
    "paper": ("#fdfcf9", "#15181c"),
    "ink": ("#1c1e21", "#e9e7e2"),
    "soft": ("#585e66", "#a5abb3"),
    "rule": ("#e0ddd5", "#30353c"),
    "wash": ("#f1efe9", "#22262c"),
    "blue": ("#1763a6", "#72b5f2"),
    "orange": ("#b4500a", "#f5a25d"),
    "alert": ("#ffe08a", "#5c4500"),
}
DATE = "%{x|%-d %b %Y}"  # in a tooltip
_BANDS = [("95%", 0.12), ("80%", 0.3), ("50%", 0.48), ("", 0.3), ("", 0.12)]  # from the bottom up


@dataclass(frozen=True)
class Control:
    """A row of buttons. Its name is the only one of its kind on the page."""

    name: str
    legend: str
    labels: Sequence[str]
    chosen: int = 0

    def pick(self, values: Iterable[Any]) -> Spec:
        return {"control": self.name, "views": list(values)}


@dataclass(frozen=True)
class Chart:
    title: str  # for a screen reader, and on a saved picture
    traces: list[Spec] | Spec  # a list, or a pick of lists
    layout: Spec
    controls: Sequence[Control] = ()
    height: int = 330
    zoom: Control | bool = False  # by mouse. Give the control that sets the dates, if any, so that a zoom unlights it.
    data: Spec = field(default_factory=dict)  # for a script that fills the traces: see `fillers` in charts.js

    @property
    def description(self) -> Spec:
        return {
            "title": self.title,
            "traces": self.traces,
            "layout": _house_layout() | self.layout,
            "chosen": {control.name: control.chosen for control in self.controls},
            "zoom": self.zoom.name if isinstance(self.zoom, Control) else self.zoom,
            "data": self.data,
        }


def colour(name: str, opacity: float = 1) -> Spec:
    return {"colour": name, "opacity": opacity}


def dates(days: Ints | Sequence[int]) -> np.ndarray:
    return np.asarray(days, np.int64).astype("datetime64[D]")


def as_text(text: object) -> str:
    """Plotly reads some HTML in its labels."""
    return html.escape(str(text), quote=False)


def line(x: Any, y: Any, tint: str, name: str = "", hover: str = "", **style: Any) -> Spec:
    """A name puts it in the legend."""
    stroke = {"color": colour(tint), "width": 1.3} | style
    return {"x": x, "y": y, "mode": "lines", "line": stroke} | _labelled(name, hover)


def area(x: Any, y: Any, tint: str, hover: str = "") -> Spec:
    return line(x, y, tint, hover=hover, width=1) | {"fill": "tozeroy", "fillcolor": colour(tint, 0.15)}


def dots(x: Any, y: Any, tint: str, name: str = "", hover: str = "", **style: Any) -> Spec:
    marker = {"color": colour(tint), "size": 6} | style
    return {"x": x, "y": y, "mode": "markers", "marker": marker, "cliponaxis": False} | _labelled(name, hover)


def bands(x: Any, edges: Sequence[Any], tint: str, fills: Sequence[tuple[str, float]]) -> list[Spec]:
    """The strips between rising edges, each with a name and an opacity."""
    return [line(x, edges[0], tint, width=0)] + [
        line(x, edge, tint, name, width=0) | {"fill": "tonexty", "fillcolor": colour(tint, opacity)}
        for edge, (name, opacity) in zip(edges[1:], fills, strict=True)
    ]


def fan(x: Any, quantiles: Any) -> list[Spec]:
    """From the seven quantiles, with shape (levels, points)."""
    middle = line(x, quantiles[3], "blue", "Middle", dash="dash") | {"showlegend": False}
    return [*bands(x, [*quantiles[:3], *quantiles[4:]], "blue", _BANDS), middle]


def axis(**options: Any) -> Spec:
    grid = {"zeroline": False, "gridcolor": colour("rule")}
    return {"fixedrange": True, "automargin": True, "ticklabelstandoff": 4} | grid | options


def date_axis(shown: Any, **options: Any) -> Spec:
    """`shown` is the first and last of `dates`, or a pick of such pairs."""
    ticks = {"showgrid": False, "ticks": "outside", "tickcolor": colour("rule"), "tickangle": 0}
    return axis(type="date", range=shown, **ticks | options)


def percent_axis(**options: Any) -> Spec:
    return axis(tickformat=",.2~%", zeroline=True, zerolinecolor=colour("soft"), **options)


def price_axis(typical: float, log: bool, **options: Any) -> Spec:
    title = {"text": "log scale", "font": {"size": 11}, "standoff": 4} if log else {}
    numbers = ",.8~r" if 1e-6 < typical < 1e12 else ".4~g"
    return axis(type="log" if log else "linear", tickformat=numbers, nticks=7, title=title, **options)


def _labelled(name: str, hover: str) -> Spec:
    tooltip = {"hovertemplate": f"{hover}<extra></extra>"} if hover else {"hoverinfo": "skip"}
    return {"name": name or None, "showlegend": bool(name)} | tooltip


def _house_layout() -> Spec:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "reversed"}
    return {
        "margin": {"l": 44, "r": 12, "t": 10, "b": 28},
        "font": {"family": "system-ui, Helvetica, Arial, sans-serif", "size": 12, "color": colour("soft")},
        "paper_bgcolor": colour("paper"),
        "plot_bgcolor": colour("paper"),
        "legend": legend | {"itemclick": False, "itemdoubleclick": False, "font": {"size": 11}},
        "dragmode": False,  # so that a thumb scrolls the page
        "hovermode": "closest",  # one point at a time, so that a tooltip cannot mix dates
        "hoverdistance": 60,
        "hoverlabel": {"bgcolor": colour("paper"), "bordercolor": colour("rule"), "font": {"color": colour("ink")}},
    }
