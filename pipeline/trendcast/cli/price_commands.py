"""The commands that print one step's table."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from cyclopts import Parameter

from trendcast.cli.options import Symbols, flags
from trendcast.cli.output import print_table
from trendcast.cli.report_command import report
from trendcast.errors import TrendcastError, log_notes
from trendcast.options.groups import BacktestOptions, ForecastOptions, PriceOptions, TrendOptions
from trendcast.options.signatures import completed

if TYPE_CHECKING:
    import pandas as pd

    from trendcast.analysis.analysis import Analysis
    from trendcast.dates.spans import Selection
    from trendcast.running.jobs import Job


@flags(PriceOptions)
def prices(*symbols: Symbols, **given: Unpack[PriceOptions]) -> None:
    """Print the closes."""
    print_tables(symbols, PriceOptions, given, lambda each: each.prices)


@flags(TrendOptions)
def trends(*symbols: Symbols, **given: Unpack[TrendOptions]) -> None:
    """Print the trend line of every rolling window."""
    print_tables(symbols, TrendOptions, given, lambda each: _noted(each, each.trends, each.models.windows))


@flags(ForecastOptions)
def forecast(*symbols: Symbols, **given: Unpack[ForecastOptions]) -> None:
    """Print the forecast from the last close."""
    print_tables(symbols, ForecastOptions, given, lambda each: _noted(each, each.forecast, each.horizons))


@flags(BacktestOptions)
def backtest(
    *symbols: Symbols,
    rows: Annotated[bool, Parameter(help="Print every past forecast, instead of the scores.")] = False,
    **given: Unpack[BacktestOptions],
) -> None:
    """Print how each model would have scored in the past."""

    def table(each: "Analysis") -> "pd.DataFrame":
        return _noted(each, each.backtest if rows else each.scores, each.horizons)

    essentials = ["series", "model", "window", "horizon", "periods", "skill", "held80", "held95", "note"]
    print_tables(symbols, BacktestOptions, given, table, None if rows else essentials)


def print_tables(
    symbols: Sequence[str],
    group: type,
    given: Mapping[str, Any],
    table: "Callable[[Analysis], pd.DataFrame]",
    essentials: list[str] | None = None,
    prepare: "Callable[[Job], Job]" = lambda job: job,
) -> None:
    from trendcast.running.jobs import jobs_of
    from trendcast.running.tables import analysed, for_each, stacked
    from trendcast.sources.loading import Loader

    loader, options = Loader(), completed(group, given)
    jobs = [prepare(job) for job in jobs_of(loader.picks(symbols, options), options)]
    if len(jobs) == 1 and not options["all_series"]:
        print_table(table(analysed(jobs[0], loader)), essentials)
        return
    tables, failures = for_each(jobs, loader, table)
    if tables:
        print_table(stacked(tables), essentials)
    if failures:
        raise TrendcastError("\n".join(map(str, failures)))


def _noted(analysis: "Analysis", table: "pd.DataFrame", spans: "Selection") -> "pd.DataFrame":
    log_notes(analysis.history.source.name, spans.left_out)
    return table


COMMANDS: list[Callable[..., None]] = [report, prices, trends, forecast, backtest]
