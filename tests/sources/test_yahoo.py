from pathlib import Path

import exchange_calendars
import numpy as np
import pandas as pd
import pytest

import trendcast
from loopback import FAULTS
from made_up import walk
from trendcast.dates import trading_days
from trendcast.errors import LateClose

CLOSES = walk()  # to Friday 2024-06-14
CACHE = Path("data/prices/spy.csv")


@pytest.fixture(autouse=True)
def _friday_evening(clock, yahoo):
    clock("2024-06-14T22:00Z")
    yahoo.closes["SPY"] = CLOSES


def assert_closes(expected, symbol="SPY", **options):
    pd.testing.assert_series_equal(trendcast.prices(symbol, **options), expected, rtol=1e-12)


@pytest.mark.parametrize(("symbol", "currency"), [("^GSPC", "USD"), ("^AXJO", "AUD")])
def test_over_a_century_arrives_on_local_dates_and_is_kept_for_offline_runs(yahoo, symbol, currency):
    yahoo.closes[symbol] = whole = walk(28_000)
    assert_closes(whole, symbol)
    assert_closes(whole, symbol.lower(), offline=True)
    source = trendcast.analyse(symbol, offline=True).history.source
    assert (source.name, source.currency) == (f"The {symbol} index", currency)


@pytest.mark.parametrize("moment", ["2024-06-18T22:00Z", "2024-06-19T23:00Z", "2024-06-20T20:10Z"])
def test_no_request_until_the_next_close_is_final(yahoo, clock, moment):
    clock("2024-06-18T22:00Z")  # the 19th is a holiday
    yahoo.closes["SPY"] = closes = walk(end="2024-06-18")
    trendcast.prices("SPY")
    yahoo.requests.clear()
    clock(moment)
    assert_closes(closes, require_fresh=True)
    assert not yahoo.requests


@pytest.mark.parametrize("moment", ["2024-06-14T15:00Z", "2024-06-14T20:05Z"])
def test_the_bar_of_an_open_or_settling_market_is_not_a_close(clock, moment):
    clock(moment)
    assert_closes(CLOSES.iloc[:-1], require_fresh=True)


@pytest.mark.parametrize("fault", FAULTS)
def test_an_outage_falls_back_on_the_cache_and_never_blames_the_symbol(yahoo, cli, fault):
    trendcast.prices("SPY")
    yahoo.fault = fault
    done = cli("prices", "SPY", "--refresh")
    assert len(done.table) == len(CLOSES)
    assert "ends on 2024-06-14" in done.err
    assert "Try again later" in cli("prices", f"NEW{list(FAULTS).index(fault)}").refusal


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried_although_yfinance_remembers_replies(yahoo, fault):
    symbol = f"ONCE{list(FAULTS).index(fault)}"
    yahoo.closes[symbol], yahoo.fault, yahoo.faulty_requests = CLOSES, fault, 2
    assert_closes(CLOSES, symbol)


def test_a_failing_yahoo_is_left_alone_after_a_few_symbols(yahoo, cli):
    yahoo.fault = "rate limit"
    assert cli("report", *"ABCDEFG").status == 1
    assert set(yahoo.requests) == set("ABC")


def test_an_unknown_symbol_is_named_and_not_retried(yahoo, cli, monkeypatch):
    monkeypatch.setattr("trendcast.sources.providers.yahoo.RETRY_WAITS_SECONDS", ("a retry would fail on this",))
    for symbol in ("NOPE1", "NOPE2", "NOPE3"):  # yfinance takes another route for its first two
        assert f"does not know the symbol {symbol}" in cli("prices", symbol).refusal
    assert "not a Yahoo symbol" in cli("prices", "../etc").refusal
    assert not Path("data").exists()


def test_dropped_and_blanked_days_are_kept_and_corrections_are_taken(yahoo):
    trendcast.prices("SPY")
    corrected = CLOSES.copy()
    corrected.iloc[[300, -1]] *= 1.02
    sent = corrected.copy()
    sent.iloc[200], sent.iloc[201] = np.nan, 0
    yahoo.closes["SPY"] = sent.iloc[50:].drop(sent.index[400])
    assert_closes(corrected, refresh=True)


