"""Every figure that a page states. The same object is saved as the page's JSON file."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from trendcast.backtesting.comparison import compare_models
from trendcast.backtesting.record import FEWEST_PERIODS, Record, separate_periods
from trendcast.dates.spans import WHOLE_HISTORY, Span
from trendcast.forecasting.anchored import Anchored
from trendcast.forecasting.models import Models
from trendcast.forecasting.outlook import QUANTILES
from trendcast.reporting.variants import Variant
from trendcast.trend.falls import Falls, falls_from_peak
from trendcast.trend.standing import Standing, latest_standing

FORMAT = "trendcast-report-1"
LATEST_LIVE_ROWS = 8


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


@dataclass(frozen=True)
class LiveForecast:
    origin: date
    horizon: str
    target: date
    low: float  # the 80% range
    high: float
    actual: float


@dataclass(frozen=True)
class LiveRecord:
    """The ledger's forecasts for one horizon."""

    horizon: str
    made: int
    matured: int
    held: int  # inside the 80% range
    periods: int
    judged: bool
    next_target: date | None


@dataclass(frozen=True)
class Summary:
    format: str
    slug: str
    name: str
    symbol: str
    source: str
    currency: str
    money_of: str
    variant: list[str]
    sample: bool
    stale: bool
    as_of: date | None
    last_date: date
    close: float
    first_date: date
    observations: int
    scale: str
    scaling: str
    model: str
    model_version: int
    prior_growth: float | None  # these three are fractions, and only `anchored` has them
    trend_weight: float | None
    growth_assumed: float | None
    long_trend: Standing  # of the whole history, whatever the windows
    trends: list[Standing]
    lead_forecast: Forecast | None  # the one nearest to a year
    forecasts: list[Forecast]
    falls: Falls
    records: list[Record]
    live_records: list[LiveRecord]
    live_forecasts: list[LiveForecast]  # the latest to mature
    notes: list[str]


def summarise(
    models: Models,
    variant: Variant,
    horizons: list[Span],
    forecast: pd.DataFrame | None,
    ledger: pd.DataFrame | None,
    notes: list[str],
) -> Summary:
    history, settings, model = models.history, models.settings, models.chosen
    source, today = history.source, history.date_at(-1)
    trends = [latest_standing(history, models.lines(window)) for window in models.windows.spans]
    records = compare_models(models, horizons, rivals_chances=False)
    forecasts = [] if forecast is None else _forecasts(forecast, records)
    return Summary(
        format=FORMAT,
        slug=variant.slug,
        name=source.name,
        symbol=source.symbol,
        source=source.credit,
        currency=source.currency,
        money_of=source.money_of,
        variant=variant.changes,
        sample=source.kind == "sample",
        stale=source.stale,
        as_of=date.fromisoformat(source.as_of) if source.as_of else None,
        last_date=today,
        close=float(history.closes[-1]),
        first_date=history.date_at(0),
        observations=len(history),
        scale=settings.scale,
        scaling=settings.scaling,
        model=model.name,
        model_version=model.version,
        prior_growth=models.prior_growth / 100 if isinstance(model, Anchored) else None,
        trend_weight=float(model.trend_weight[-1]) if isinstance(model, Anchored) else None,
        growth_assumed=float(np.expm1(model.drift_per_year[-1])) if isinstance(model, Anchored) else None,
        long_trend=latest_standing(history, models.lines(WHOLE_HISTORY)),
        trends=trends,
        lead_forecast=min(forecasts, key=lambda row: abs(np.log((row.target - today).days / 365)), default=None),
        forecasts=forecasts,
        falls=falls_from_peak(history),
        records=records,
        live_records=[] if ledger is None else _live_records(ledger),
        live_forecasts=[] if ledger is None else _latest_matured(ledger),
        notes=notes,
    )


def _forecasts(table: pd.DataFrame, records: list[Record]) -> list[Forecast]:
    return [
        Forecast(
            horizon=row["horizon"],
            target=row["target"].date(),
            target_basis=row["target_basis"],
            quantiles={name: row[name] for name in QUANTILES},
            p_loss=row["p_loss"],
            p_fall10=row["p_fall10"],
            p_fall20=row["p_fall20"],
            record=next(record for record in records if record.horizon == row["horizon"]),
        )
        for row in table.to_dict("records")
    ]


def _live_records(ledger: pd.DataFrame) -> list[LiveRecord]:
    records = []
    for horizon, rows in ledger.groupby("horizon", sort=False):
        matured, waiting = rows[rows["actual"].notna()], rows[rows["actual"].isna()]
        periods = separate_periods(matured["origin"].to_numpy(), matured["target"].to_numpy())
        record = LiveRecord(
            horizon=str(horizon),
            made=len(rows),
            matured=len(matured),
            held=int(matured["actual"].between(matured["q10"], matured["q90"]).sum()),
            periods=periods,
            judged=periods >= FEWEST_PERIODS,
            next_target=waiting["target"].min().date() if len(waiting) else None,
        )
        records.append(record)
    return records


def _latest_matured(ledger: pd.DataFrame) -> list[LiveForecast]:
    latest = ledger[ledger["actual"].notna()].nlargest(LATEST_LIVE_ROWS, "target")
    return [
        LiveForecast(row["origin"].date(), row["horizon"], row["target"].date(), row["q10"], row["q90"], row["actual"])
        for row in latest.to_dict("records")
    ]
