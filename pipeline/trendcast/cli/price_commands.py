"""`report`, and the commands that print one step's table."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from trendcast.cli.output import print_table, show_page
from trendcast.errors import TrendcastError, log_notes
from trendcast.settings import Settings

if TYPE_CHECKING:
    from trendcast.dates.spans import Span
    from trendcast.forecasting.models import Models
    from trendcast.running.batch import Outcome
    from trendcast.series.history import History

Options = Annotated[Settings, Parameter(name="*")]
Symbol = Annotated[str | None, Parameter(help="A Yahoo symbol, or a series in the file. By default ^GSPC.")]
Symbols = Annotated[str, Parameter(help="Yahoo symbols, or series in the file. By default ^GSPC.")]
Open = Annotated[bool, Parameter(name="--open", help="Open the report in a browser.")]
DEFAULTS = Settings()


def report(*symbols: Symbols, settings: Options = DEFAULTS, open_page: Open = False) -> None:
    """Write the reports, without Prefect."""
    from trendcast.running.batch import local_workers, report_all
    from trendcast.sources.loading import Loader

    loader = Loader(settings)
    wanted = loader.symbols(list(symbols))
    with local_workers(len(wanted), settings) as begin:
        outcome = report_all(wanted, settings, partial(loader.load, or_sample=True), begin)
    conclude(outcome, open_page=open_page)


def conclude(outcome: "Outcome", *, open_page: bool) -> None:
    if outcome.main_page:
        show_page(outcome.main_page, in_browser=open_page)
    if outcome.problems:
        raise TrendcastError("\n".join(outcome.problems))


def prices(symbol: Symbol = None, /, *, settings: Options = DEFAULTS) -> None:
    """Print the closes."""
    print_table(_history(symbol, settings).to_series().reset_index())


def trends(symbol: Symbol = None, /, *, settings: Options = DEFAULTS) -> None:
    """Print the trend line of every rolling window."""
    from trendcast.trend.lines import choose_windows
    from trendcast.trend.table import trend_table

    history = _history(symbol, settings)
    windows = choose_windows(history, settings.windows)
    log_notes(history.source.name, windows.left_out)
    print_table(trend_table(history, windows.spans, settings.scale, settings.scaling))


def forecast(symbol: Symbol = None, /, *, settings: Options = DEFAULTS) -> None:
    """Print the forecast from the last close."""
    from trendcast.forecasting.table import forecast_table

    models, horizons = _models(symbol, settings)
    print_table(forecast_table(models.history, models.chosen, horizons))


def backtest(
    symbol: Symbol = None,
    /,
    *,
    rows: Annotated[bool, Parameter(help="Print every past forecast, instead of the scores.")] = False,
    settings: Options = DEFAULTS,
) -> None:
    """Print how each model would have scored in the past."""
    from trendcast.backtesting.comparison import compare_models, score_table
    from trendcast.backtesting.walk_forward import backtest_rows

    models, horizons = _models(symbol, settings)
    if rows:
        print_table(backtest_rows(models, horizons))
    else:
        essentials = ["model", "window", "horizon", "periods", "skill", "held80", "held95", "note"]
        print_table(score_table(compare_models(models, horizons)), essentials)


def _history(symbol: str | None, settings: Settings) -> "History":
    from trendcast.sources.loading import Loader

    if settings.all_series or settings.symbols_file:
        raise TrendcastError("This command prints one series. Name it, or use `report` for several.")
    history = Loader(settings).load(symbol)
    log_notes(history.source.name, history.source.notes)
    return history


def _models(symbol: str | None, settings: Settings) -> "tuple[Models, list[Span]]":
    from trendcast.forecasting.horizons import require_horizons
    from trendcast.forecasting.models import Models

    history = _history(symbol, settings)
    horizons = require_horizons(history, settings.horizons)
    log_notes(history.source.name, horizons.left_out)
    return Models(history, settings), horizons.spans


COMMANDS: list[Callable[..., None]] = [report, prices, trends, forecast, backtest]
