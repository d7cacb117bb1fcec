"""A published table by date, cached like prices: written whole, merged, and used when its source is down."""

import io
import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from trendcast.errors import SourceUnavailable
from trendcast.options.groups import DownloadOptions
from trendcast.sources import web
from trendcast.storage.atomic import locked, set_aside, write_atomically
from trendcast.storage.csv_text import csv_chunks

REST_SECONDS = 60  # a run on many series asks each publisher once, whatever it answers
_DATE_COLUMNS = "date", "Date", "TIME_PERIOD", "observation_date"
_last_asked: dict[Path, tuple[float, str]] = {}  # when, and what went wrong
_asking = threading.Lock()


@dataclass(frozen=True)
class Table:
    name: str  # of its file in the cache
    credit: str
    url: str
    columns: tuple[str, ...] = ()  # by default all
    is_index: bool = False  # its publisher may rebase it
    good_for_hours: float = 24  # after a download, however early it ends


def bis(flow: str, key: str, *, is_index: bool = False) -> Table:
    url = f"https://stats.bis.org/api/v1/data/{flow}/{key}/all?format=csv"
    return Table(f"bis_{flow}_{key}".lower(), "the BIS", url, ("OBS_VALUE",), is_index)


def fred(series: str, *, is_index: bool = False) -> Table:
    url = f"https://fred.stlouisfed.org/graph/fredgraph.csv?id={series}"
    return Table(f"fred_{series.lower()}", "FRED", url, (series,), is_index)


def first_available(
    tables: Sequence[Table], until: date, options: DownloadOptions, timeout: float = web.TIMEOUT_SECONDS
) -> tuple[pd.DataFrame, str]:
    """The first of these that reaches `until` or can be downloaded, or else the newest cache; and its credit."""
    failures, behind = [], []
    for table in tables:
        path = Path(options["data_dir"], "reference", f"{table.name}.csv").resolve()
        cached, failure = _cached(path), "`offline` forbids a download"
        if cached is not None and not options["refresh"]:
            hours = (time.time() - path.stat().st_mtime) / 3600
            if cached.index[-1].date() >= until or hours < table.good_for_hours:
                return cached, table.credit
        if not options["offline"]:
            with _asking:
                failure = _update(table, path, timeout)
        if (rows := _cached(path)) is not None:
            if not failure:
                return rows, table.credit
            behind.append((rows, table.credit))
        failures.append(failure or f"its cache {path.name} has gone")
    if behind:
        return max(behind, key=lambda found: found[0].index[-1])
    raise SourceUnavailable(f"{' and '.join(dict.fromkeys(failures))}, and nothing is cached")


def _update(table: Table, path: Path, timeout: float) -> str:
    """What went wrong, if anything."""
    asked, failure = _last_asked.get(path, (-np.inf, ""))
    if time.monotonic() - asked < REST_SECONDS and (failure or _cached(path) is not None):
        return failure
    try:
        rows, failure = _parsed(web.download(table.url, timeout), table.columns), ""
    except SourceUnavailable as error:
        failure = str(error)
    except ValueError:
        failure = f"{table.credit} sent no usable table"
    else:
        with locked(path.parent):
            write_atomically(path, b"".join(csv_chunks(_merged(rows, path, table).reset_index())))
            path.touch()  # its age tells when to ask again
    _last_asked[path] = time.monotonic(), failure
    return failure


def _merged(fresh: pd.DataFrame, path: Path, table: Table) -> pd.DataFrame:
    cached = _cached(path)
    if cached is None:
        if path.exists():
            logging.getLogger("trendcast").warning("A damaged cache is kept as %s.", set_aside(path, "damaged"))
        return fresh
    return fresh.combine_first(cached * (fresh / cached).median() if table.is_index else cached).dropna(how="all")


def _cached(path: Path) -> pd.DataFrame | None:
    return _read(path.read_bytes()) if path.exists() else None


@lru_cache(maxsize=16)
def _read(content: bytes) -> pd.DataFrame | None:
    try:
        return _parsed(content) if content.endswith(b"\n") else None
    except ValueError:
        return None


def _parsed(content: bytes, columns: tuple[str, ...] = ()) -> pd.DataFrame:
    """Raises ValueError for anything but a table of numbers by date."""
    try:
        packing: Literal["zip"] | None = "zip" if content.startswith(b"PK") else None
        table = pd.read_csv(io.BytesIO(content), compression=packing, na_values=".")
        dates = pd.to_datetime(table.pop(next(name for name in _DATE_COLUMNS if name in table)), format="ISO8601")
        rows: pd.DataFrame = (table[list(columns)] if columns else table).astype(float)
    except (KeyError, StopIteration, BadZipFile) as error:
        raise ValueError(error) from None
    rows = rows.set_axis(pd.DatetimeIndex(dates, name="date")).dropna(how="all").dropna(how="all", axis=1)
    if rows.empty or rows.index.hasnans or rows.index.has_duplicates:
        raise ValueError("no one row for each date")
    return rows.sort_index()
