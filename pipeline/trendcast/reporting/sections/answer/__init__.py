"""The top of the page: what a reader must be told, and the answer in plain words."""

from datetime import timedelta

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting import wording
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.trends import FEWEST_SHOWN

LONG_HOLIDAY = timedelta(7)  # a provider's series may be up to date although its market has been shut so long


def build(analysis: Analysis, summary: Summary) -> Section:
    history = analysis.history
    figures = {
        "old_after": summary.fresh_until + LONG_HOLIDAY * (history.source.origin == "provider"),
        "has_trend": len(history) >= FEWEST_SHOWN,
        "extremes": wording.between(history.closes.min(), history.closes.max()),
    }
    return Section(figures=figures)
