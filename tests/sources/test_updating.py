from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk
from trendcast.options.groups import AllOptions
from trendcast.options.signatures import completed
from trendcast.series.remarks import sentences
from trendcast.sources import pacing
from trendcast.sources.loading import Loader, Pick

CLOSES = walk(2000)  # to Friday 2024-06-14
ROWS = np.arange(len(CLOSES))
PENCE = {"instrumentType": "EQUITY", "currency": "GBp"}


@pytest.fixture(autouse=True)
def _friday_evening(clock, yahoo):
    clock("2024-06-14T22:00Z")


@pytest.fixture
def fetch(yahoo):
    def load(sent=None, symbol="X", **options):
        if sent is not None:
            yahoo.closes[symbol] = sent
        return Loader().load(Pick(symbol), completed(AllOptions, options))

    return load


def assert_holds(history, expected):
    pd.testing.assert_series_equal(history.to_series(), expected, rtol=1e-12)


def told(history):
    return " ".join(sentences(history.source.remarks))


def times(factor, rows):
    return CLOSES * np.where(np.isin(ROWS, ROWS[rows]), factor, 1)


def stamp(row):
    return int(CLOSES.index[row].timestamp()) + 14 * 3600


def test_a_daily_update_is_one_small_request(yahoo, fetch):
    fetch(CLOSES.iloc[:-1])
    whole, yahoo.bytes_sent, yahoo.requests = yahoo.bytes_sent, 0, []
    assert_holds(fetch(CLOSES), CLOSES)
    assert yahoo.requests == ["X"]
    assert yahoo.bytes_sent < 0.02 * whole


@pytest.mark.parametrize("changed", [CLOSES / 4, times(1.0005, [5, -3])], ids=["split", "corrections"])
def test_a_change_in_the_overlap_fetches_everything(fetch, changed):
    fetch(CLOSES.iloc[:-1])
    assert_holds(fetch(changed), changed)


def test_only_refresh_finds_an_old_correction(fetch):
    fetch(CLOSES.iloc[:-1])
    assert_holds(fetch(times(1.01, [5])), CLOSES)
    assert_holds(fetch(refresh=True), times(1.01, [5]))


def test_a_spike_stays_out_of_the_cache_and_on_the_page(fetch):
    sent, right = times(10, [500]), CLOSES.drop(CLOSES.index[500])
    fetch(sent.iloc[:-1])
    for history in (fetch(sent), fetch(offline=True)):
        assert_holds(history, right)
        assert f"left out: {CLOSES.index[500].date()}" in told(history)
    assert not told(fetch(start=CLOSES.index[501].date()))
    assert_holds(fetch(trust_prices=True), sent)
    assert len(pd.read_csv("data/prices/x.csv")) == len(right)


@pytest.mark.parametrize("refresh", [False, True])
@pytest.mark.parametrize("in_pounds", [slice(-1, None), slice(-12, -2), slice(100, None), slice(None)])
def test_the_caches_unit_wins(yahoo, fetch, in_pounds, refresh):
    yahoo.meta["X"] = PENCE
    fetch(CLOSES.iloc[:-3])
    assert_holds(fetch(times(0.01, in_pounds), refresh=refresh), CLOSES)
    assert "pence and pounds" in told(fetch(offline=True))


def test_a_change_to_pounds_for_good_is_one_remark_and_takes_the_dividends_along(yahoo, fetch):
    yahoo.meta["X"] = PENCE
    fetch(CLOSES.iloc[:-3])
    yahoo.meta["X"], yahoo.dividends["X"] = PENCE | {"currency": "GBP"}, CLOSES.iloc[[-2]] / 100 * 0.02
    fetch(CLOSES.iloc[:-1] / 100)
    history = fetch(CLOSES / 100)
    assert_holds(history, CLOSES)
    assert (history.source.currency, len(history.source.remarks)) == ("GBp", 1)
    assert history.payout[-1] == pytest.approx(np.log(1.02))


@pytest.mark.parametrize("sent", [times(0.1, [-1]), times(4, slice(-5)), times(4, slice(300))])
def test_a_probably_wrong_download_leaves_the_good_cache_as_stale(fetch, sent):
    fetch(CLOSES.iloc[:-1])
    before = {path: path.read_bytes() for path in Path("data/prices").iterdir()}
    history = fetch(sent, refresh=True)
    assert_holds(history, CLOSES.iloc[:-1])
    assert history.source.stale
    assert "held back" in told(history)
    assert {path: path.read_bytes() for path in Path("data/prices").iterdir()} == before
    assert_holds(fetch(refresh=True, trust_prices=True), sent)


