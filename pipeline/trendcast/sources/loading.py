"""From the options to a history: which source, which dates, and in which money."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from trendcast.dates import trading_days
from trendcast.errors import TrendcastError
from trendcast.series.history import History
from trendcast.series.quality import oddities
from trendcast.settings import DEFAULT_SYMBOL, Settings
from trendcast.sources.files.opening import read_sheet
from trendcast.sources.files.price_file import PriceFile
from trendcast.sources.inflation import deflated
from trendcast.sources.market import NothingCached, market_history
from trendcast.sources.sample import sample_history

OVERDUE_DAYS = 3  # so that Easter does not make a file stale


class Loader:
    """Reads each file once, however many series come from it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._file = self._open(settings.csv, settings.column) if settings.csv else None
        self._price_index = self._read_price_index(settings.cpi) if settings.cpi else None

    def symbols(self, named: list[str]) -> list[str | None]:
        """Everything to report on, once each. None stands for the source's default."""
        symbols = [symbol.strip() for symbol in named if symbol.strip()]
        if self._settings.symbols_file:
            symbols += _listed_symbols(self._settings.symbols_file)
        if self._file is None:
            symbols = [symbol.upper() for symbol in symbols]
        elif self._settings.all_series:
            symbols += filter(None, self._file.names)
        elif self._file.names == [""] and len(set(symbols)) > 1:
            raise TrendcastError(f"{self._settings.csv} holds one series, so it takes at most one symbol.")
        return [*dict.fromkeys(symbols)] or [None]

    def load(self, symbol: str | None, *, or_sample: bool = False) -> History:
        """`or_sample` lets a first run with no symbol, no network and no cache use the sample."""
        settings = self._settings
        if self._file is not None:
            history = self._file.history(symbol)
        elif settings.sample:
            if symbol and symbol.upper() != DEFAULT_SYMBOL:
                raise TrendcastError(f"The sample holds only {DEFAULT_SYMBOL}, not {symbol}.")
            history = sample_history()
        else:
            try:
                history = market_history(DEFAULT_SYMBOL if symbol is None else symbol, settings)
            except NothingCached as error:
                if symbol is not None or not or_sample or settings.require_fresh:
                    raise
                history = sample_history().noting(str(error))
        return self.prepared(history)

    def prepared(self, history: History) -> History:
        """Adjusted, and with what a reader should know of its age and its oddities."""
        history = self.adjusted(_aged(history, self._settings))
        return history.noting(*oddities(history))

    def adjusted(self, history: History) -> History:
        """Cut to the chosen dates, and deflated."""
        if self._settings.start or self._settings.as_of:
            history = history.between(self._settings.start, self._settings.as_of)
        if self._price_index is None:
            return history
        if history.source.money_of:
            raise TrendcastError(f"{history.source.name} is in real terms already. Leave out the price index.")
        return deflated(history, self._price_index)

    def _open(self, path: Path, column: str | None) -> PriceFile:
        return PriceFile(path, column, self._settings.date_order, self._settings.decimal)

    def _read_price_index(self, path: Path) -> History:
        try:
            return self._open(path, self._settings.cpi_column).history()
        except TrendcastError as error:
            remedy = re.sub(r"Name the one to read.*", "Pick one with `column`.", str(error))
            raise TrendcastError(remedy.replace("`column`", "`cpi_column`")) from None


def _listed_symbols(path: Path) -> list[str]:
    """The first cell of each line, or all of a lone line, apart from comments and a heading."""
    sheet = read_sheet(path)
    cells = [re.split(r"[\s,;#]", cell)[0] for cell in sheet.column(0, sheet.all_rows)]
    if len(cells) == 1:
        cells = re.split(r"[\s,;]", " ".join(sheet.row(0)).partition("#")[0])
    symbols = [cell for cell in cells if cell and cell.lower() not in ("symbol", "symbols", "ticker", "tickers")]
    if not symbols:
        raise TrendcastError(f"{path.name} lists no symbols.")
    return symbols


def _aged(history: History, settings: Settings) -> History:
    """Marks as stale what has no exchange calendar to be judged by, once it is well overdue."""
    if history.source.kind == "yahoo":
        return history
    replayed = date.fromisoformat(history.source.as_of) if history.source.as_of else date.max
    due = min(settings.as_of or replayed, trading_days.now().date())
    if history.is_daily:
        stale = bool(np.busday_count(history.date_at(-1), due) > OVERDUE_DAYS)
    else:  # monthly figures are often dated the 1st, and published after the month's end
        stale = (due - history.date_at(-1)).days > OVERDUE_DAYS + 2 * history.spacing_days[-1]
    if stale and settings.require_fresh:
        raise TrendcastError(f"The prices of {history.source.name} end on {history.date_at(-1)}. Get newer ones.")
    return replace(history, source=replace(history.source, stale=bool(stale)))
