"""The summary on a run's page in Prefect."""

import re

from trendcast.analysis.summary import Summary
from trendcast.reporting import wording
from trendcast.running.batch import Outcome


def summary_markdown(outcome: Outcome) -> str:
    lines = ["| Series | Close | Date | Trend a year | Against trend | 80% range |", "|" + " --- |" * 6]
    lines += ["| " + " | ".join(map(_as_text, _cells(page.summary))) + " |" for page in outcome.pages]
    lines += [f"\n**Failed.** {_as_text(problem)}" for problem in outcome.problems]
    lines += [f"\nReport: {_as_text(str(page))}" for page in outcome.main_pages]
    return "\n".join(lines)


def _cells(summary: Summary) -> list[str]:
    likely = wording.NOT_KNOWN
    if lead := summary.lead_forecast:
        low, high = lead.quantiles["q10"], lead.quantiles["q90"]
        likely = f"{wording.about(low, low, high)} to {wording.about(high, low, high)} in {wording.span(lead.horizon)}"
    return [
        ", ".join([summary.name, *summary.variant]),
        wording.price(summary.close),
        wording.day(summary.last_date) + " (stale)" * summary.stale,
        wording.change(summary.long_trend.growth, 1),
        wording.distance(summary.long_trend.distance),
        likely,
    ]


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&!#~:@]", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))
