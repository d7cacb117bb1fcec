from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import exchange_calendars
import numpy as np
import pandas as pd
import pytest
import yfinance

import trendcast
from loopback import FAULTS
from made_up import walk
from trendcast.dates import calendars
from trendcast.errors import LateClose, SourceUnavailable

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
def test_a_passing_fault_is_retried(yahoo, fault):
    symbol = f"ONCE{list(FAULTS).index(fault)}"
    yahoo.closes[symbol], yahoo.fault, yahoo.faulty_requests = CLOSES, fault, 2
    assert_closes(CLOSES, symbol)


def test_a_failing_yahoo_is_left_alone_after_a_few_symbols(yahoo, cli):
    yahoo.fault = "rate limit"
    assert cli("report", *"ABCDEFGHIJ").status == 1
    assert set("ABC") <= set(yahoo.requests) <= set("ABCDEF")  # three more may be under way when the third fails


def test_unknown_symbols_are_named_and_neither_retried_nor_taken_for_an_outage(yahoo, cli):
    for symbol in ("NOPE", "HOLLOW1", "HOLLOW2", "HOLLOW3"):
        assert f"does not know the symbol {symbol}" in cli("prices", symbol).refusal
    assert yahoo.requests[-4:] == ["NOPE", "HOLLOW1", "HOLLOW2", "HOLLOW3"]
    assert "not a Yahoo symbol" in cli("prices", "../etc").refusal
    assert "a ticker is needed" in cli("prices", "IE00B4L5Y983").refusal
    assert not Path("data").exists()
    assert_closes(CLOSES)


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
    assert set(calendars._YAHOO_CODES) <= set(exchange_calendars.get_calendar_names())


@pytest.mark.parametrize(("exchange", "name"), [("SNP", "XNYS"), ("OSA", "XTKS"), ("TLV", "XTAE")])
def test_a_calendar_built_for_a_few_years_has_the_librarys_own_sessions(exchange, name):
    ours = calendars.calendar_of(exchange, 2024, 2024)
    theirs = exchange_calendars.get_calendar(name, start="2023-01-01", end="2035-12-31").closes
    assert ours.closes[-len(theirs) :].tolist() == [int(close.timestamp()) for close in theirs]


@pytest.mark.parametrize("ending", [b"", b"\r\n", b",\r\n,\r\n"])
def test_a_cache_saved_by_an_editor_is_still_the_cache(ending):
    trendcast.prices("SPY")
    for path, tail in ((CACHE, ending), (CACHE.with_suffix(".json"), b"")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + tail)
    assert_closes(CLOSES, offline=True)
    assert trendcast.analyse("SPY", offline=True).history.source.currency == "USD"


def session(start, end):
    regular = {"start": int(pd.Timestamp(start).timestamp()), "end": int(pd.Timestamp(end).timestamp())}
    return {"currentTradingPeriod": {"regular": regular}}


def test_a_fund_is_fresh_with_yesterdays_price_and_takes_todays_when_it_comes(yahoo):
    yahoo.meta["SPY"] = {"instrumentType": "MUTUALFUND"}
    yahoo.closes["SPY"] = CLOSES.iloc[:-2]
    with pytest.raises(trendcast.TrendcastError, match="end on 2024-06-12"):
        trendcast.prices("SPY", require_fresh=True)
    for closes in (CLOSES.iloc[:-1], CLOSES):
        yahoo.closes["SPY"] = closes
        assert_closes(closes, require_fresh=True)


@pytest.mark.parametrize(
    ("traded", "rows"), [("2024-06-14T20:00Z", 600), ("2024-06-14T19:00Z", 599), ("2024-06-13T20:00Z", 599)]
)
def test_a_blank_last_bar_takes_the_summarys_price_if_that_is_its_close(yahoo, clock, traded, rows):
    clock("2024-06-17T05:00Z")
    yahoo.closes["SPY"] = CLOSES.mask(CLOSES.index == "2024-06-14")
    yahoo.meta["SPY"] = session("2024-06-17T13:30Z", "2024-06-17T20:00Z")
    yahoo.meta["SPY"] |= {"regularMarketPrice": CLOSES.iloc[-1], "regularMarketTime": pd.Timestamp(traded).timestamp()}
    assert_closes(CLOSES.iloc[:rows])