def test_a_fault_years_back_fails_until_start_leaves_it_out(fetch):
    sent, start = times(4, slice(300)), CLOSES.index[300].date()
    with pytest.raises(trendcast.TrendcastError, match=f"missed split: .* to {start}"):
        fetch(sent.iloc[:-1])
    assert not Path("data/prices/x.csv").exists()
    assert_holds(fetch(start=start), CLOSES.iloc[300:-1])
    assert_holds(fetch(sent, start=start), CLOSES.iloc[300:])
    with pytest.raises(trendcast.TrendcastError, match="missed split"):
        fetch(offline=True)


def test_start_does_not_let_an_old_fault_into_a_good_cache(fetch):
    fetch(CLOSES.iloc[:-1])
    assert_holds(fetch(times(4, slice(300)), refresh=True, start=CLOSES.index[300].date()), CLOSES.iloc[300:])
    assert_holds(fetch(offline=True), CLOSES.iloc[:-1])


@pytest.mark.parametrize("unadjusted", [slice(-9), slice(0)])
def test_a_recorded_split_is_adjusted_for_once(yahoo, fetch, unadjusted):
    yahoo.meta["X"] = {"instrumentType": "EQUITY"}
    fetch(5 * CLOSES.iloc[:-10])
    yahoo.events["X"] = {"splits": {"": {"date": stamp(-8), "numerator": 5, "denominator": 1}}}
    fetch(times(5, unadjusted).iloc[:-1])
    assert_holds(fetch(times(5, unadjusted)), CLOSES)


def table(closes, date_format):
    return closes.round(2).to_csv(date_format=date_format)


@pytest.mark.parametrize(("address", "form", "credit"), [("SPX_", "%m/%d/%Y", "Cboe"), ("SP500", "%Y-%m-%d", "FRED")])
def test_a_spare_continues_an_index_until_yahoo_is_back(yahoo, fetch, address, form, credit):
    fetch(CLOSES.iloc[:-3], "^GSPC")
    yahoo.fault, yahoo.tables = "gateway", {address: table(CLOSES, form)}
    for history in (fetch(None, "^GSPC", require_fresh=True), fetch(None, "^GSPC", offline=True)):
        assert_holds(history, pd.concat([CLOSES.iloc[:-3], CLOSES.iloc[-3:].round(2)]))
        assert f"from {credit}: 2024-06-12 to 2024-06-14" in told(history)
        assert credit in history.source.credit
        assert "the cache is used" not in told(history)
    yahoo.fault = None
    assert_holds(fetch(CLOSES.iloc[:-1], "^GSPC"), pd.concat([CLOSES.iloc[:-1], CLOSES.iloc[-1:].round(2)]))
    history = fetch(CLOSES, "^GSPC")
    assert_holds(history, CLOSES)
    assert credit not in told(history) + history.source.credit


@pytest.mark.parametrize(
    "sent", [table(closes, "%Y-%m-%d") for closes in (CLOSES * 1.01, CLOSES.iloc[-3:], times(0.1, [-1]))] + ["<html>"],
    ids=["other closes", "no overlap", "bad close", "no table"],
)  # fmt: skip
def test_a_spare_that_cannot_be_matched_with_the_cache_is_not_used(yahoo, fetch, sent):
    fetch(CLOSES.iloc[:-3], "^GSPC")
    yahoo.fault, yahoo.tables = "gateway", {"SP500": sent}
    history = fetch(None, "^GSPC")
    assert_holds(history, CLOSES.iloc[:-3])
    assert history.source.stale


def test_twenty_go_at_once_the_rest_wait_and_a_rate_limit_slows_them(monkeypatch):
    waits = []

    class Clock:
        sleep = waits.append
        monotonic = staticmethod(lambda: sum(waits))

    monkeypatch.setattr(pacing, "time", Clock)
    pace = pacing.Pace(0.1)
    for request in range(502):
        if request >= 500:
            pace.slow_down()
        pace.wait()
    assert waits[:20] == [0] * 20
    assert waits[40:] == pytest.approx([0.1] * 460 + [1, 2])


