"""The remarks on the data, the method and the settings."""

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting.sections import Section


def build(analysis: Analysis, summary: Summary) -> Section:
    return Section("Notes", figures={"model": analysis.models.chosen.title})
