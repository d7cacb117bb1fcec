"""The price cache: `date,close` for each symbol, beside a JSON file with its name."""

import logging
from pathlib import Path

import numpy as np
import orjson

from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.numerics.arrays import Flags
from trendcast.series.history import History, Source
from trendcast.storage.atomic import locked, set_aside, write_atomically
from trendcast.storage.csv_text import csv_chunks
from trendcast.storage.slugs import symbol_slug

log = logging.getLogger(__name__)

SAME_PRICE = 1e-3  # wider than rounding to cents, narrower than any split
CORRECTED_SHARE = 0.05  # of the shared days; if more have changed, it is not a few corrections
OTHER_BASIS = 0.1  # no correction moves three days in a row by this much
FEWEST_FOR_A_RATIO = 5  # shared days
SCRAP_DAYS = 250  # a shorter reply is a fault at Yahoo, not a new history


class DamagedCache(TrendcastError):
    pass


def yahoo_source(symbol: str, name: str | None, currency: str | None, exchange: str | None) -> Source:
    return Source(
        str(name or symbol),
        "provider",
        symbol_slug(symbol),
        symbol,
        credit="Yahoo Finance",
        currency=currency or "",
        exchange=exchange or "",
        real=False,
    )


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

    def read(self) -> History | None:
        if not self._closes.exists():
            return None
        try:
            return parse_closes(self._closes.read_bytes(), self._source())
        except ValueError as error:
            raise DamagedCache(f"The cache {self._closes} is damaged ({error}).") from None

    def update(self, fresh: History) -> History:
        """Merge a download into the cache, and return the whole."""
        with locked(self._closes.parent):
            try:
                cached = self.read()
                merged = fresh if cached is None else merge(cached, fresh)
            except DamagedCache as error:
                log.warning("%s It is kept as %s.", error, set_aside(self._closes, "damaged").name)
                merged = fresh
            if merged is None:
                kept = set_aside(self._closes, "superseded")
                log.warning("Yahoo's %s no longer matches the cache, which is kept as %s.", self._symbol, kept)
                merged = fresh
            details = {name: getattr(fresh.source, name) for name in ("symbol", "name", "currency", "exchange")}
            write_atomically(self._details, orjson.dumps(details, option=orjson.OPT_INDENT_2) + b"\n")
            write_atomically(self._closes, b"".join(csv_chunks(merged.to_series().reset_index())))
        return merged

    def _source(self) -> Source:
        try:
            details = orjson.loads(self._details.read_bytes())
            return yahoo_source(self._symbol, details["name"], details["currency"], details["exchange"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return yahoo_source(self._symbol, None, None, None)  # the next download restores the details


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
