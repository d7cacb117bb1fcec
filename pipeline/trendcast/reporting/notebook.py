"""An analysis that shows itself in a notebook."""

from functools import cached_property

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary, summarise


class NotebookAnalysis(Analysis):
    @cached_property
    def summary(self) -> Summary:
        """Every figure that the page states."""
        return summarise(self)
