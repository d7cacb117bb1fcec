"""Would following the trend have paid, and would spreading a sum over a year?"""

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.dates.month_ends import month_ends
from trendcast.reporting.charts import DATE, Chart, date_axis, dates, line, price_axis
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.basis import PAYING

NAMES = {"hold": "Holding", "trend": "The rule", "mix": "Fixed mix"}
STYLES = {"hold": ("ink", "solid"), "trend": ("orange", "solid"), "mix": ("blue", "dot")}


def build(analysis: Analysis, summary: Summary) -> Section | None:
    if not (rule := analysis.rule):
        return None
    at = np.union1d(0, month_ends(rule.days))
    days = dates(rule.days[at])
    traces = [
        line(days, rule.values[name][at], tint, NAMES[name], f"{DATE}<br>{NAMES[name]} %{{y:,.2f}}", dash=dash)
        for name, (tint, dash) in STYLES.items()
    ]
    layout = {"xaxis": date_axis(days[[0, -1]]), "yaxis": price_axis(1, log=True)}
    chart = Chart("What 1 became, at each month’s end", traces, layout, zoom=True)
    return Section("Timing", {"rule": chart}, {"names": NAMES, "may_pay": summary.kind in PAYING})
