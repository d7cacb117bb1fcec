"""The options, in the groups that functions read. The command line, the API, the flow and the watchlist follow."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypedDict, Union, cast

from trendcast.options import readers
from trendcast.options.choices import (
    DEFAULT_HORIZONS,
    DEFAULT_MODEL,
    DEFAULT_WINDOWS,
    MOST_YEARS,
    DateOrder,
    DecimalMark,
    Kind,
    ModelName,
    Rebalance,
    Scale,
    Scaling,
)
from trendcast.options.declaring import Option

if TYPE_CHECKING:
    import pandas as pd

Spans: TypeAlias = str | int | Sequence[str | int]
Percent: TypeAlias = float | str
OwnModel: TypeAlias = Callable[["pd.Series[float]", float], Any]  # (past prices, years ahead) -> seven quantiles

# fmt: off


class FileOptions(TypedDict, total=False):
    day_first: Annotated[bool, Option(
        "Read 01/02/2024 as 1 February, where a file cannot settle it.",
        False, changes="nothing", excludes="month_first")]
    month_first: Annotated[bool, Option(
        "Read 01/02/2024 as 2 January, where a file cannot settle it.", False, changes="nothing")]
    decimal: Annotated[DecimalMark | None, Option(
        "The decimal mark, where a file cannot settle it.", changes="nothing")]


class DownloadOptions(TypedDict, total=False):
    offline: Annotated[bool, Option("Never download.", False, changes="nothing", excludes="refresh")]
    refresh: Annotated[bool, Option("Download everything again, although it is cached.", False, changes="nothing")]
    data_dir: Annotated[str | Path, Option(
        "The folder for caches and ledgers.", Path("data"), readers.path, "nothing")]


class SourceOptions(DownloadOptions, FileOptions, total=False):
    csv: Annotated[str | Path | Sequence[str | Path] | None, Option(
        "Read this file, or this folder's files, instead of downloading. It can be given several times.",
        None, readers.paths, "nothing", excludes="sample")]
    column: Annotated[str | None, Option(
        "The file's price column, where it is not the close.", changes="nothing", needs="csv")]
    all_series: Annotated[bool, Option(
        "Take every series in the file.", False, changes="nothing", needs="csv", excludes="column")]
    symbols_file: Annotated[str | Path | None, Option(
        "Also take the symbols in this file, one on each line.", None, readers.path, "nothing")]
    sample: Annotated[bool, Option("Use the bundled S&P 500 closes of 1990 to 2022.", False, changes="nothing")]
    require_fresh: Annotated[bool, Option("Fail on stale prices.", False, changes="nothing")]
    trust_prices: Annotated[bool, Option("Take prices that look wrong as they are.", False, changes="nothing")]
    start: Annotated[str | int | date | None, Option(
        "Ignore prices before this date, month or year.", None, readers.first_day, tag="from-{}")]
    as_of: Annotated[str | int | date | None, Option(
        "Ignore prices after this date, month or year, to replay it.", None, readers.last_day)]


class PriceOptions(SourceOptions, total=False):
    """The adjustments are made in the order in which they stand here."""

    kind: Annotated[Kind | None, Option(
        "What the series is. By default its provider or its prices tell.",
        changes="series", tag="{}", caption="taken as {}")]
    dividends: Annotated[bool | None, Option(
        "Reinvest dividends.", changes="series", caption="with dividends", step="dividends")]
    currency: Annotated[str | None, Option(
        "Convert into this currency, such as EUR.",
        None, readers.wanted_currency, "series", "{}", "in {}", "currency")]
    quoted_in: Annotated[str | None, Option("The currency of a file's prices.", None, readers.currency)]
    weights: Annotated[str | Sequence[float] | None, Option(
        "Mix the series into one, in these shares, such as 60,40.", None, readers.weights, "nothing", step="mix")]
    rebalance: Annotated[Rebalance, Option(
        "How often a mix returns to its weights.", "1y", changes="series", needs="weights")]
    real: Annotated[bool | None, Option(
        "Deflate by the consumer prices of the series' currency.",
        changes="series", caption="after inflation", step="inflation", excludes="cpi")]
    cpi: Annotated[Union[str, Path, "pd.Series[float]", None], Option(
        "Deflate by the monthly price index in this file.",
        None, readers.path_or_series, tag="real-{}", caption="after inflation by {}", step="inflation")]
    cpi_column: Annotated[str | None, Option(
        "The price index's column in that file.", tag="{}", caption="{}", needs="cpi")]


class LineOptions(PriceOptions, total=False):
    scale: Annotated[Scale, Option(
        "Fit the logarithm of the price, or the price.", "log", tag="{}", caption="{} trends")]
    scaling: Annotated[Scaling, Option(
        "How time and price are normalised before the descent. The line is the same.", "standard", changes="nothing")]


class TrendOptions(LineOptions, total=False):
    windows: Annotated[Spans | None, Option(
        f"Trend windows, as counts of observations or spans. By default {DEFAULT_WINDOWS}.",
        None, readers.spans("window"), "view")]


class AssumptionOptions(PriceOptions, total=False):
    prior_growth: Annotated[Percent | None, Option(
        "The long-run growth, in per cent a year, that the default model blends with the trend. By default the kind's.",
        None, readers.growth, tag="growth-{}", caption="assuming {}% growth")]


class ModelOptions(AssumptionOptions, TrendOptions, total=False):
    model: Annotated[ModelName | OwnModel, Option(
        "The forecast model.", DEFAULT_MODEL, readers.name_or_function, tag="{}", caption="{} model")]


class ForecastOptions(ModelOptions, total=False):
    horizons: Annotated[Spans | None, Option(
        f"Forecast horizons, spelled like windows. By default {DEFAULT_HORIZONS}.",
        None, readers.spans("horizon"), "view")]


class BacktestOptions(ForecastOptions, total=False):
    every: Annotated[int, Option("Keep each n-th origin.", 1, readers.whole(1, 100_000))]


class RuleOptions(PriceOptions, total=False):
    window: Annotated[str | int, Option(
        "The window whose slope the trend rule follows.", "1y", readers.one_span, "view")]
    cost: Annotated[Percent, Option(
        "What each of the rule's switches costs, in per cent.", 0.1, readers.percent(0, 10), "view")]
    cash_rate: Annotated[Percent | None, Option(
        "What the rule's cash earns, in per cent a year. By default the currency's policy rate.",
        None, readers.percent(-10, 100), "view")]


class PlanOptions(AssumptionOptions, total=False):
    amount: Annotated[float | None, Option("A plan's sum at the start.", None, readers.money, "nothing")]
    monthly: Annotated[float | None, Option(
        "What a plan adds each month.", None, readers.money, "nothing", excludes="withdraw")]
    withdraw: Annotated[float | None, Option(
        "What a plan takes out each month.", None, readers.money, "nothing", needs="amount")]
    years: Annotated[int, Option(
        f"How long a plan runs, up to {MOST_YEARS}.", 20, readers.whole(1, MOST_YEARS), "nothing")]
    fee: Annotated[Percent, Option("A plan's fee, in per cent a year.", 0, readers.percent(0, 20), "nothing")]
    goal: Annotated[float | None, Option("The sum that a plan is to reach.", None, readers.money, "nothing")]


class PageOptions(TypedDict, total=False):
    name: Annotated[str | None, Option("The page's title.", changes="nothing")]
    reports_dir: Annotated[str | Path, Option("The folder for the pages.", Path("reports"), readers.path, "nothing")]
    shared_plotly: Annotated[bool, Option(
        "Let the pages share one plotly.js file, instead of each holding a copy.", False, changes="nothing")]


# fmt: on


class PlanPageOptions(PlanOptions, PageOptions, total=False):
    pass


class AnalysisOptions(ForecastOptions, RuleOptions, total=False):
    pass


class ReportOptions(AnalysisOptions, PlanOptions, PageOptions, total=False):
    pass


class AllOptions(ReportOptions, BacktestOptions, total=False):
    pass


def as_of(options: SourceOptions) -> date | None:
    return cast(date | None, options["as_of"])


def date_order(options: FileOptions) -> DateOrder | None:
    return "dmy" if options["day_first"] else "mdy" if options["month_first"] else None
