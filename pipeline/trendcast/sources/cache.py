"""The price cache: `date,close` for each symbol, beside a JSON file with its name."""

import logging
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from trendcast.dates.days import to_date, to_day
from trendcast.dates.trading_days import Bell
from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.numerics.arrays import Flags
from trendcast.series.history import History, Source
from trendcast.sources.providers import Quotes
from trendcast.sources.symbols import yahoo_source
from trendcast.storage.atomic import locked, set_aside, write_atomically
from trendcast.storage.csv_text import csv_chunks
from trendcast.storage.slugs import symbol_slug

log = logging.getLogger(__name__)

SAME_PRICE = 1e-3  # wider than rounding to cents, narrower than any split
CORRECTED_SHARE = 0.05  # of the shared days; if more have changed, it is not a few corrections
OTHER_BASIS = 0.1  # no correction moves three days in a row by this much
FEWEST_FOR_A_RATIO = 5  # shared days
SCRAP_DAYS = 250  # a shorter reply is a fault at Yahoo, not a new history
_EVENTS = "dividends", "gains", "splits"


class DamagedCache(TrendcastError):
    pass


def parse_closes(content: bytes, source: Source) -> History:
    """Read a file in the cache's own format. Anything else raises `ValueError`."""
    header, *cells = content.decode().replace("\r", "").replace("date,close\n", "\n", 1).replace(",", "\n").split("\n")
    if header or not cells or cells.pop() or len(cells) % 2 or set(map(len, cells[::2])) != {10}:
        raise ValueError("it is not whole rows of date,close")
    days, closes = np.array(cells[::2], "datetime64[D]").view(np.int64), np.array(cells[1::2], np.float64)
    if not ((np.diff(days) > 0).all() and np.isfinite(closes).all() and (closes > 0).all()):
        raise ValueError("its dates are out of order, or a price is not positive")
    return History(days, closes, source)


class PriceCache:
    def __init__(self, data_dir: Path, symbol: str) -> None:
        self._symbol = symbol
        self._closes = data_dir / "prices" / f"{symbol_slug(symbol)}.csv"
        self._details = self._closes.with_suffix(".json")

    def read(self) -> Quotes | None:
        if not self._closes.exists():
            return None
        try:
            history = parse_closes(self._closes.read_bytes(), yahoo_source(self._symbol, None, None, None, None))
        except ValueError as error:
            raise DamagedCache(f"The cache {self._closes} is damaged ({error}).") from None
        try:
            return _with_details(history, orjson.loads(self._details.read_text("utf-8-sig")))
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return Quotes(history)  # the next download restores the details

    def update(self, fresh: Quotes | History) -> Quotes:
        """Merge a download into the cache, and return the whole."""
        fresh = Quotes(fresh) if isinstance(fresh, History) else fresh
        with locked(self._closes.parent):
            try:
                cached = self.read()
                merged = fresh.history if cached is None else merge(cached.history, fresh.history)
            except DamagedCache as error:
                log.warning("%s It is kept as %s.", error, set_aside(self._closes, "damaged").name)
                merged = fresh.history
            if merged is None:
                kept = set_aside(self._closes, "superseded")
                log.warning("Yahoo's %s no longer matches the cache, which is kept as %s.", self._symbol, kept)
                merged = fresh.history
            write_atomically(self._details, orjson.dumps(_details(fresh), option=orjson.OPT_INDENT_2) + b"\n")
            write_atomically(self._closes, b"".join(csv_chunks(merged.to_series().reset_index())))
        return replace(fresh, history=merged)


def _details(quotes: Quotes) -> dict[str, object]:
    source = quotes.history.source
    facts = {name: getattr(source, name) for name in ("symbol", "name", "currency", "exchange", "instrument")}
    events = {
        kind: {str(to_date(day)): size for day, size in sorted(getattr(quotes, kind).items())} for kind in _EVENTS
    }
    return facts | events | {"bell": quotes.bell and list(quotes.bell)}


def _with_details(history: History, details: Any) -> Quotes:
    facts = details["name"], details["currency"], details["exchange"], details.get("instrument")
    events = (
        {_day(when): float("nan" if size is None else size) for when, size in details.get(kind, {}).items()}
        for kind in _EVENTS
    )
    bell = Bell(*details["bell"]) if details.get("bell") else None
    return Quotes(replace(history, source=yahoo_source(history.source.symbol, *facts)), bell, *events)


def _day(text: str) -> int:
    return to_day(date.fromisoformat(text))


def merge(cached: History, fresh: History) -> History | None:
    """The download plus the days that only the cache has, or None if no one ratio relates the two."""
    only_cached = ~np.isin(cached.days, fresh.days)
    ratio = _ratio(cached, fresh, only_cached)
    if ratio is None:
        if len(fresh) < min(len(cached) / 2, SCRAP_DAYS):
            raise SourceUnavailable(f"Yahoo sent only {len(fresh)} days, which cannot be matched with the cache")
        return None
    days = np.concatenate([fresh.days, cached.days[only_cached]])
    closes = np.concatenate([fresh.closes, cached.closes[only_cached] * ratio])
    return History.validated(days, closes, fresh.source)


def _ratio(cached: History, fresh: History, only_cached: Flags) -> float | None:
    """What turns the cache's basis into the download's, if the shared days agree apart from corrections."""
    ratios = fresh.closes[np.isin(fresh.days, cached.days)] / cached.closes[~only_cached]
    if len(ratios) < FEWEST_FOR_A_RATIO:
        return 1.0 if len(ratios) and np.allclose(ratios, 1, atol=SAME_PRICE) else None
    ratio = float(np.median(ratios))
    change = np.abs(ratios / ratio - 1)
    differs = change > SAME_PRICE
    # Corrections are few and scattered. A changed run beside a day to be kept leaves that day's basis in doubt.
    in_doubt = differs & _beside(differs) & _beside(only_cached)[~only_cached]
    rebased_run = np.convolve(change > OTHER_BASIS, np.ones(3)).max() == 3
    if differs.sum() > max(CORRECTED_SHARE * len(ratios), 2) or in_doubt.any() or rebased_run:
        return None
    return ratio if abs(ratio - 1) > SAME_PRICE else 1.0


def _beside(flags: Flags) -> Flags:
    return np.convolve(flags, [1, 0, 1], "same") > 0
