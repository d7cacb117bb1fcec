"""The sections of a series' page. Each is a folder here, and a name in ORDER.

Its `__init__.py` has `build(analysis, summary)`, which gives a `Section`, or None where it has nothing to say.
Its `section.html` gets the summary as `s`, the section's own figures as `f`, and the page's `charts`.
A `section.js` and a `section.css` are taken if they are there.
"""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting.charts import Chart

ORDER = ("answer", "forecast", "basis", "trends", "through_time", "falls", "rule", "replay", "record", "notes")


@dataclass(frozen=True)
class Section:
    title: str = ""  # of its link at the top of the page; without one it continues the section before
    charts: dict[str, Chart] = field(default_factory=dict)
    figures: dict[str, Any] = field(default_factory=dict)


def build_sections(analysis: Analysis, summary: Summary) -> dict[str, Section]:
    built = {name: import_module(f"{__name__}.{name}").build(analysis, summary) for name in ORDER}
    return {name: section for name, section in built.items() if section}


def charts_of(sections: dict[str, Section]) -> dict[str, Chart]:
    return {name: chart for section in sections.values() for name, chart in section.charts.items()}


@cache
def files_of(names: tuple[str, ...], file: str) -> list[str]:
    return [f"sections/{name}/{file}" for name in names if (Path(__file__).parent / name / file).exists()]
