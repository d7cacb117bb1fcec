"""An analysis that shows itself in a notebook, and gives each chart as a plotly Figure."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary, summarise
from trendcast.errors import TrendcastError, listing
from trendcast.reporting.charts import PALETTE, Chart, as_text
from trendcast.reporting.html import render_html
from trendcast.reporting.sections import answer, build_sections, charts_of


class NotebookAnalysis(Analysis):
    @cached_property
    def summary(self) -> Summary:
        """Every figure that the page states."""
        return summarise(self)

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        return list(self._charts)

    def figure(self, name: str = "forecast", *views: str) -> Any:
        """A chart of the page as a plotly Figure. `views` are the labels of its buttons, such as "5 years"."""
        from plotly.graph_objects import Figure  # type: ignore[import-untyped]

        if name not in self._charts:
            raise TrendcastError(f"There is no figure {name!r}. This series has {listing(self.figures, 20)}.")
        chart = self._charts[name]
        view = _resolved(chart.description, _chosen(chart, views))
        layout = view["layout"] | {"template": "none", "height": chart.height + 120, "dragmode": "zoom"}
        layout |= {"title": {"text": as_text(f"{self.summary.name}. {chart.title}"), "x": 0.01}}
        figure = Figure([_in_view(trace, layout["xaxis"].get("range")) for trace in view["traces"]], layout)
        return figure.update_layout(margin_t=90).update_xaxes(fixedrange=False).update_yaxes(fixedrange=False)

    @cached_property
    def _charts(self) -> dict[str, Chart]:
        charts = charts_of(build_sections(self, self.summary))
        return {name: chart for name, chart in charts.items() if not chart.data}  # the rest need their script

    def _repr_html_(self) -> str:
        fan = "forecast" in self._charts and render_html("fan.html", charts={"forecast": self._charts["forecast"]})
        words = answer.build(self, self.summary).figures
        return render_html("notebook.html", s=self.summary, f=words, fan=fan and fan.decode()).decode()


def _chosen(chart: Chart, views: tuple[str, ...]) -> dict[str, int]:
    chosen, free = {control.name: control.chosen for control in chart.controls}, list(chart.controls)
    for label in views:
        if not (control := next((each for each in free if label in each.labels), None)):
            labels = list(dict.fromkeys(text for each in free for text in each.labels))
            raise TrendcastError(f"This figure has no view {label!r}. It has {listing(labels, 20) or 'no more'}.")
        chosen[control.name] = control.labels.index(label)
        free.remove(control)
    return chosen


def _resolved(part: Any, chosen: dict[str, int]) -> Any:
    """With one view picked, in the light colours."""
    if isinstance(part, list):
        return [_resolved(each, chosen) for each in part]
    if not isinstance(part, dict):
        return part
    if "views" in part:
        return _resolved(part["views"][chosen[part["control"]]], chosen)
    if "colour" in part:
        return "rgba({},{},{},{})".format(*bytes.fromhex(PALETTE[part["colour"]][0][1:]), part["opacity"])
    return {key: _resolved(each, chosen) for key, each in part.items()}


def _in_view(trace: dict[str, Any], shown: Any) -> dict[str, Any]:
    """Plotly fits the y axis to all the points that it is given."""
    if trace.get("mode") != "lines" or not isinstance(shown, np.ndarray):
        return trace
    return trace | {key: trace[key][trace["x"] >= shown[0]] for key in "xy"}
