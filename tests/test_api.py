import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk

CLOSES = walk(100)


@pytest.mark.parametrize(
    "same",
    [
        CLOSES.iloc[::-1],
        pd.concat([CLOSES, CLOSES.iloc[:3]]),
        CLOSES.asfreq("D"),
        CLOSES.astype("Float64").asfreq("D"),
        CLOSES.tz_localize("Australia/Sydney"),
        CLOSES.shift(16, freq="h"),
        CLOSES.to_period("D"),
        CLOSES.set_axis(CLOSES.index.as_unit("s")),
        CLOSES.set_axis(CLOSES.index.as_unit("ns")),
        CLOSES.set_axis(CLOSES.index.date),
        CLOSES.set_axis(CLOSES.index.astype(str)),
        CLOSES.set_axis(pd.Index([*CLOSES.index.to_numpy()], dtype=object)),
        CLOSES.set_axis(CLOSES.index.to_period("D").astype(object)),
    ],
)
def test_any_series_of_prices_by_date_is_accepted(same):
    pd.testing.assert_frame_equal(trendcast.trends(same, 10), trendcast.trends(CLOSES, 10))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (CLOSES.to_numpy(), "not this ndarray"),
        (CLOSES.reset_index(drop=True), "needs a date"),
        (pd.concat({"A": CLOSES}), "needs a date"),
        (-CLOSES, "not a price"),
        (CLOSES * np.inf, "not a price"),
        (CLOSES * np.nan, "no prices"),
        (CLOSES.iloc[:2], "needs 3 prices"),
        (CLOSES.astype(str) + "x", "not a number"),
        (pd.concat([CLOSES, CLOSES + 1]), "two prices for"),
    ],
)
def test_a_bad_series_is_refused(bad, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.trends(bad)


def test_results_never_share_memory_with_the_input():
    closes = CLOSES.copy()
    table = trendcast.trends(closes, 10)
    table.loc[:, "close"] = 0.0
    assert closes.equals(CLOSES)


@pytest.mark.parametrize(
    ("code", "unloaded"),
    [
        ("import trendcast as t; t.forecast(t.prices(sample=True))", "prefect yfinance plotly"),
        ("import trendcast_flows.cli as c; c.execute(c.build_app(), ['report', '--help'])", "pandas numpy prefect"),
    ],
)
def test_heavy_packages_load_only_when_needed(code, unloaded):
    check = f"{code}; import sys; assert not sys.modules.keys() & {set(unloaded.split())}"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True).returncode == 0


WIDE = pd.DataFrame({"a": walk(400), "b": walk(300, seed=1)})
LONG = WIDE.stack().dropna().rename_axis(["ds", "unique_id"]).rename("y").reset_index()


@pytest.mark.parametrize(
    "frame",
    [
        WIDE,
        WIDE.reset_index(),
        LONG,
        LONG.set_index(["unique_id", "ds"]),
        LONG.rename(columns={"ds": "Date", "unique_id": "Ticker", "y": "Close"}).assign(Volume=5),
        LONG.assign(ds=LONG.ds.astype(str)).rename(columns={"unique_id": "fund", "y": "nav"}),
        pd.concat({"Open": WIDE * 2, "Adj Close": WIDE / 2, "Close": WIDE}, axis=1),
    ],
)
def test_frames_as_people_hold_them_give_one_long_table(frame):
    table = trendcast.forecast(frame, "1m")
    assert (table.columns[0], table.series.tolist()) == ("series", ["a", "b"])
    assert table.q50.tolist() == [trendcast.forecast(WIDE[name], "1m").q50[0] for name in "ab"]


def test_a_frame_of_one_series_bars_gives_its_close():
    bars = pd.DataFrame({"Open": CLOSES * 2, "Close": CLOSES, "Volume": 7})
    assert trendcast.prices(bars).to_dict("list") == {"Close": CLOSES.tolist()}


def test_dividends_take_a_frames_adjusted_close():
    bars = pd.DataFrame({"Open": CLOSES * 2, "Close": CLOSES, "Adj Close": CLOSES / 2})
    for frame in (bars, bars.assign(Ticker="a"), pd.concat({"a": bars}, axis=1)):
        assert trendcast.prices(frame, dividends=True).iloc[:, 0].tolist() == (CLOSES / 2).tolist()


def test_no_column_is_lost_for_its_name():
    tickers = pd.DataFrame(dict.fromkeys(["AAPL", "LOW", "MSFT", "NAV"], CLOSES))
    assert trendcast.prices(tickers).columns.tolist() == tickers.columns.tolist()
    grouped = pd.concat({"old": WIDE, "new": WIDE}, axis=1)
    assert trendcast.forecast(grouped, "1m").series.tolist() == ["old a", "old b", "new a", "new b"]


def test_several_symbols_and_files(cli, yahoo):
    yahoo.closes |= {"A": WIDE.a, "B": WIDE.b.dropna()}
    pd.testing.assert_frame_equal(trendcast.prices(["A", "B"]), WIDE.rename(columns=str.upper), check_freq=False)
    done = cli("forecast", "A", "NOPE", "B", "--horizons", "1m")
    assert (done.status, [line[:2] for line in done.out.splitlines()]) == (1, ["se", "A,", "B,"])
    assert "NOPE" in done.err
    Path("folder").mkdir()
    for name in "ab":
        WIDE[name].rename("close").to_csv(f"folder/{name}.csv")
    table = cli("prices", "--csv", "folder").table
    assert table.series.value_counts().to_dict() == {"a": 400, "b": 300}
    pd.testing.assert_frame_equal(cli("prices", "--csv", "folder/a.csv", "--csv", "folder/b.csv").table, table)


def test_periods_end_on_their_last_day_and_utc_stamps_find_their_market(clock):
    clock("2024-06-14T22:00Z")
    fridays = walk(freq="W-FRI")
    assert trendcast.prices(fridays.to_period("W-FRI")).index.equals(fridays.index)
    months = trendcast.prices(walk(freq="MS").to_period("M")).index
    assert months[-2:].strftime("%m-%d").tolist() == ["05-31", "06-14"]
    assert trendcast.prices(CLOSES.tz_localize("Asia/Tokyo").tz_convert("UTC")).index.equals(CLOSES.index)


def test_nothing_rides_along_with_a_series():
    closes = trendcast.prices(sample=True)
    summary = trendcast.analyse(closes * 0.9).summary
    assert (closes.attrs, summary.name, summary.currency, summary.sample) == ({}, "Prices", None, False)
