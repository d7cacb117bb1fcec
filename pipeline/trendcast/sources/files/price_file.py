"""A file of prices, holding one series or several."""

import re
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.days import to_date, to_day
from trendcast.dates.zones import market_days
from trendcast.errors import TrendcastError, listing
from trendcast.numerics.arrays import Floats, Ints
from trendcast.options.choices import DateOrder
from trendcast.series.history import History, Source, first_clash
from trendcast.series.remarks import Remark
from trendcast.sources.files.columns import find_columns
from trendcast.sources.files.dated_sheet import read_dated_sheet
from trendcast.sources.files.dates import unwind_centuries
from trendcast.sources.files.layout import find_layout
from trendcast.sources.files.marks import NumberReader
from trendcast.sources.files.vocabulary import is_adjusted_close, plain
from trendcast.storage.slugs import text_slug

LONGEST_GAP_DAYS = 36_525  # a date farther than this from the rest is a slip of the hand
_ENDINGS = "price", "close", "index"  # `Gold` finds `Gold Price`


class PriceFile:
    def __init__(
        self,
        path: Path,
        column: str | None = None,
        order: DateOrder | None = None,
        decimal: str | None = None,
        adjusted: bool = False,
    ) -> None:
        """`adjusted` reads the adjusted close, which has the dividends in it, and refuses a file without one."""
        self._path, self._column, self._adjusted = path, column, adjusted
        self._sheet = read_dated_sheet(path)
        self._layout = layout = find_layout(self._sheet, order)
        self._columns = find_columns(self._sheet, layout, column, adjusted)
        self._numbers = NumberReader(self._sheet, layout.rows, {layout.date_column}, decimal)
        if re.match(r"[A-Z][a-z]+ \d\d?, \d{4}", self._sheet.row(layout.rows[0])[layout.date_column]):
            self._numbers.usual_mark = "."  # whoever writes Jan 31, 2022 means a fraction by 100.000
        self._series = self._find_series()

    @property
    def names(self) -> list[str]:
        """Of the series. A lone series that the file does not name is ""."""
        return list(self._series)

    def history(self, symbol: str | None = None) -> History:
        key = self._pick(symbol)
        column, rows = self._series.get(key) or (self._columns.others[key], np.arange(len(self._layout.rows)))
        positions = self._layout.rows[rows]
        cells = self._sheet.column(column, positions)
        closes, days = self._numbers.read(cells, positions), self._layout.days[rows]
        if self._layout.short_years:
            days = unwind_centuries(days)

        name, label = key or symbol or Path(self._path.name.removesuffix(".gz")).stem, self._columns.labels[column]
        priced = np.flatnonzero(~np.isnan(closes) & (closes != 0))
        if not len(priced):
            raise TrendcastError(f"{self._sheet.name} has no prices for {name}: the column {label!r} is empty.")
        notes = []
        if self._layout.utc_seconds is not None:  # each series of a file may have a zone of its own
            moved = market_days(self._layout.utc_seconds[rows][priced]) - days[priced]
            days = days + moved[np.searchsorted(priced, np.arange(len(days))).clip(max=len(priced) - 1)]
            if moved.any():
                notes.append(Remark("The times are in UTC, and are moved to the days that they were in their market."))
        self._refuse_faults(days[priced], closes[priced], positions[priced])
        if len(priced) < len(days):
            notes += _skipped(days, days[priced])
        if self._layout.serial_dates:  # R and Stata count days too, from other years
            notes.append(Remark(f"The dates are read as spreadsheet serial numbers, and end on {to_date(days.max())}."))
        if is_adjusted_close(label) and not (self._column or self._adjusted) and key in self._series:
            notes.append(Remark(f"The file has no plain close, so its column {label!r} is used."))
        title = f"{name} ({label})" if self._column else name
        source = Source(
            name=title,
            origin="file",
            symbol=name,
            slug=text_slug(title, f"{self._path.resolve()}\n{column}\n{key}"),
            credit=f"the file {self._path.name}",
            dividends=is_adjusted_close(label) or None,
            remarks=tuple(notes),
        )
        return History.validated(days[priced], closes[priced], source)

    def _find_series(self) -> dict[str, tuple[int, Ints]]:
        """Each series' column and rows."""
        closes, everything = self._columns.closes, np.arange(len(self._layout.rows))
        if self._columns.ticker is None:
            return {name: (column, everything) for name, column in closes.items()}
        if len(closes) > 1:
            raise TrendcastError(f"{self._sheet.name} has no one close among {listing(closes)}. Add `column`.")
        (column,) = closes.values()
        tickers = pd.Series(self._sheet.column(self._columns.ticker, self._layout.rows), dtype=object)
        codes, spellings = pd.factorize(tickers)
        first_spelling: dict[str, str] = {}
        names = np.array([first_spelling.setdefault(_comparable(name), name) for name in spellings], dtype=object)
        if "" in first_spelling and len(first_spelling) > 1:
            row = self._layout.rows[int((tickers == "").to_numpy().argmax())]
            raise self._sheet.error(row, "the row names no series. Fill in its ticker, or remove it.")
        groups = tickers.groupby(names[codes], sort=False).indices
        return {str(name): (column, np.asarray(rows)) for name, rows in groups.items()}

    def _pick(self, symbol: str | None) -> str:
        names = self.names
        if symbol is None and len(names) == 1:
            return names[0]
        if symbol is None:
            raise TrendcastError(
                f"{self._sheet.name} holds {len(names)} series: {listing(names)}. "
                "Name the one to read (or give `column`), or report on them all with `all_series`."
            )
        if symbol in self._series:
            return symbol
        alike = [name for name in names if _comparable(name).lstrip("^") == _comparable(symbol).lstrip("^")]
        if not alike and self._columns.ticker is None:
            columns, wanted = self._columns.others | self._columns.closes, plain(symbol)
            alike = [name for name in columns if name and plain(name) == wanted]
            alike = alike or [name for name in columns if plain(name) in (f"{wanted} {end}" for end in _ENDINGS)]
            alike = alike or [name for name in names if wanted in self._columns.titles(columns[name])]
        if not alike and names == [""]:
            return ""  # the symbol only names the file's one series
        if len(alike) != 1:
            raise TrendcastError(f"{self._sheet.name} has no series {symbol}. It holds {listing(names)}.")
        return alike[0]

    def _refuse_faults(self, days: Ints, closes: Floats, positions: Ints) -> None:
        sheet = self._sheet
        for row in np.flatnonzero(closes < 0)[:1]:
            raise sheet.error(positions[row], f"the price {closes[row]} is negative. Correct it, or remove it.")
        # It is already tomorrow east of here.
        for row in np.flatnonzero(days > to_day(trading_days.now().date()) + 1)[:1]:
            raise sheet.error(positions[row], f"{to_date(days[row])} is in the future. Correct it, or remove it.")
        order = np.argsort(days, kind="stable")
        for before_gap in np.flatnonzero(np.diff(days[order]) > LONGEST_GAP_DAYS)[:1]:
            row = order[before_gap]
            raise sheet.error(
                positions[row], f"{to_date(days[row])} is over a century before the next date. Correct it."
            )
        if clash := first_clash(days, closes):
            one, other = clash
            if len(np.unique(days)) <= len(days) / 2 and len(days) > 4:
                raise TrendcastError(
                    f"{sheet.name} has several prices a day, as on {to_date(days[one])}: it is intraday data, "
                    "or several series without a ticker column. Export one series of daily closes."
                )
            raise sheet.error(
                positions[other],
                f"{to_date(days[one])} has the price {closes[other]} here and {closes[one]} on line "
                f"{sheet.lines[positions[one]]}. Keep one of them.",
            )


def _skipped(days: Ints, priced: Ints) -> list[Remark]:
    """One remark for each run of days with no price, as before a fund's launch."""
    empty = np.setdiff1d(days, priced)
    runs = np.split(empty, np.flatnonzero(np.diff(np.searchsorted(np.sort(priced), empty))) + 1)
    return [Remark("Rows with no price are skipped", (int(run[0]), int(run[-1]))) for run in runs if len(run)]


def _comparable(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")
