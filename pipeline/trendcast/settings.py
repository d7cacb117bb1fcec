"""Every option, once. The command line, the API and the flow all build this class."""

from dataclasses import dataclass, fields
from datetime import date
from pathlib import Path
from typing import Literal, TypeAlias, get_args, get_origin

from trendcast.errors import TrendcastError

Scale: TypeAlias = Literal["log", "linear"]
Scaling: TypeAlias = Literal["standard", "min-max"]
ModelName: TypeAlias = Literal["anchored", "trend-line", "drift", "no-change"]
Solver: TypeAlias = Literal["gradient-descent", "normal-equation", "local-search", "grid"]
DateOrder: TypeAlias = Literal["dmy", "mdy", "ymd"]
DecimalMark: TypeAlias = Literal[".", ","]

DEFAULT_SYMBOL = "^GSPC"
DEFAULT_WINDOWS = "3m,1y,5y,10y,all"
DEFAULT_HORIZONS = "1m,3m,1y,5y"
NOMINAL_GROWTH, REAL_GROWTH = 5.0, 2.0  # per cent a year: round long-run figures for stock prices


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Options for reading prices, fitting, forecasting and writing reports.

    Args:
        csv: Read this file (CSV, TSV, xls, xlsx) instead of downloading.
        column: The file's price column, where it is not the close.
        day_first: Read 01/02/2024 as 1 February, where the file cannot settle it.
        month_first: Read 01/02/2024 as 2 January, where the file cannot settle it.
        decimal: The file's decimal mark, where the file cannot settle it.
        all_series: Report on every series in the file.
        symbols_file: Also report on the symbols in this file, one on each line.
        sample: Use the bundled S&P 500 closes of 1990 to 2022.
        offline: Never download.
        refresh: Download although the cache is current.
        require_fresh: Fail on stale prices: Yahoo's without the last finished trading day, or an overdue file.
        start: Ignore prices before this date (YYYY-MM-DD).
        as_of: Ignore prices after this date (YYYY-MM-DD), to replay a past day.
        cpi: Deflate the prices by the monthly price index in this file.
        cpi_column: The price index's column in that file.
        windows: Trend windows, as counts of observations or spans. By default 3m,1y,5y,10y,all.
        horizons: Forecast horizons, spelled like windows. By default 1m,3m,1y,5y.
        scale: Fit the logarithm of the price, or the price.
        scaling: How time and price are normalised before the descent. The line is the same.
        model: The forecast model.
        prior_growth: The long-run growth, in per cent a year, that the anchored model blends with
            the fitted trend. By default 5, or 2 with a price index.
        data_dir: The folder for the price cache and the forecast ledger.
        reports_dir: The folder for the pages.
        shared_plotly: Let the pages share one plotly.js file, instead of each holding a copy.
    """

    csv: Path | None = None
    column: str | None = None
    day_first: bool = False
    month_first: bool = False
    decimal: DecimalMark | None = None
    all_series: bool = False
    symbols_file: Path | None = None
    sample: bool = False
    offline: bool = False
    refresh: bool = False
    require_fresh: bool = False
    start: date | None = None
    as_of: date | None = None
    cpi: Path | None = None
    cpi_column: str | None = None
    windows: str | None = None
    horizons: str | None = None
    scale: Scale = "log"
    scaling: Scaling = "standard"
    model: ModelName = "anchored"
    prior_growth: float | None = None
    data_dir: Path = Path("data")
    reports_dir: Path = Path("reports")
    shared_plotly: bool = False

    def __post_init__(self) -> None:
        for name, kind in _KINDS.items():
            value, default = getattr(self, name), getattr(Settings, name)
            if value is not None and value is not default:
                object.__setattr__(self, name, _converted(name, value, kind))
        for one, other in _EXCLUSIVE:
            if getattr(self, one) and getattr(self, other):
                raise TrendcastError(f"Use {_flag(one)} or {_flag(other)}, not both.")
        for option, needed in _DEPENDENT:
            if getattr(self, option) and not getattr(self, needed):
                raise TrendcastError(f"{_flag(option)} needs {_flag(needed)}.")
        if self.prior_growth is not None and not -50 <= self.prior_growth <= 100:
            raise TrendcastError("--prior-growth is in per cent a year, from -50 to 100.")
        self._check_spans()

    def _check_spans(self) -> None:
        """A misspelt span is refused before any download."""
        if self.windows is not None or self.horizons is not None:
            from trendcast.dates.spans import parse_spans  # it needs numpy, which `--help` does not wait for

            parse_spans(DEFAULT_WINDOWS if self.windows is None else self.windows, "window")
            parse_spans(DEFAULT_HORIZONS if self.horizons is None else self.horizons, "horizon")

    @property
    def date_order(self) -> DateOrder | None:
        return "dmy" if self.day_first else "mdy" if self.month_first else None

    def growth_assumed(self, real: bool) -> float:
        if self.prior_growth is not None:
            return self.prior_growth
        return REAL_GROWTH if real else NOMINAL_GROWTH


_KINDS = {
    field.name: get_args(field.type)[0] if type(None) in get_args(field.type) else field.type
    for field in fields(Settings)
}
_EXCLUSIVE = [
    ("csv", "sample"),
    ("offline", "refresh"),
    ("day_first", "month_first"),
    ("all_series", "column"),
]
_DEPENDENT = [("column", "csv"), ("all_series", "csv"), ("cpi_column", "cpi")]


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _converted(name: str, value: object, kind: object) -> object:
    """What programs pass (text for a path or a date, a list of spans) as the field's own type."""
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise TrendcastError(f"{_flag(name)} must be one of {' '.join(get_args(kind))}, not {value!r}.")
    if kind is Path:
        return Path(str(value)).expanduser()
    if kind is date:
        try:
            return date.fromisoformat(str(value)[:10])
        except ValueError:
            raise TrendcastError(f"{_flag(name)} must be a date like 2020-03-23, not {value!r}.") from None
    if kind is str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return value
