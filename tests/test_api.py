import subprocess
import sys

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
