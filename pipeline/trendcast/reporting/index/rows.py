"""A page's JSON as a row of the index. It is put into words here, so that a damaged one cannot fail the template."""

import logging
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import orjson

from trendcast.analysis.summary import FORMAT
from trendcast.dates import trading_days
from trendcast.dates.spans import Span
from trendcast.reporting import wording
from trendcast.reporting.index.cards import DAMAGE, Card, card_path, read_card
from trendcast.reporting.index.returns import RISK_YEARS, Returns

HEADINGS = "Day|This year|1 year|5 years|10 years|Volatility|Worst fall|Trend a year|Against trend|80% range".split("|")
ASSUMED_FRESH = timedelta(10)  # where a file does not say


@dataclass(frozen=True)
class Cell:
    text: str = wording.NOT_KNOWN
    order: float | None = None
    detail: str = ""
    group: str = ""  # cells are sorted only among those of one group


@dataclass(frozen=True)
class Row:
    page: str
    name: str
    details: list[str]
    sample: bool
    close: str
    currency: str
    dividends: bool | None
    real: bool
    last_date: date
    fresh_until: date
    stale: bool
    cells: list[Cell]  # under `HEADINGS`
    card: Card | None

    @property
    def label(self) -> str:
        return " · ".join([self.name, *self.details])

    @property
    def income(self) -> str:
        return {True: "with dividends", False: "without dividends", None: ""}[self.dividends]


def read_rows(folder: Path) -> tuple[list[Row], list[Path]]:
    """Of every page but the replays, and the pages whose JSON is damaged."""
    rows, damaged = [], []
    for path in sorted(folder.glob("*.json")):
        if not (page := path.with_suffix(".html")).exists():
            continue
        try:
            report = orjson.loads(path.read_bytes())
            if (isinstance(report, dict) and report.get("format") == FORMAT) or card_path(page).exists():
                rows += [] if report["as_of"] else [_row(page, report)]
        except (OSError, *DAMAGE):
            logging.getLogger("trendcast").warning("%s is damaged. Report on its series again, or delete it.", path)
            damaged.append(page)
    return rows, damaged


def _row(page: Path, report: Any) -> Row:
    """Early files of this format have no `fresh_until`, `dividends`, `real` or verdict."""
    last_date, today = date.fromisoformat(report["last_date"]), trading_days.now().date()
    fresh_until = date.fromisoformat(report.get("fresh_until") or str(last_date + ASSUMED_FRESH))
    card, trend = read_card(page), report["long_trend"]
    card = card if card and card.last_date == last_date else None
    since = f"since {date.fromisoformat(trend['start']).year}"
    is_short = (last_date - date.fromisoformat(report["first_date"])).days < 365 * RISK_YEARS
    return Row(
        page=page.name,
        name=report["name"].strip(),
        details=[each.strip() for each in [report["symbol"], *report["variant"]] if each not in ("", report["name"])],
        sample=bool(report["sample"]),
        close=wording.price(report["close"]),
        currency=str(report["currency"] or ""),
        dividends={True: True, False: False, None: None}[report.get("dividends")],
        real=bool(report.get("real") or report.get("money_of")),
        last_date=last_date,
        fresh_until=fresh_until,
        stale=bool(report["stale"]) or today > fresh_until,
        cells=[
            *(_past(card.returns, last_date.year == today.year, since * is_short) if card else [Cell()] * 7),
            _change(trend["growth"], "of the mean price " * (report["scale"] == "linear") + since),
            Cell(wording.distance(trend["distance"]), trend["distance"]),
            _range(report["lead_forecast"], report["close"]),
        ],
        card=card,
    )


def _past(returns: Returns, is_this_year: bool, since: str) -> list[Cell]:
    def yearly(total: float | None, years: int) -> Cell:
        return (
            Cell() if total is None else _change(total, f"{wording.change((1 + total) ** (1 / years) - 1, 1)} a year")
        )

    return [
        _change(returns.day),
        _change(returns.this_year if is_this_year else None),
        _change(returns.one_year),
        yearly(returns.five_years, 5),
        yearly(returns.ten_years, 10),
        *(Cell(wording.percent(risk, 1), risk, since) for risk in (returns.volatility, returns.worst_fall)),
    ]


def _change(fraction: float | None, detail: str = "") -> Cell:
    return Cell(wording.change(fraction, 1), fraction, detail)


def _range(lead: Any, close: float) -> Cell:
    if not lead:
        return Cell(detail="too little history")
    low, high = lead["quantiles"]["q10"], lead["quantiles"]["q90"]
    horizon = Span.parse(lead["horizon"], "horizon")
    changes = f"{wording.change(low / close - 1)} to {wording.change(high / close - 1)} in {horizon.in_words}"
    verdict = f", {lead['verdict']}" if lead.get("verdict") else ""
    text = f"{wording.about(low, low, high)} to {wording.about(high, low, high)}"
    return Cell(text, (high - low) / close, changes + verdict, horizon.canonical)
