"""The summary on a run's page in Prefect."""

import re
from pathlib import Path
from urllib.parse import quote

from trendcast.analysis.summary import Summary
from trendcast.reporting import wording
from trendcast.running.batch import Outcome


def summary_markdown(outcome: Outcome, site: str | None) -> str:
    """`site` is where the pages can be read."""

    def linked(text: str, page: Path) -> str:
        return f"[{_as_text(text)}](<{site}/{quote(page.name)}>)" if site else _as_text(text)

    lines = ["| Series | Close | Date | Trend a year | Against trend | 80% range |", "|" + " --- |" * 6]
    for page in outcome.pages:
        if summary := page.summary:
            name = linked(", ".join([summary.name, *summary.variant]), page.path)
            lines.append("| " + " | ".join([name, *map(_as_text, _cells(summary))]) + " |")
    lines += [f"\n**Failed.** {_as_text(problem)}" for problem in outcome.problems]
    lines += [f"\nReport: {linked(page.name if site else str(page), page)}" for page in outcome.main_pages]
    return "\n".join(lines)


def _cells(summary: Summary) -> list[str]:
    ahead = wording.NOT_KNOWN
    if lead := summary.lead_forecast:
        ahead = wording.between(lead.quantiles["q10"], lead.quantiles["q90"])
        ahead += f" in {wording.span(lead.horizon)}, {lead.verdict}"
    return [
        wording.price(summary.close),
        wording.day(summary.last_date) + " (stale)" * summary.stale,
        wording.change(summary.long_trend.growth if summary.investment else None, 1),
        wording.distance(summary.long_trend.distance if summary.investment else None),
        ahead,
    ]


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&!#~:@]", lambda mark: f"&#{ord(mark[0])};", " ".join(text.split()))
