import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk
from published import bis, ecb, fred
from trendcast.sources.reference import tables

FUND, BONDS = walk(1200), walk(900, seed=1, volatility=0.05).drop(pd.Timestamp("2023-07-04"))
PAID = pd.Series(6.0, FUND.index[30::63])
PER_EURO = pd.DataFrame({"USD": walk(1100, seed=2, first=1.1), "GBP": walk(1100, seed=3, first=0.8)})
PER_EURO = PER_EURO.drop(pd.to_datetime(["2024-03-29", "2024-04-01"]))
CPI = walk(80, freq="MS", end="2024-04-01", growth=0.03, volatility=0.005, first=100)


@pytest.fixture(autouse=True)
def _providers(yahoo, clock):
    clock("2024-06-14T23:00Z")
    yahoo.closes |= {"FUND": FUND, "BONDS": BONDS, "^IDX": FUND}
    yahoo.meta |= {"FUND": {"instrumentType": "ETF"}, "BONDS": {"instrumentType": "ETF"}}
    yahoo.dividends["FUND"] = PAID
    yahoo.tables |= {"eurofxref": ecb(PER_EURO), "WS_LONG_CPI/M.US": bis(CPI), "WS_LONG_CPI/M.XM": bis(CPI**2)}


def assert_same(got, expected):
    assert got.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(got, expected, rtol=1e-9)


def later():
    tables._last_asked.clear()


def test_dividends_buy_shares_at_the_close():
    shares, values = 1.0, []
    for day, close in FUND.items():
        shares += shares * PAID.get(day, 0) / close
        values.append(shares * close)
    for options in ({}, {"offline": True}):
        assert_same(trendcast.prices("FUND", dividends=True, **options), pd.Series(values, FUND.index))


def test_the_sp500_takes_its_twin_and_shillers_dividends_before_it(yahoo):
    price = walk(10_200)
    total = price["1988-01-04":] * 1.00008 ** np.arange(len(price["1988-01-04":])) * 3
    yahoo.closes |= {"^GSPC": price, "^SP500TR": total}
    assert_same(trendcast.prices("^GSPC", dividends=True), total)
    months = pd.date_range("1980", "1990", freq="MS", name="Date")
    yahoo.tables["s-and-p-500"] = pd.DataFrame({"SP500": 200.0, "Dividend": 8.0}, months).to_csv()
    later()
    for symbol in ("^GSPC", "^SP500TR"):
        extended = trendcast.prices(symbol, dividends=True)
        assert_same(extended["1988-01-04":], total)
        gain = extended / price
        assert gain["1988-01-04"] / gain["1986-01-03"] == pytest.approx(np.exp(0.08), rel=1e-3)
    replay = trendcast.prices("^GSPC", dividends=True, as_of=1986)
    assert_same(replay / replay.iloc[0], extended[:"1986"] / extended.iloc[0])


def test_each_close_takes_the_latest_rate_and_the_rates_are_kept(yahoo, cli):
    expected = (FUND * (PER_EURO.GBP / PER_EURO.USD).reindex(FUND.index, method="ffill")).dropna()
    assert f"{FUND.index[0]:%Y-%m-%d} to {FUND.index[99]:%Y-%m-%d}" in cli("prices", "FUND", "--currency", "gbp").err
    yahoo.tables["eurofxref"] = ecb(PER_EURO["2024":])
    for options in ({"offline": True}, {"refresh": True}):
        later()
        assert_same(trendcast.prices("FUND", currency="GBP", **options), expected)
    assert_same(trendcast.prices(FUND, quoted_in="GBp", currency="GBP"), FUND / 100)


def test_fred_stands_in_for_the_ecb(yahoo):
    yen = walk(1200, seed=4, first=130)
    yahoo.tables = {"DEXUSEU": fred("DEXUSEU", PER_EURO.USD), "DEXJPUS": fred("DEXJPUS", yen)}
    expected = (FUND / (yen * PER_EURO.USD).dropna().reindex(FUND.index, method="ffill")).dropna()
    assert_same(trendcast.prices(FUND, quoted_in="JPY", currency="EUR"), expected)


def test_no_old_rate_is_used_for_a_new_price(yahoo, cli):
    yahoo.tables["eurofxref"] = ecb(PER_EURO[:"2024-05-10"])
    summary = trendcast.analyse("FUND", currency="EUR").summary
    assert (str(summary.last_date), summary.stale) == ("2024-05-17", True)
    assert "no rate from USD to EUR" in cli("prices", "FUND", "--currency", "EUR", "--require-fresh").refusal


@pytest.mark.parametrize("reply", [None, "<html>Busy</html>", "", b"PK\x03\x04cut"])
def test_real_prices_need_no_file_and_have_a_second_source(yahoo, reply):
    expected = trendcast.prices(FUND, cpi=CPI)
    assert_same(trendcast.prices("FUND", real=True), expected)
    yahoo.tables = {"CPIAUCNS": fred("CPIAUCNS", CPI * 3)} | ({} if reply is None else {"WS_LONG_CPI": reply})
    assert_same(trendcast.prices("FUND", real=True, data_dir="elsewhere"), expected)


