"""A page's JSON as a row of the index. It is put into words here, so that a damaged one cannot fail the template."""

import logging
from dataclasses import dataclass, replace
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
    investment: bool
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
        if not self.investment:
            return "a level, not an investment"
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
    """Early files of this format have no `fresh_until`, `investment`, `dividends`, `real` or verdict."""
    last_date, today = date.fromisoformat(report["last_date"]), trading_days.now().date()
    fresh_until = date.fromisoformat(report.get("fresh_until") or str(last_date + ASSUMED_FRESH))
    card, trend = read_card(page), report["long_trend"]
    card = card if card and card.last_date == last_date else None
    since = f"since {date.fromisoformat(trend['start']).year}"
    is_short = (last_date - date.fromisoformat(report["first_date"])).days < 365 * RISK_YEARS
    close, investment = report["close"], bool(report.get("investment", True))
    returns = card.returns if card else Returns(*[None] * 7)
    returns = returns if last_date.year == today.year else replace(returns, this_year=None)
    if investment:
        cells = [
            *_past(returns, since * is_short),
            _change(trend["growth"], "of the mean price " * (report["scale"] == "linear") + since),
            Cell(wording.distance(trend["distance"]), trend["distance"]),
        ]
    else:
        cells = [*_moves_of_level(returns, close), *[Cell()] * 4]
    return Row(
        page=page.name,
        name=report["name"].strip(),
        details=[each.strip() for each in [report["symbol"], *report["variant"]] if each not in ("", report["name"])],
        sample=bool(report["sample"]),
        investment=investment,
        close=wording.price(close),
        currency=str(report["currency"] or "") * investment,
        dividends={True: True, False: False, None: None}[report.get("dividends")],
        real=bool(report.get("real") or report.get("money_of")),
        last_date=last_date,
        fresh_until=fresh_until,
        stale=bool(report["stale"]) or today > fresh_until,
        cells=[*cells, _range(report["lead_forecast"], close, investment)],
        card=card,
    )


def _past(returns: Returns, since: str) -> list[Cell]:
    def yearly(total: float | None, years: int) -> Cell:
        return (
            Cell() if total is None else _change(total, f"{wording.change((1 + total) ** (1 / years) - 1, 1)} a year")
        )

    return [
        _change(returns.day),
        _change(returns.this_year),
        _change(returns.one_year),
        yearly(returns.five_years, 5),
        yearly(returns.ten_years, 10),
        *(
            Cell(wording.percent(risk, 1), risk, since * (risk is not None))
            for risk in (returns.volatility, returns.worst_fall)
        ),
    ]


def _moves_of_level(returns: Returns, close: float) -> list[Cell]:
    """A rate that goes from 4 to 5 has not returned 25%. Points are not sorted among returns."""
    return [
        Cell() if change is None else Cell(wording.points(close - close / (1 + change), close), detail="points")
        for change in (returns.day, returns.this_year, returns.one_year, returns.five_years, returns.ten_years)
    ]


def _change(fraction: float | None, detail: str = "") -> Cell:
    return Cell(wording.change(fraction, 1), fraction, detail)


def _range(lead: Any, close: float, investment: bool) -> Cell:
    if not lead:
        return Cell(detail="too little history")
    low, high = lead["quantiles"]["q10"], lead["quantiles"]["q90"]
    horizon = Span.parse(lead["horizon"], "horizon")
    changes = f"{wording.change(low / close - 1)} to {wording.change(high / close - 1)} " * investment
    verdict = f", {lead['verdict']}" if lead.get("verdict") else ""
    detail = f"{changes}in {horizon.in_words}{verdict}"
    return Cell(wording.between(low, high), (high - low) / close, detail, horizon.canonical)
