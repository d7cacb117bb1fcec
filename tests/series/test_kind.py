import json
from dataclasses import replace

import numpy as np
import pytest

import trendcast
from made_up import walk
from trendcast.series.history import History, Source
from trendcast.series.kind import KINDS, kind_of, kinds_through


def history_of(closes, **facts):
    days = closes.index.to_numpy().astype("datetime64[D]").astype(np.int64)
    return History(days, closes.to_numpy(), replace(Source("Prices", "provider", "prices"), **facts))


@pytest.mark.parametrize(
    ("instrument", "symbol", "name", "kind"),
    [
        ("INDEX", "^GSPC", "S&P 500", "stocks"),
        ("INDEX", "^SP500LVOL", "S&P 500 Low Volatility Index", "stocks"),
        ("INDEX", "^XAU", "PHLX Gold/Silver Sector", "stocks"),
        ("INDEX", "^VIX", "", "volatility"),
        ("INDEX", "^VXEEM", "CBOE Emerging Markets ETF Volatility", "volatility"),
        ("INDEX", "^IRX", "13 WEEK TREASURY BILL", "rate"),
        ("INDEX", "^X", "Treasury Yield 30 Years", "rate"),
        ("INDEX", "^X", "High Yield Corporate Bond Index", "bonds"),
        ("INDEX", "DX-Y.NYB", "US Dollar Index", "currency"),
        ("INDEX", "^BCOM", "Bloomberg Commodity Index", "commodity"),
        ("FUTURE", "GC=F", "Gold Apr 25", "commodity"),
        ("FUTURE", "ES=F", "E-Mini S&P 500", "stocks"),
        ("FUTURE", "ZN=F", "10-Year T-Note Futures", "bonds"),
        ("FUTURE", "6E=F", "Euro FX Futures", "currency"),
        ("EQUITY", "GOLD", "Barrick Gold Corporation", "stocks"),
        ("ETF", "TLT", "iShares 20+ Year Treasury Bond ETF", "bonds"),
        ("ETF", "SGOV", "iShares 0-3 Month Treasury Bond ETF", "cash"),
        ("ETF", "GLD", "SPDR Gold Shares", "commodity"),
        ("ETF", "IBIT", "iShares Bitcoin Trust ETF", "crypto"),
        ("CURRENCY", "EURUSD=X", "EUR/USD", "currency"),
        ("CRYPTOCURRENCY", "ETH-EUR", "Ethereum EUR", "crypto"),
        ("", "^TNX", "^TNX", "rate"),
        ("", "JPY=X", "JPY=X", "currency"),
    ],
)
def test_the_provider_tells_the_kind_whatever_the_prices(instrument, symbol, name, kind):
    for volatility in (0.001, 0.3):
        history = history_of(walk(volatility=volatility), instrument=instrument, symbol=symbol, name=name)
        assert kind_of(history) == kind
        assert kind_of(history.described(kind="rate")) == "rate"


@pytest.mark.parametrize("freq", ["B", "W", "ME"])
@pytest.mark.parametrize(
    "facts",
    [
        {"name": "Gold and bonds.csv"},
        {"instrument": "ETF", "name": "VanEck Gold Miners ETF"},
        {"instrument": "MUTUALFUND", "name": "Goldman Sachs Fund"},
        {"instrument": "ETF", "name": "World and Total Bond", "weights": (("World", 0.6), ("Total Bond", 0.4))},
    ],
)
def test_the_prices_tell_the_rest(facts, freq):
    sizes = {0: "cash", 0.012: "cash", 0.018: "bonds", 0.065: "bonds", 0.085: "stocks", 0.9: "stocks"}
    assert {size: kind_of(history_of(walk(freq=freq, volatility=size), **facts)) for size in sizes} == sizes


def test_each_close_has_the_kind_that_was_known_then():
    closes = walk(volatility=0.002)
    closes.iloc[300:] *= walk(300, volatility=0.4, first=1).to_numpy()
    kinds = [KINDS[position] for position in kinds_through(history_of(closes))]
    assert kinds[20::20] == [kind_of(history_of(closes.iloc[: last + 1])) for last in range(20, 600, 20)]
    assert list(dict.fromkeys(kinds[20:])) == ["cash", "bonds", "stocks"]


def test_cash_stays_cash_in_another_currency():
    converted = history_of(walk(volatility=0.002)).scaled("currency", walk(seed=1, volatility=0.1).to_numpy())
    assert kind_of(converted) == "cash"


def test_a_name_of_ones_own_changes_no_kind_and_a_mix_keeps_one_that_its_parts_share(yahoo):
    yahoo.closes |= dict.fromkeys(["FUND", "A-USD", "B-USD"], walk())
    yahoo.meta = {"FUND": {"instrumentType": "ETF"}} | {
        coin: {"instrumentType": "CRYPTOCURRENCY"} for coin in ("A-USD", "B-USD")
    }
    assert json.loads(trendcast.report("FUND", name="Gold").with_suffix(".json").read_bytes())["kind"] == "stocks"
    assert trendcast.analyse(["A-USD", "B-USD"], weights="50,50").summary.kind == "crypto"