def test_a_rebased_price_index_is_not_spliced_onto_the_old_one(yahoo):
    expected = trendcast.prices("FUND", real=True)
    yahoo.tables["WS_LONG_CPI/M.US"] = bis(CPI["2022":] / 2)
    later()
    assert_same(trendcast.prices("FUND", real=True, refresh=True), expected)


@pytest.mark.parametrize(("rebalance", "period"), [("1y", "Y"), ("3m", "Q"), ("1m", "M"), ("never", None)])
def test_a_mix_agrees_with_a_loop(rebalance, period):
    both = pd.concat([FUND, BONDS], axis=1, sort=True).ffill().dropna()
    weights, periods = np.array([0.7, 0.3]), both.index.to_period(period or "D")
    units, values = 100 * weights / both.iloc[0].to_numpy(), []
    for row, prices in enumerate(both.to_numpy()):
        values.append(units @ prices)
        if period and periods[row] != periods[min(row + 1, len(both) - 1)]:
            units = values[-1] * weights / prices
    got = trendcast.prices(["FUND", "BONDS"], weights=[70, 30], rebalance=rebalance)
    assert_same(got, pd.Series(values, both.index))


def test_a_mix_of_monthly_prices_keeps_every_month_however_its_end_is_dated():
    traded, calendar = (walk(60, freq=freq, end="2024-05-31") for freq in ("BME", "ME"))
    for parts in ({"a": traded, "b": calendar}, {"a": calendar, "b": traded}):
        mix = trendcast.prices(pd.concat(parts, axis=1, sort=True), weights=[50, 50])
        assert mix.index.tolist() == calendar["2019-07":].index.tolist()


def test_a_mix_of_mostly_commodities_is_a_commodity(yahoo):
    yahoo.closes |= {"GOLD": FUND, "SILVER": walk(1200, seed=5)}
    yahoo.meta |= {name: {"instrumentType": "ETF", "longName": f"{name} Trust"} for name in ("GOLD", "SILVER")}
    for weights, kind in {"30,30,40": "commodity", "20,20,60": "stocks"}.items():
        assert trendcast.analyse(["GOLD", "SILVER", "FUND"], weights=weights).summary.kind == kind


def test_what_each_adjustment_did_to_a_mix_is_known():
    options = {"weights": "60/40", "start": 2022}
    plain = trendcast.prices(["FUND", "BONDS"], **options)
    history = trendcast.analyse(["FUND", "BONDS"], dividends=True, currency="EUR", real=True, **options).history
    assert history.layers.keys() == {"dividends", "currency", "inflation"}
    np.testing.assert_allclose(history.closes / np.exp(sum(history.layers.values())), plain)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("^IDX --dividends", "Use a fund"),
        ("FUND --currency EURO", "three letters"),
        ("FUND --currency XYZ", "Neither the ECB nor FRED"),
        ("FUND --currency GBP --real", "No consumer prices for GBP"),
        ("FUND --quoted-in EUR", "is in USD"),
        ("FUND ^AXJO --weights 50,50", "Choose one with --currency"),
        ("FUND BONDS --weights 50,40", "sum to 100"),
        ("FUND BONDS --weights 50,25,25", "not 3 for 2"),
        ("FUND --csv fund.csv --weights 50,50", "give --csv twice"),
        ("FUND --kind rate --real", "not an investment"),
        ("--csv fund.csv --currency EUR", "--quoted-in"),
        ("--csv fund.csv --real", "--quoted-in"),
        ("--sample --currency EUR --offline", "nothing is cached"),
    ],
)
def test_nothing_is_guessed(cli, yahoo, arguments, cause):
    FUND.to_csv("fund.csv")
    yahoo.closes["^AXJO"] = FUND
    assert cause in cli("prices", *arguments.split()).refusal


def test_each_adjusted_series_has_a_page_and_a_ledger_of_its_own():
    combinations = [{}, {"dividends": True}, {"currency": "EUR"}, {"real": True, "dividends": True}]
    pages = [trendcast.report("FUND", horizons="1m", shared_plotly=True, **options) for options in combinations]
    assert [page.stem for page in pages] == ["fund", "fund_dividends", "fund_eur", "fund_dividends_real"]
    assert {path.stem for path in Path("data/forecasts").glob("*.csv")} == {page.stem for page in pages}
    figures = json.loads(pages[-1].with_suffix(".json").read_bytes())
    assert (figures["dividends"], figures["real"], figures["money_of"]) == (True, True, "2024-04")


def test_pence_and_pounds_do_not_share_a_ledger():
    pence, pounds = (trendcast.analyse("FUND", currency=unit) for unit in ("GBp", "GBP"))
    assert (pence.key.slug, pounds.key.slug) == ("fund_gbx", "fund_gbp")
    np.testing.assert_allclose(pence.prices.close, 100 * pounds.prices.close)
