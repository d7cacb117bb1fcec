"""The work on one series once its prices are in hand: analyse, then render."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from trendcast.backtesting import ledger
from trendcast.forecasting.horizons import choose_horizons
from trendcast.forecasting.models import Models
from trendcast.forecasting.table import forecast_table
from trendcast.reporting.chart_data import chart_data
from trendcast.reporting.pages import write_page
from trendcast.reporting.summary import Summary, summarise
from trendcast.reporting.variants import Variant
from trendcast.series.history import History
from trendcast.settings import Settings


@dataclass(frozen=True)
class Analysis:
    summary: Summary
    charts: dict[str, Any]


@dataclass(frozen=True)
class Page:
    path: Path
    summary: Summary


def analyse(history: History, settings: Settings) -> Analysis:
    """Fit, forecast and backtest. A live run also records its forecast in the ledger."""
    models = Models(history, settings)
    horizons = choose_horizons(history, settings.horizons)
    variant = Variant.of(models)
    forecast = forecast_table(history, models.chosen, horizons.spans) if horizons.spans else None
    live = None
    if not variant.changes:
        path = settings.data_dir / "forecasts" / f"{variant.slug}.csv"
        if forecast is not None and not history.source.stale:
            ledger.append(path, forecast, models.chosen)
        live = ledger.scored(path, history)
    notes = [*history.source.notes, *models.windows.left_out, *horizons.left_out]
    summary = summarise(models, variant, horizons.spans, forecast, live, notes)
    return Analysis(summary, chart_data(models, horizons.spans, summary))


def render(analysis: Analysis, settings: Settings) -> Page:
    path = write_page(analysis.summary, analysis.charts, settings.reports_dir, shared_plotly=settings.shared_plotly)
    return Page(path.resolve(), analysis.summary)


def build_page(history: History, settings: Settings) -> Page:
    return render(analyse(history, settings), settings)
