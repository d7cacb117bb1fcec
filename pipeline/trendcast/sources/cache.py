"""The price cache: `date,close` for each symbol, beside a JSON file with all else that is known of it."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import orjson
import pandas as pd

from trendcast.dates.days import to_date, to_day, to_stamps
from trendcast.dates.trading_days import Bell
from trendcast.errors import TrendcastError
from trendcast.series.history import History, Source
from trendcast.series.remarks import Remark
from trendcast.sources.merging import merged
from trendcast.sources.providers import Loan, Quotes
from trendcast.sources.symbols import yahoo_source
from trendcast.storage.atomic import locked, set_aside, write_atomically
from trendcast.storage.csv_text import csv_chunks
from trendcast.storage.slugs import symbol_slug

log = logging.getLogger(__name__)


class DamagedCache(TrendcastError):
    pass


def parse_closes(content: bytes, source: Source) -> History:
    """Read a file in the cache's own format, as it was written or as an editor saved it. Else `ValueError`."""
    text = content.decode("utf-8-sig").replace("\r", "")
    rows = text.rstrip(", \t\n")
    cells = rows.replace(",", "\n").split("\n")
    is_cut = "\n" not in text[len(rows) :]
    if is_cut or cells[:2] != ["date", "close"] or len(cells) % 2 or set(map(len, cells[2::2])) != {10}:
        raise ValueError("it is not whole rows of date,close")
    days, closes = np.array(cells[2::2], "datetime64[D]").view(np.int64), np.array(cells[3::2], np.float64)
    if not ((np.diff(days) > 0).all() and np.isfinite(closes).all() and (closes > 0).all()):
        raise ValueError("its dates are out of order, or a price is not positive")
    return History(days, closes, source)


class PriceCache:
    def __init__(self, data_dir: Path, symbol: str) -> None:
        self.symbol = symbol
        self._closes = data_dir / "prices" / f"{symbol_slug(symbol)}.csv"
        self._details = self._closes.with_suffix(".json")
        self._last_read: tuple[bytes, History] | None = None  # an update reads again, under the lock

    def read(self) -> Quotes | None:
        if not self._closes.exists():
            return None
        content, nameless = self._closes.read_bytes(), yahoo_source(self.symbol, None, None, None, None)
        try:
            if self._last_read is None or self._last_read[0] != content:
                self._last_read = content, parse_closes(content, nameless)
        except ValueError as error:
            raise DamagedCache(f"The cache {self._closes} is damaged ({error}).") from None
        try:
            return _with_details(self._last_read[1], orjson.loads(self._details.read_text("utf-8-sig")))
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return Quotes(self._last_read[1])  # the next download restores the details

    def update(self, fresh: Quotes, vet: Callable[[Quotes], Quotes] = lambda quotes: quotes) -> Quotes:
        """Merge a download into the cache, and return the whole. `vet` has the last word, before any file changes."""
        with locked(self._closes.parent):
            try:
                cached, reason = self.read(), "superseded"
            except DamagedCache:
                cached, reason = None, "damaged"
            joined = merged(cached.without_loan(), fresh) if cached else None
            whole = vet(joined or fresh)
            if joined is None and self._closes.exists():
                kept = set_aside(self._closes, reason)
                log.warning("The cache of %s is %s, and is kept as %s.", self.symbol, reason, kept)
            write_atomically(self._details, orjson.dumps(_details(whole), option=orjson.OPT_INDENT_2) + b"\n")
            rows = pd.DataFrame({"date": to_stamps(whole.history.days), "close": whole.history.closes}, copy=False)
            write_atomically(self._closes, b"".join(csv_chunks(rows)))
        return whole


def _details(quotes: Quotes) -> dict[str, object]:
    source = quotes.history.source
    return {name: getattr(source, name) for name in ("symbol", "name", "currency", "exchange", "instrument")} | {
        "bell": quotes.bell and quotes.bell._asdict(),
        "loan": quotes.loan and {"credit": quotes.loan.credit, "first": to_date(quotes.loan.first)},
        "remarks": [
            {"text": remark.text, "dates": list(map(to_date, remark.days)), "detail": remark.detail}
            for remark in source.remarks
            if remark.days
        ],
        "dividends": {str(to_date(day)): paid for day, paid in sorted(quotes.dividends.items())},
        "gains": {str(to_date(day)): paid for day, paid in sorted(quotes.gains.items())},
    }


def _with_details(history: History, details: Any) -> Quotes:
    """Only the name, currency and exchange are in every cache."""
    facts = details["name"], details["currency"], details["exchange"], details.get("instrument")
    remarks = (
        Remark(str(remark["text"]), (_day(remark["dates"][0]), _day(remark["dates"][1])), str(remark["detail"]))
        for remark in details.get("remarks", [])
    )
    dividends, gains = (
        {_day(when): float("nan" if paid is None else paid) for when, paid in details.get(kind, {}).items()}
        for kind in ("dividends", "gains")
    )
    bell, loan = details.get("bell"), details.get("loan")
    return Quotes(
        replace(history, source=yahoo_source(history.source.symbol, *facts)).noting(*remarks),
        Bell(ZoneInfo(bell["zone"]).key, int(bell["seconds"])) if bell else None,
        dividends,
        gains,
        loan=Loan(str(loan["credit"]), _day(loan["first"]))
        if loan and _day(loan["first"]) in history.days[1:]
        else None,
    )


def _day(text: str) -> int:
    return to_day(date.fromisoformat(text))
