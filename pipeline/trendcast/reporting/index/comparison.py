"""The chart that rebases the series that the reader picks. Its script fills it from every series' weekly closes."""

from collections import Counter

import numpy as np

from trendcast.dates.days import to_day
from trendcast.reporting.charts import Chart, Control, date_axis, dates, price_axis
from trendcast.reporting.index.returns import week_of
from trendcast.reporting.index.rows import Row

PERIOD_YEARS = 1, 3, 5, 10, 20, 30


def comparison(rows: list[Row]) -> dict[str, Chart]:
    # Pages that differ only in their windows or their model have the same prices.
    rows = list({(row.name, row.card.weekly): row for row in rows[::-1] if row.card and row.investment}.values())[::-1]
    names = Counter(row.name for row in rows)
    series = [
        {
            "page": row.page,
            "label": row.label if names[row.name] > 1 else row.name,
            "stale": row.stale,
            "basis": [row.currency or "unknown currency", row.income or "dividends unknown", "deflated" * row.real],
            "lastDay": to_day(row.last_date),
            "lastWeek": week_of(np.array(to_day(row.last_date))),
            "logs": np.frombuffer(row.card.weekly, "<f4"),
        }
        for row in rows
        if row.card
    ]
    if len(series) < 2:
        return {}
    period = Control("period", "Years", [str(years) for years in PERIOD_YEARS], PERIOD_YEARS.index(5))
    layout = {"xaxis": date_axis(dates([0, 1])), "yaxis": price_axis(100, log=True)}
    data = {"series": series, "years": period.pick(PERIOD_YEARS)}
    return {"rebased": Chart("Each series, rebased to 100", [], layout, [period], height=360, data=data)}
