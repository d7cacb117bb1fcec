"""What the figures count and assume, as far as that is known. It ends the first printed sheet."""

from trendcast.analysis.analysis import Analysis
from trendcast.analysis.summary import Summary
from trendcast.reporting.sections import Section

KINDS = {
    "commodity": "a commodity",
    "crypto": "a cryptocurrency",
    "currency": "an exchange rate",
    "rate": "an interest rate",
    "volatility": "a measure of volatility",
}
REBALANCING = {"1y": "each year", "3m": "each quarter", "1m": "each month"}
PAYING = "stocks", "bonds", "cash"  # of the rest, nobody asks about dividends


def build(analysis: Analysis, summary: Summary) -> Section:
    within = summary.dividends and "dividends" not in analysis.history.layers  # the source had added them
    return Section(
        figures={
            "kind": KINDS.get(summary.kind, summary.kind),
            "rebalanced": REBALANCING.get(summary.rebalance or ""),
            "parts": {"price": "the price with its dividends" if within else "the price", "currency": "the currency"},
            "may_pay": summary.kind in PAYING,
        }
    )
