"""The watchlist: a file that says which series to report on, and with which options."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

from trendcast.errors import TrendcastError
from trendcast.options import readers
from trendcast.options.daily import CONFIG_VARIABLE, PATH_READERS, WATCHLIST, ServeOptions, Settings
from trendcast.options.declaring import declared, is_set, settled
from trendcast.options.groups import ReportOptions
from trendcast.options.signatures import completed
from trendcast.running.jobs import Job, jobs_of
from trendcast.sources.loading import Loader, Pick

_OPTIONS = declared(ServeOptions)
_FOLDERS = "data_dir", "reports_dir"
_SOURCES = "symbols", "csv", "symbols_file", "sample"
_OF_ONE_ENTRY = *_SOURCES, "column", "all_series", "weights", "name"
_TOP_KEYS = {*_OPTIONS, "symbols", "symbol", "series", "plan"} - {"config"}
_ENTRY_KEYS = _TOP_KEYS - {*declared(Settings), *_FOLDERS, "series"}

Given = Mapping[str, Any]


@dataclass(frozen=True)
class Watchlist:
    """As it was written, and not yet checked: a run that a bad key fails must still know whom to tell."""

    path: Path | None = None
    top: Given = field(default_factory=dict, repr=False)

    @staticmethod
    def locate(symbols: Sequence[str], given: Given) -> Path | None:
        if named := given.get("config") or os.environ.get(CONFIG_VARIABLE):
            return readers.path(named).absolute()
        return None if names_series(symbols, given) or not Path(WATCHLIST).exists() else Path(WATCHLIST).absolute()

    @classmethod
    def read(cls, path: Path | None) -> "Watchlist":
        if path is None:
            return cls()
        try:
            return cls(path, _respelled(tomllib.loads(path.read_text("utf-8-sig"))))
        except UnicodeDecodeError:
            raise TrendcastError(f"{path.name} is not in UTF-8. Save it as that.") from None
        except tomllib.TOMLDecodeError as error:
            hint = """Text needs straight quotes, as in symbol = "^GSPC", and single ones if it has backslashes."""
            raise TrendcastError(f"{path.name} is not TOML: {error}. {hint}") from None

    def settings(self, given: Given) -> Settings:
        values = _merged(self.top, given)
        secret = values.pop("notify", None)  # kept from the checks, which quote what they refuse
        with self._reading("", given):
            settings = settled(Settings, {name: values[name] for name in values.keys() & declared(Settings)})
        return cast(Settings, settings | {"notify": secret and str(secret)})

    def folder(self, name: str, given: Given) -> Path:
        """`data_dir` or `reports_dir`. It is absolute, since workers may have another working folder."""
        path = given.get(name) or self._anchored(name, self.top.get(name, _OPTIONS[name].default))
        return readers.path(str(path)).resolve()

    def jobs(self, symbols: Sequence[str], given: Given, loader: Loader) -> list[Job]:
        """The entries' jobs. Series that are named in their place take only the options at the top."""
        with self._reading("", given):
            top, tables = self._options(self.top, _TOP_KEYS), self.top.get("series", [])
        given = {**given, **{name: self.folder(name, given) for name in _FOLDERS}}
        if self.path is None or names_series(symbols, given):
            shared = {name: value for name, value in top.items() if name not in _OF_ONE_ENTRY}
            options = _completed(_merged(shared, given), own=given)
            return jobs_of(loader.picks(symbols, options), options)
        if not self.top:
            raise TrendcastError(f'{self.path.name} is empty. Restore it, or start it with symbols = ["^GSPC"].')
        tables = tables if isinstance(tables, list) else [tables]
        if "symbols" in top or not tables:
            tables = [{name: top.pop(name) for name in _OF_ONE_ENTRY if name in top} or {"sample": False}, *tables]
        if given.get("name") and len(tables) > 1:
            raise TrendcastError("`name` is for one series, or for a mix.")
        jobs = []
        for number, table in enumerate(tables, start=1):
            with self._reading(f", series {number}" * (len(tables) > 1), given):
                entry = self._options(table if isinstance(table, dict) else {"symbol": table}, _ENTRY_KEYS)
                jobs += _entry_jobs(_merged(top, entry, given), entry, loader)
        return jobs

    def _options(self, table: Given, known: set[str]) -> dict[str, Any]:
        plan = table.get("plan", {})
        if not isinstance(plan, dict):
            raise TrendcastError("`plan` must be a table, like plan = {monthly = 500}.")
        table = _respelled(table) | _respelled(plan)
        for key in (key for key in table if key not in known):
            if key in _TOP_KEYS:
                raise TrendcastError(f"`{key}` belongs at the top, above the first [[series]].")
            raise TrendcastError(no_such("key", key, _TOP_KEYS))
        options = {name: self._anchored(name, value) for name, value in table.items() if name in _OPTIONS}
        for named in (table[key] for key in ("symbol", "symbols") if key in table):
            symbols = named if isinstance(named, list) else [named]
            if not symbols or not all(type(symbol) in (str, int) and str(symbol).strip() for symbol in symbols):
                raise TrendcastError(f'{named!r} names no symbol. Write symbol = "^GSPC", or symbols = ["VT", "BND"].')
            options["symbols"] = [*options.get("symbols", []), *map(str, symbols)]
        return options

    def _anchored(self, name: str, value: Any) -> Any:
        if not self.path or _OPTIONS[name].read not in PATH_READERS:
            return value
        if isinstance(value, list):
            return [self._anchored(name, each) for each in value]
        return self.path.parent / readers.path(str(value))

    @contextmanager
    def _reading(self, place: str, given: Given) -> Iterator[None]:
        try:
            yield
        except TrendcastError as error:
            if str(error).startswith(tuple(f"`{name}` cannot be" for name in given if given[name] is not None)):
                raise  # not the file's fault
            # With quotes for backticks, which the command line turns into flags.
            raise TrendcastError(f"{self.path and self.path.name}{place}: {error}".replace("`", "'")) from None