def test_after_a_split_the_days_that_only_the_cache_has_are_rescaled(yahoo):
    trendcast.prices("SPY")
    yahoo.closes["SPY"] = CLOSES.iloc[100:] / 4
    assert_closes(CLOSES / 4, refresh=True)


@pytest.mark.parametrize("rebased_rows", [110, 400, 590])
def test_a_history_on_two_bases_is_set_aside_not_spliced(yahoo, rebased_rows):
    trendcast.prices("SPY")
    before = CACHE.read_bytes()
    yahoo.closes["SPY"] = sent = (CLOSES / np.where(np.arange(600) < rebased_rows, 2, 1)).iloc[100:]
    assert_closes(sent, refresh=True)
    assert Path(f"{CACHE}.superseded-1").read_bytes() == before


def test_a_negative_close_is_left_out_with_a_note(yahoo, cli):
    yahoo.closes["SPY"] = CLOSES.mask(CLOSES.index == "2024-04-19", -37.63)
    done = cli("prices", "SPY")
    assert len(done.table) == len(CLOSES) - 1
    assert "negative, and left out: 2024-04-19" in done.err


@pytest.mark.parametrize("days", [1, 30])
def test_a_scrap_of_a_reply_does_not_displace_the_cache(yahoo, days):
    trendcast.prices("SPY")
    yahoo.closes["SPY"] = CLOSES.iloc[-days:] * np.linspace(1.01, 2, days)
    assert_closes(CLOSES, refresh=True)


@pytest.mark.parametrize("damage", [lambda text: text[:-4], lambda text: b"\0" * 99, lambda text: b""])
def test_a_damaged_cache_is_set_aside(cli, damage):
    trendcast.prices("SPY")
    CACHE.write_bytes(damaged := damage(CACHE.read_bytes()))
    assert "damaged" in cli("prices", "SPY", "--offline").refusal
    assert_closes(CLOSES)
    assert Path(f"{CACHE}.damaged-1").read_bytes() == damaged


def test_a_cache_in_the_first_format_opens_whole():
    CACHE.parent.mkdir(parents=True)
    CACHE.write_bytes(b"date,close\n1927-12-30,17.66\n2024-06-14,5431.60009765625\n")
    CACHE.with_suffix(".json").write_bytes(b'{"symbol":"SPY","name":"A fund","currency":"USD","exchange":"PCX"}')
    closes = trendcast.prices("SPY", offline=True)
    assert closes.to_dict() == {pd.Timestamp("1927-12-30"): 17.66, pd.Timestamp("2024-06-14"): 5431.60009765625}
    assert trendcast.analyse("SPY", offline=True).history.source.name == "A fund"


def test_only_a_close_that_may_yet_come_counts_as_late(yahoo, clock):
    yahoo.closes["SPY"] = CLOSES.iloc[:-1]
    with pytest.raises(LateClose, match="end on 2024-06-13"):
        trendcast.prices("SPY", require_fresh=True)
    clock("2024-06-16T12:00Z")
    with pytest.raises(trendcast.TrendcastError, match="end on 2024-06-13") as raised:
        trendcast.prices("SPY", require_fresh=True)
    assert not isinstance(raised.value, LateClose)


def test_the_sample_stands_in_only_on_a_bare_first_run(yahoo, cli):
    yahoo.fault = "gateway"
    done = cli("report")
    assert "sample" in done.err
    assert "sample" in done.out
    assert not Path("data").exists()
    for arguments in (["report", "^GSPC"], ["report", "--require-fresh"], ["prices"]):
        assert "No prices for ^GSPC" in cli(*arguments).refusal


def test_an_exchange_without_a_calendar_is_asked_for_each_days_close(yahoo, clock):
    for day in ("2024-06-11", "2024-06-12", "2024-06-13"):
        clock(f"{day}T22:00Z")
        yahoo.closes["ODD"] = CLOSES[:day]
        assert_closes(CLOSES[:day], "ODD", require_fresh=True)


def test_a_replay_of_a_weekend_needs_only_fridays_close(clock):
    trendcast.prices("SPY")
    clock("2024-08-01T22:00Z")
    assert_closes(CLOSES, offline=True, require_fresh=True, as_of="2024-06-16")


def test_every_exchange_in_the_table_has_a_calendar():
    assert set(trading_days._YAHOO_CODES) <= set(exchange_calendars.get_calendar_names())
