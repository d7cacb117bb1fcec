"""The tests' loopback stand-in for the providers, with made-up funds that are up to date."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from measuring import walk
from trendcast.dates.trading_days import Market

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from loopback import FakeYahoo
from published import bis, ecb

THIRTY_YEARS = 7800


def funds(count: int) -> dict[str, pd.Series]:
    days = pd.bdate_range(end=Market("SNP").finished_after(date.min)[-1], periods=THIRTY_YEARS, name="date")
    return {f"F{seed}": walk(THIRTY_YEARS, seed).set_axis(days) for seed in range(count)}


@contextmanager
def stand_in(closes: dict[str, pd.Series]) -> Iterator[FakeYahoo]:
    with FakeYahoo(Path.cwd()) as yahoo, patch.dict(os.environ, yahoo.environment | {"no_proxy": "127.0.0.1"}):
        (rates,) = funds(1).values()
        yahoo.closes |= closes
        yahoo.meta |= {symbol: {"instrumentType": "ETF"} for symbol in closes}
        yahoo.tables |= {
            "eurofxref": ecb((rates**0.1).to_frame("USD")),
            "WS_": bis(rates.resample("MS").last() * 0 + 3),
        }
        yield yahoo
