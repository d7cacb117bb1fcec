"""The top of the page: what a reader must be told, and the answer in plain words."""

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting import wording
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.trends import FEWEST_SHOWN


def build(analysis: Analysis, summary: Summary) -> Section:
    history = analysis.history
    figures = {
        "has_trend": len(history) >= FEWEST_SHOWN,
        "extremes": wording.between(history.closes.min(), history.closes.max()),
    }
    return Section(figures=figures)
