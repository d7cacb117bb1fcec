"""From the options to quoted closes: which series there are, and each one cut to its dates and checked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import cast

import pandas as pd

from trendcast.errors import TrendcastError
from trendcast.options.choices import DEFAULT_SYMBOL
from trendcast.options.groups import PriceOptions, SourceOptions, as_of, date_order
from trendcast.series.freshness import is_stale
from trendcast.series.history import History
from trendcast.series.quality import checked
from trendcast.sources.files.opening import read_sheet
from trendcast.sources.files.price_file import PriceFile
from trendcast.sources.frames import series_history
from trendcast.sources.market import NothingCached, market_history
from trendcast.sources.sample import sample_history

_TABLES = {".csv", ".tsv", ".txt", ".xls", ".xlsx", ".gz", ".zip"}  # what is read of a folder


@dataclass(frozen=True, eq=False)
class Pick:
    """One series to load. With nothing set, it is the default symbol."""

    symbol: str | None = None
    file: Path | None = None
    series: pd.Series[float] | None = None

    @property
    def label(self) -> str:
        return self.symbol or (self.file.name if self.file else "")


class Loader:
    """Reads a file once, however many series in a row come from it."""

    def __init__(self) -> None:
        self._last_file: dict[object, PriceFile] = {}

    def picks(self, named: Sequence[str], options: PriceOptions) -> list[Pick]:
        """Each series once."""
        symbols = [symbol.strip() for symbol in named if symbol.strip()]
        if options["symbols_file"]:
            symbols += _listed_symbols(Path(options["symbols_file"]))
        files = [file for path in cast(list[Path], options["csv"] or []) for file in _files_at(path)]
        if not files:
            return [Pick(symbol) for symbol in dict.fromkeys(map(str.upper, symbols))] or [Pick()]
        if len(files) > 1 and symbols:
            raise TrendcastError("With several files, name no symbols: each file gives its series.")
        picks = []
        for file in dict.fromkeys(files):
            names = self._open(file, options).names if options["all_series"] or len(files) == 1 else []
            if names == [""] and len(set(symbols)) > 1:
                raise TrendcastError(f"{file} holds one series, so it takes at most one symbol.")
            wanted = [*symbols, *filter(None, names if options["all_series"] else [])]
            picks += [Pick(symbol, file) for symbol in dict.fromkeys(wanted)] or [Pick(file=file)]
        return picks

    def load(self, pick: Pick, options: PriceOptions, *, or_sample: bool = False) -> History:
        """`or_sample` lets a first run with no symbol, no network and no cache use the sample."""
        if pick.series is not None:
            history = series_history(pick.series).described(dividends=options["dividends"])
        elif pick.file:
            history = self._open(pick.file, options).history(pick.symbol)
        elif options["sample"]:
            if pick.symbol not in (None, DEFAULT_SYMBOL):
                raise TrendcastError(f"The sample holds only {DEFAULT_SYMBOL}, not {pick.symbol}.")
            history = sample_history()
        else:
            try:
                history = market_history(pick.symbol or DEFAULT_SYMBOL, options)
            except NothingCached as error:
                if pick.symbol or not or_sample or options["require_fresh"]:
                    raise
                history = sample_history().noting(str(error))
        if quoted_in := options["quoted_in"]:
            if history.source.currency not in ("", quoted_in):
                raise TrendcastError(f"{history.source.name} is in {history.source.currency}. Leave out `quoted_in`.")
            history = history.described(currency=quoted_in)
        return admitted(history, options)

    def _open(self, path: Path, options: PriceOptions) -> PriceFile:
        how = path, options["column"], date_order(options), options["decimal"], bool(options["dividends"])
        if how not in self._last_file:
            self._last_file = {how: PriceFile(*how)}
        return self._last_file[how]


def admitted(history: History, options: SourceOptions) -> History:
    """What every source passes through."""
    history = history.between(cast(date | None, options["start"]), as_of(options))
    if not options["trust_prices"]:
        history = checked(history)
    if options["require_fresh"] and is_stale(history, as_of(options)):
        raise TrendcastError(f"The prices of {history.source.name} end on {history.date_at(-1)}. Get newer ones.")
    return history


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.glob("[!.~]*") if file.suffix.lower() in _TABLES)
    if not files:
        raise TrendcastError(f"The folder {path} holds no file that ends in {', '.join(sorted(_TABLES))}.")
    return files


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
