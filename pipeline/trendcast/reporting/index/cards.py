"""What the index needs beyond a page's JSON. It is kept in hidden files beside the pages."""

import base64
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson

from trendcast.errors import TrendcastError
from trendcast.reporting.index.returns import Returns, weekly_closes
from trendcast.series.history import History
from trendcast.storage.atomic import locked, write_atomically

PLACES = ".places"
PLAN = "/plan"  # ends the key of a plan's place, after that of its series
KEPT_DAYS = 90  # of changes
DAMAGE = ValueError, TypeError, LookupError, AttributeError, ArithmeticError, TrendcastError

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class Change:
    series: str  # the page's slug
    date: str
    event: str
    text: str


@dataclass(frozen=True)
class Card:
    last_date: date
    returns: Returns
    weekly: bytes  # see `weekly_closes`
    changes: list[Change]

    @classmethod
    def of(cls, history: History, changes: list[Change]) -> "Card":
        return cls(history.date_at(-1), Returns.of(history), weekly_closes(history).tobytes(), changes)


@dataclass(frozen=True)
class Place:
    """Of one job in the folder."""

    page: str = ""  # the file that it last wrote
    watchlist: str = ""  # whose entry it is
    view: str = ""  # the windows and horizons that the page has
    left: bool = False  # its watchlist
    label: str = ""
    failure: str = ""  # of its last run


def write_card(page: Path, card: Card) -> None:
    with locked(page.parent):
        write_atomically(card_path(page), orjson.dumps(card, default=lambda raw: base64.b64encode(raw).decode()))


def card_path(page: Path) -> Path:
    return page.with_name(f".{page.stem}.card")


def read_card(page: Path) -> Card | None:
    def card(stored: Any) -> Card:
        figures = {name: None if value is None else float(value) for name, value in stored["returns"].items()}
        changes = [Change(**{name: str(value) for name, value in each.items()}) for each in stored["changes"]]
        changes.sort(key=lambda change: date.fromisoformat(change.date))
        weekly = np.frombuffer(base64.b64decode(stored["weekly"]), "<f4").tobytes()
        return Card(date.fromisoformat(stored["last_date"]), Returns(**figures), weekly, changes)

    return _read(card_path(page), card)


def read_places(folder: Path) -> dict[str, Place]:
    def places(stored: Any) -> dict[str, Place]:
        return {
            key: Place(**{name: type(getattr(Place, name))(value) for name, value in place.items()})
            for key, place in stored.items()
        }

    return _read(folder / PLACES, places) or {}


def _read(path: Path, parse: Callable[[Any], Stored]) -> Stored | None:
    try:
        return parse(orjson.loads(path.read_bytes()))
    except OSError:
        return None
    except DAMAGE:
        logging.getLogger("trendcast").warning("%s is damaged, and is ignored until a run writes it again.", path)
        return None
