"""Every figure that a page states. The same object is saved as the page's JSON file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from trendcast.analysis.adjustments import Adjustments, adjustments_of
from trendcast.analysis.analysis import Analysis
from trendcast.analysis.followed import Followed, what_followed
from trendcast.analysis.verdict import Verdict, verdict_on
from trendcast.backtesting.comparison import compare_models
from trendcast.backtesting.live import LiveForecast, LiveRecord
from trendcast.backtesting.record import Record
from trendcast.dates.days import to_date, to_day
from trendcast.dates.spans import WHOLE_HISTORY
from trendcast.forecasting.outlook import QUANTILES
from trendcast.investing.rule import Rule, Strategy
from trendcast.investing.spreading import Spreading
from trendcast.options.groups import as_of
from trendcast.series.freshness import fresh_until, is_stale
from trendcast.series.investment import LEVELS
from trendcast.series.kind import kind_of
from trendcast.series.remarks import Remark, sentences
from trendcast.trend.falls import Falls, falls_from_peak
from trendcast.trend.standing import Standing, latest_standing

FORMAT = "trendcast-report-1"


@dataclass(frozen=True)
class Forecast:
    horizon: str | int
    target: date
    target_basis: str
    quantiles: dict[str, float]
    p_loss: float
    p_fall10: float
    p_fall20: float
    record: Record  # of this model at this horizon
    verdict: Verdict  # on the 80% range


@dataclass(frozen=True)
class RuleResult:
    window: str | int
    cost: float  # of a switch, as a fraction
    cash: str  # what it earns, in words
    start: date
    invested: bool  # after the last close
    strategies: list[Strategy]


@dataclass(frozen=True)
class Summary:
    format: str
    slug: str
    name: str
    symbol: str
    source: str
    kind: str
    investment: bool  # a rate or a volatility is only a level
    currency: str | None
    dividends: bool | None  # whether the closes include them; None where nobody knows
    real: bool | None
    money_of: str
    adjustments: Adjustments | None
    weights: list[tuple[str, float]]  # of a mix
    rebalance: str | None
    variant: list[str]
    sample: bool
    stale: bool
    fresh_until: date
    as_of: date | None
    last_date: date
    close: float
    first_date: date
    observations: int
    scale: str
    scaling: str
    model: str
    model_version: int
    model_description: str
    prior_growth: float | None  # these three are fractions, where the model has them
    trend_weight: float | None
    growth_assumed: float | None
    long_trend: Standing  # of the whole history, whatever the windows
    followed: list[Followed]  # days at a similar distance from that trend
    trends: list[Standing]
    lead_forecast: Forecast | None  # the one nearest to a year
    forecasts: list[Forecast]
    falls: Falls
    rule: RuleResult | None
    spreading: Spreading | None
    records: list[Record]
    notes: list[str]
    remarks: list[Remark]  # what the notes are made of
    live_records: list[LiveRecord] = field(default_factory=list)
    live_forecasts: list[LiveForecast] = field(default_factory=list)  # the latest to mature
    recorded_since: date | None = None

    def noting(self, remark: Remark) -> Summary:
        return replace(self, notes=[*self.notes, *sentences([remark])], remarks=[*self.remarks, remark])

    @property
    def recent(self) -> date:
        """A remark on older prices hardly moves the forecast."""
        return self.last_date - timedelta(365)

    def notes_on(self, first: date, last: date) -> list[int]:
        """The numbers, from 1, of the notes that affect a figure which spans these dates."""
        days, texts = (to_day(first), to_day(last)), dict.fromkeys(remark.text for remark in self.remarks)
        affecting = {remark.text for remark in self.remarks if remark.affects_figures and remark.concerns(*days)}
        return [number for number, text in enumerate(texts, 1) if text in affecting]


def summarise(analysis: Analysis) -> Summary:
    history, options, models, horizons = analysis.history, analysis.options, analysis.models, analysis.horizons
    source, today, kind = history.source, history.date_at(-1), kind_of(history)
    trends = [latest_standing(history, models.lines(window)) for window in models.windows.spans]
    records = compare_models(models, horizons.spans, rivals_chances=False)
    forecasts = _forecasts(analysis.forecast, records) if horizons.spans else []
    given = [row for row in forecasts if row.quantiles["q50"] > 0]  # a user's model may pass
    model, assumed = models.chosen, models.chosen.assumptions()
    remarks = [*analysis.remarks, *map(Remark, [*models.windows.left_out, *horizons.left_out])]
    return Summary(
        format=FORMAT,
        slug=analysis.key.slug,
        name=source.name,
        symbol=source.symbol,
        source=source.credit,
        kind=kind,
        investment=kind not in LEVELS,
        currency=source.currency or None,
        dividends=source.dividends,
        real=source.real,
        money_of=source.money_of,
        adjustments=adjustments_of(history),
        weights=list(source.weights),
        rebalance=options["rebalance"] if source.weights else None,
        variant=analysis.key.captions,
        sample=source.origin == "sample",
        stale=is_stale(history, as_of(options)),
        fresh_until=fresh_until(history),
        as_of=as_of(options),
        last_date=today,
        close=float(history.closes[-1]),
        first_date=history.date_at(0),
        observations=len(history),
        scale=options["scale"],
        scaling=options["scaling"],
        model=model.name,
        model_version=model.version,
        model_description=model.describe(),
        prior_growth=assumed.get("prior_growth"),
        trend_weight=assumed.get("trend_weight"),
        growth_assumed=assumed.get("growth_assumed"),
        long_trend=latest_standing(history, models.lines(WHOLE_HISTORY)),
        followed=what_followed(history, models.lines(WHOLE_HISTORY)),
        trends=trends,
        lead_forecast=min(given, key=lambda row: abs(np.log((row.target - today).days / 365)), default=None),
        forecasts=forecasts,
        falls=falls_from_peak(history),
        rule=_rule_result(analysis.rule) if analysis.rule else None,
        spreading=analysis.spreading,
        records=records,
        notes=sentences(remarks),
        remarks=remarks,
    )


def _forecasts(table: pd.DataFrame, records: list[Record]) -> list[Forecast]:
    ours = {record.horizon: record for record in reversed(records)}  # the chosen model's is each horizon's first
    return [
        Forecast(
            horizon=row["horizon"],
            target=row["target"].date(),
            target_basis=row["target_basis"],
            quantiles={name: row[name] for name in QUANTILES},
            p_loss=row["p_loss"],
            p_fall10=row["p_fall10"],
            p_fall20=row["p_fall20"],
            record=ours[row["horizon"]],
            verdict=verdict_on(ours[row["horizon"]]),
        )
        for row in (dict(zip(table, cells, strict=True)) for cells in table.to_numpy().tolist())
    ]


def _rule_result(rule: Rule) -> RuleResult:
    start, invested = to_date(rule.days[0]), bool(rule.invested[-1])
    return RuleResult(rule.window.label, rule.cost, rule.cash.description, start, invested, rule.strategies)