def paying(yahoo, yields, **meta):
    yahoo.meta["X"] = {"instrumentType": "ETF"} | meta
    yahoo.dividends["X"] = CLOSES.iloc[list(yields)] * list(yields.values())


def payments(history):
    paid = np.expm1(np.diff(history.payout, prepend=0))
    return {int(row): pytest.approx(paid[row]) for row in np.flatnonzero(paid)}


def test_dividends_are_kept_through_updates_and_splits(yahoo, fetch):
    paying(yahoo, yields := {100: 0.01, 1990: 0.02, 1998: 0.005})
    fetch(CLOSES.iloc[:-4])
    assert payments(fetch(CLOSES)) == yields
    yahoo.dividends["X"] /= 2
    assert payments(fetch(CLOSES.iloc[200:] / 2, refresh=True)) == yields
    assert payments(fetch(offline=True, dividends=True)) == yields


def test_a_cache_without_dividends_gets_them_when_they_are_asked_for(yahoo, fetch):
    paying(yahoo, {100: 0.01})
    fetch(CLOSES)
    Path("data/prices/x.json").write_bytes(b'{"symbol": "X", "name": "X", "currency": "USD", "exchange": "PCX"}')
    assert fetch().payout is None
    with pytest.raises(trendcast.TrendcastError, match="no dividends yet"):
        fetch(offline=True, dividends=True)
    assert payments(fetch(dividends=True)) == {100: 0.01}


@pytest.mark.parametrize(
    ("dividends", "right"),
    [({100: 0.03, 400: 0.025}, {100: 0.03, 400: 0.025}), ({100: 0.03, 400: 0.01}, {100: 0.05, 400: 0.03})],
    ids=["included", "apart"],
)
def test_capital_gains_count_once(yahoo, fetch, dividends, right):
    paying(yahoo, dividends)
    gains = {str(row): {"date": stamp(row), "amount": 0.02 * CLOSES.iloc[row]} for row in dividends}
    yahoo.events["X"] = {"capitalGains": gains}
    assert payments(fetch(CLOSES)) == right


@pytest.mark.parametrize(("currency", "sent"), [("GBP", 1.5), ("GBp", 0.00015)])
def test_a_london_dividend_is_put_in_the_unit_of_the_closes(yahoo, fetch, currency, sent):
    paying(yahoo, {100: 0.01, 400: sent}, currency=currency)
    history = fetch(CLOSES, dividends=True)
    assert payments(history) == {100: 0.01, 400: 0.015}
    assert str(CLOSES.index[400].date()) in told(history)


@pytest.mark.parametrize("falls_on", [400, 401])
def test_a_large_payment_is_believed_if_the_price_falls_with_it(yahoo, fetch, falls_on):
    paying(yahoo, {400: 0.3}, currency="GBP")
    closes = times(1.3, slice(falls_on))
    assert payments(fetch(closes, dividends=True)) == {400: 0.3 * CLOSES.iloc[400] / closes.iloc[400]}


@pytest.mark.parametrize(("currency", "sent"), [("USD", 1.5), ("GBP", 0.15), ("GBp", 0.00015)])
def test_an_implausible_dividend_fails_only_the_runs_that_need_it(yahoo, fetch, currency, sent):
    paying(yahoo, {400: sent}, currency=currency)
    assert_holds(plain := fetch(CLOSES), CLOSES)
    assert plain.payout is None
    with pytest.raises(trendcast.TrendcastError, match=f"dividend does not fit the price: {CLOSES.index[400].date()}"):
        fetch(dividends=True)
    assert not payments(fetch(dividends=True, start=CLOSES.index[401].date()))


@pytest.mark.parametrize(
    ("symbol", "instrument", "name", "includes"),
    [
        ("^GDAXI", "INDEX", "DAX P", True),
        ("^GSPC", "INDEX", "S&P 500", False),
        ("^ABC", "INDEX", "Some Total Return Index", True),
        ("^ABC", "INDEX", "Some index", None),
        ("BOND", "ETF", "Total Return Bond Fund", False),
    ],
)
def test_only_what_is_known_of_dividends_is_claimed(yahoo, fetch, symbol, instrument, name, includes):
    yahoo.meta[symbol] = {"instrumentType": instrument, "longName": name}
    history = fetch(CLOSES, symbol)
    assert history.source.dividends is includes
    assert (history.payout is None) == (instrument == "INDEX")