def no_such(what: str, name: str, known: Iterable[str]) -> str:
    nearest = get_close_matches(name, known, 1)
    return f"There is no {what} {name!r}." + (f" Did you mean {nearest[0]!r}?" if nearest else "")


def names_series(symbols: Sequence[str], given: Given) -> bool:
    return bool(symbols) or any(given.get(name) for name in _SOURCES)


def _entry_jobs(values: dict[str, Any], own: Given, loader: Loader) -> list[Job]:
    if not values.keys() & _SOURCES:
        raise TrendcastError("It needs a `symbol`, `symbols` or a `csv`.")
    symbols, options = values.pop("symbols", []), _completed(values, own)
    try:
        picks = loader.picks(symbols, options)
    except (TrendcastError, OSError) as error:
        return [Unreadable([Pick(file=options["symbols_file"] or options["csv"][0])], options, error)]
    return jobs_of(picks, options)


@dataclass(frozen=True, eq=False)
class Unreadable(Job):
    """An entry whose file cannot be opened. It fails in its turn, and does not stop the others."""

    error: Exception

    def load(self, loader: Loader, *, or_sample: bool = False) -> Any:
        raise self.error


def _completed(values: Given, own: Given) -> Any:
    """An option that is there for other series, such as `rebalance` for the mixes, is left out."""

    def applies(name: str) -> bool:
        needed = _OPTIONS[name].needs if name in _OPTIONS else ""
        return name not in declared(Settings) and (name in own or needed not in _OF_ONE_ENTRY or needed in values)

    return completed(ReportOptions, {name: values[name] for name in filter(applies, values)})


def _merged(*layers: Given) -> dict[str, Any]:
    """Each layer beats those before it, and switches off what cannot be had together with its own options."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for name, option in _OPTIONS.items():
            for winner, loser in ((name, option.excludes), (option.excludes, name)):
                if is_set(layer.get(winner)):
                    merged.pop(loser, None)
        merged |= {name: value for name, value in layer.items() if value is not None}
    return merged


def _respelled(table: Given) -> dict[str, Any]:
    return {key.lower().replace("-", "_"): value for key, value in table.items()}
