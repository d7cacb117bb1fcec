"""The top of the page: what a reader must be told, and the answer in plain words."""

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting.sections import Section


def build(analysis: Analysis, summary: Summary) -> Section:
    return Section()
