"""What kind of thing a series is: as the user says, else as its provider does, else as its prices suggest."""

import re
from dataclasses import replace
from typing import get_args

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.numerics.arrays import Ints
from trendcast.options.choices import Kind
from trendcast.series.history import History, Source

KINDS: tuple[Kind, ...] = get_args(Kind)
BY_VOLATILITY: dict[Kind, float] = {"cash": 0.0, "bonds": 0.015, "stocks": 0.075}  # from this much a year

_BONDS, _CRYPTO = r"\bbonds?\b|treasury|\bt-note|\bgilts?\b|\btips\b|fixed income", r"bitcoin|\bether(eum)?\b"
_FUNDS: dict[Kind | None, str] = {
    None: r"miners|mining|equit|\bstocks?\b|compan|producers|balanced",  # gold miners are not gold
    "cash": r"\bt-bill|treasury bill|\b[01]-3 month|money market|liquid reserve|overnight",
    "bonds": _BONDS,
    "crypto": _CRYPTO,
    "currency": r"currencyshares|dollar index",
    "commodity": r"\b(gold|silver|platinum|palladium|commodity|oil fund|gas fund)\b",
}
# By Yahoo's instrument type: the first pattern to match "SYMBOL name" decides. None leaves it to the prices.
_CLUES: dict[str, dict[Kind | None, str]] = {
    "INDEX": {
        "volatility": r"^\^(vx[nod]|ovx|gvz|move) |\bv?vix|vstoxx|vdax|(?<!low )(?<!high )(?<!minimum )volatility",
        "rate": r"^\^(irx|fvx|tnx|tyx) |interest rate|(treasury|bond) yield",
        "bonds": _BONDS,
        "crypto": f"{_CRYPTO}|crypto",
        "currency": r"(dollar|currency) index",
        "commodity": r"commodity|\bgsci\b",
        "stocks": "",
    },
    "FUTURE": {
        "stocks": r"s&p|nasdaq|\bdow\b|russell|nikkei",
        "bonds": _BONDS,
        "crypto": _CRYPTO,
        "currency": r"^6[a-z]=f ",
        "commodity": "",
    },
    "ETF": _FUNDS,
    "MUTUALFUND": _FUNDS,
    "EQUITY": {"stocks": ""},
    "MONEYMARKET": {"cash": ""},
    "CURRENCY": {"currency": ""},
    "CRYPTOCURRENCY": {"crypto": ""},
}
# A file, or an older cache, may give one of Yahoo's symbols without its type.
_SPELLINGS = {"INDEX": r"^\^", "FUTURE": "=F$", "CURRENCY": "=X$", "CRYPTOCURRENCY": "-USD$"}


def kind_of(history: History) -> Kind:
    """At the last close."""
    return KINDS[int(kinds_through(history)[-1])]


def kinds_through(history: History) -> Ints:
    """At each close, going by nothing later: the kind's position in KINDS."""
    if kind := history.source.kind or _listed_kind(history.source):
        return np.full(len(history), KINDS.index(kind))
    if history.layers:  # a bond fund stays one in any currency
        history = replace(history, closes=history.closes / np.exp(sum(history.layers.values())))
    # Changes of return ignore steady interest, and their mean size is little moved by one crisis.
    jolts = np.abs(np.diff(history.returns, prepend=0)).cumsum()
    returns_by_years = np.arange(len(history)) * history.clock / DAYS_PER_YEAR
    volatility = jolts * np.sqrt(np.pi / 4 / np.maximum(returns_by_years, 1e-9))
    calmer = np.searchsorted(list(BY_VOLATILITY.values()), volatility, side="right")
    kinds: Ints = np.array([KINDS.index(kind) for kind in BY_VOLATILITY]).take(calmer - 1)
    return kinds


def _listed_kind(source: Source) -> Kind | None:
    spelt = (instrument for instrument, pattern in _SPELLINGS.items() if re.search(pattern, source.symbol))
    clues = _CLUES.get(source.instrument or next(spelt, ""), {})
    text = "" if source.weights else f"{source.symbol} {source.listed_as or source.name}".lower()
    return next((kind for kind, pattern in clues.items() if re.search(pattern, text)), None)