@pytest.mark.parametrize(("yahoos_end", "now"), [("21:00", "21:15"), ("19:00", "20:15")])
def test_a_bar_is_final_after_the_later_of_yahoos_bell_and_the_calendars(yahoo, clock, yahoos_end, now):
    yahoo.meta["SPY"] = session("2024-06-14T13:30Z", f"2024-06-14T{yahoos_end}Z")
    clock(f"2024-06-14T{now}Z")
    assert_closes(CLOSES.iloc[:-1], require_fresh=True)
    assert_closes(CLOSES.iloc[:-1], require_fresh=True, offline=True)
    clock("2024-06-14T21:31Z")
    assert_closes(CLOSES, require_fresh=True)


def test_a_currency_closes_with_yahoos_own_session(yahoo, clock):
    yahoo.meta["SPY"] = {"exchangeName": "CCY", "instrumentType": "CURRENCY", "exchangeTimezoneName": "Europe/London"}
    yahoo.meta["SPY"] |= session("2024-06-13T23:00Z", "2024-06-14T22:59Z")
    assert_closes(CLOSES.iloc[:-1], require_fresh=True)
    clock("2024-06-14T23:35Z")
    assert_closes(CLOSES, require_fresh=True)


def test_a_future_is_not_stale_on_a_holiday(yahoo, clock):
    yahoo.meta["SPY"], yahoo.closes["SPY"] = {"exchangeName": "CMX"}, (closes := walk(end="2024-06-18"))
    clock("2024-06-20T12:00Z")
    assert_closes(closes, require_fresh=True)


def test_an_exchange_without_a_calendar_keeps_its_own_week_and_may_have_holidays(yahoo, clock):
    yahoo.closes["ODD"] = closes = CLOSES.shift(-1, freq="D")  # Sunday to Thursday
    assert_closes(closes, "ODD", require_fresh=True)
    yahoo.requests.clear()
    clock("2024-06-15T22:00Z")
    assert_closes(closes, "ODD", require_fresh=True)
    assert not yahoo.requests
    clock("2024-06-18T22:00Z")
    assert_closes(closes, "ODD", require_fresh=True)
    clock("2024-06-25T22:00Z")
    with pytest.raises(trendcast.TrendcastError, match="end on 2024-06-13"):
        trendcast.prices("ODD", require_fresh=True)


def test_a_rate_limit_is_worth_another_try_however_long_ago_the_market_closed(yahoo, clock):
    trendcast.prices("SPY")
    clock("2024-06-18T10:00Z")
    yahoo.fault = "rate limit"
    with pytest.raises(LateClose, match="limiting requests"):
        trendcast.prices("SPY", require_fresh=True)


def test_a_cached_symbol_that_yahoo_forgets_is_stale(yahoo):
    trendcast.prices("SPY")
    del yahoo.closes["SPY"]
    history = trendcast.analyse("SPY", refresh=True).history
    assert history.source.stale
    assert "does not know the symbol SPY" in history.source.remarks[0].text
    assert history.closes.tolist() == CLOSES.tolist()


def test_an_error_of_our_own_is_no_outage(monkeypatch):
    monkeypatch.setattr("trendcast.sources.providers.yahoo._local_days", None)
    with pytest.raises(TypeError):
        trendcast.prices("SPY")


def test_a_yfinance_without_the_session_that_we_use_is_named_and_the_cache_goes_on(monkeypatch):
    trendcast.prices("SPY")
    monkeypatch.delattr(yfinance.data.YfData, "get")
    assert_closes(CLOSES, refresh=True)
    with pytest.raises(SourceUnavailable, match=f"yfinance {yfinance.__version__} failed"):
        trendcast.prices("QQQ")


def test_threads_may_download_at_once(yahoo):
    symbols = ["A", "B", "C", "D"] * 2
    yahoo.closes |= {symbol: CLOSES * ord(symbol) for symbol in symbols}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda symbol: assert_closes(CLOSES * ord(symbol), symbol), symbols))
    assert_closes(CLOSES * ord("D"), "D", offline=True)


@pytest.mark.parametrize(
    ("name", "symbol"),
    [("S&P 500", "^GSPC"), ("s&p500", "^GSPC"), ("Nasdaq", "^IXIC"), ("Nasdaq-100", "^NDX"), ("FTSE", "^FTSE")],
)
def test_a_well_known_name_stands_for_its_symbol(yahoo, cli, name, symbol):
    yahoo.closes[symbol] = CLOSES
    assert f"is taken to mean {symbol}" in cli("prices", name).err
    assert_closes(CLOSES, symbol, offline=True)


def test_a_real_ticker_beats_a_name(yahoo, cli):
    yahoo.closes |= {"DAX": CLOSES, "^GDAXI": CLOSES * 9}
    assert_closes(CLOSES, "DAX")
    assert "ask for ^GDAXI" in cli("prices", "dax").err
