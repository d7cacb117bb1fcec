"""How past forecasts fared: those of the backtest, and those really made."""

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.backtesting.record import Estimate, Record
from trendcast.forecasting.catalogue import BASELINE
from trendcast.reporting import wording
from trendcast.reporting.charts import Chart, Spec, axis, colour, dots
from trendcast.reporting.sections import Section
from trendcast.reporting.sections.forecast import events_of

MARKS = {50: ("circle", -0.12), 80: ("square", 0), 95: ("diamond", 0.12)}  # by band: its symbol, and its place


def build(analysis: Analysis, summary: Summary) -> Section:
    judged = [row.record for row in summary.forecasts if row.record.judged]
    figures = {
        "judged": judged,
        "baseline": analysis.models.named(BASELINE).title,
        "skills": _skills(analysis, summary.records, judged),
        "events": events_of(summary),
    }
    return Section("Record", {"coverage": _coverage(judged)} if judged else {}, figures)


def _skills(analysis: Analysis, records: list[Record], judged: list[Record]) -> list[tuple[str, list[Estimate]]]:
    """A row for each model but the baseline, at the horizons at which the chosen one can be judged."""
    rivals = analysis.models.contenders()
    columns = [[each.skill for each in records if each.horizon == ours.horizon] for ours in judged]
    return [
        (model.title if row else "This forecast", [column[row] for column in columns])
        for row, model in enumerate(rivals)
        if model is not analysis.models.named(BASELINE)
    ]


def _coverage(records: list[Record]) -> Chart:
    places, labels = list(range(len(records))), [wording.span(record.horizon) for record in records]
    promises = {"tickvals": [band / 100 for band in MARKS], "ticktext": [f"{band}% promised" for band in MARKS]}
    layout = {
        "xaxis": axis(tickvals=places, ticktext=labels, range=[-0.5, len(records) - 0.5], showgrid=False),
        "yaxis": axis(gridcolor=colour("soft"), griddash="dot", **promises),
    }
    return Chart(
        "How often each range held, against its promise", [_held(records, band) for band in MARKS], layout, height=220
    )


def _held(records: list[Record], band: int) -> Spec:
    (symbol, shift), held = MARKS[band], [record.held[band] for record in records]
    x, y = [place + shift for place in range(len(held))], [each.value for each in held]
    doubt = {"array": [each.high - each.value for each in held], "arrayminus": [each.value - each.low for each in held]}
    bars = doubt | {"symmetric": False, "color": colour("blue", 0.6), "thickness": 1.5, "width": 0}
    return dots(x, y, "blue", hover=f"The {band}% range held %{{y:.0%}}", symbol=symbol, size=9) | {"error_y": bars}
