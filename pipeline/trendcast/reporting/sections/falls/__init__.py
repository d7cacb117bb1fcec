"""Falls from the peak."""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting.charts import DATE, Chart, area, date_axis, dates, percent_axis
from trendcast.reporting.sections import Section


def build(analysis: Analysis, summary: Summary) -> Section | None:
    if not summary.investment:
        return None
    days, closes = dates(analysis.history.days), analysis.history.closes
    below = (closes / np.maximum.accumulate(closes) - 1).astype(np.float32)
    trace = area(days, below, "orange", DATE + "<br>%{y:.1%} from the peak")
    layout = {"xaxis": date_axis(days[[0, -1]]), "yaxis": percent_axis()}
    return Section(
        "Falls", {"falls": Chart("How far each close was below its peak", [trace], layout, height=220, zoom=True)}
    )
