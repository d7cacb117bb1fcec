import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk
from trendcast.dates.spans import Span
from trendcast.forecasting.horizons import Reach, target_positions
from trendcast.sources.frames import series_history


def target(closes, horizon, **options):
    row = trendcast.forecast(closes, horizon, **options).iloc[0]
    return str(row.target.date()), row.target_basis


def test_targets_skip_the_exchanges_holidays():
    sample = {"sample": True, "as_of": "2022-03-15"}
    assert target(None, "1m", **sample) == ("2022-04-18", "calendar")  # Good Friday, then a weekend
    assert target(None, 23, **sample) == ("2022-04-18", "calendar")


def test_without_a_calendar_targets_follow_the_series_own_habits():
    closes = trendcast.prices(sample=True, as_of="2019-11-25")
    assert target(closes, "1m") == ("2019-12-26", "approximate")
    assert target(walk(end="2024-05-15"), "1m")[0] == "2024-06-17"
    assert target(walk(end="2024-05-15", freq="D"), "1m")[0] == "2024-06-15"
    assert target(walk(end="2024-05-17", freq="W-FRI"), "1m")[0] == "2024-06-21"
    assert target(walk(end="2024-05-01", freq="MS"), "1m")[0] == "2024-06-01"
    assert target(walk(end="2024-02-29", freq="ME"), "1m")[0] == "2024-03-31"


def test_a_calendar_target_is_the_first_observation_on_or_after_the_span():
    closes = walk()
    for row in trendcast.backtest(closes, "1m").iloc[::11].itertuples():
        path = closes[row.origin : closes[row.origin + pd.DateOffset(months=1) :].index[0]]
        assert (row.target, row.actual, row.lowest) == (path.index[-1], path.iloc[-1], path.min())


@pytest.mark.parametrize("freq", ["B", "D"])
def test_ten_year_origins_start_within_1260_days(freq):
    closes = walk(6000, freq=freq)
    assert trendcast.backtest(closes, "10y").origin[0] <= closes.index[1259]


@pytest.mark.parametrize(
    ("closes", "horizon", "cause"),
    [
        (walk(500), "5y", "needs 36 months of history"),
        (walk(10), None, "too short to forecast"),
        (walk(freq="MS"), "1w", "shorter than the 30 days"),
        (walk(), "99y", "beyond the limit"),
        (walk(), "all", "not a horizon"),
    ],
)
def test_what_the_history_cannot_support_is_refused(closes, horizon, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.forecast(closes, horizon)


@pytest.mark.parametrize("freq", ["MS", "ME", "BMS", "BME"])
def test_on_monthly_data_the_dates_so_far_foretell_how_many_steps_a_month_is(freq):
    history = series_history(walk(200, freq=freq))
    origins, month = np.arange(24, 190), Span.parse("1m", "horizon")
    actual = target_positions(history, origins, month) - origins
    assert Reach.of_horizon(history, origins, month).steps.tolist() == actual.tolist()


@pytest.mark.parametrize(
    "before",
    [walk(end="2023-06-14"), walk(60, end="2024-05-01", freq="MS"), walk(end="2024-05-10", freq="W-FRI")],
    ids=["hole", "monthly", "weekly"],
)
def test_a_hole_or_a_new_frequency_does_not_stretch_a_count_horizon(cli, clock, before):
    closes = pd.concat([before, walk(21)])
    history = series_history(closes)
    assert Reach.of_horizon(history, np.array([len(closes) - 1]), Span.parse(252, "horizon")).years[0] == pytest.approx(
        1, abs=0.3
    )
    assert target(closes, "1m")[0] == "2024-07-15"
    closes.to_csv("prices.csv")
    clock("2024-06-20T22:00Z")
    assert "end on 2024-06-14" in cli("prices", "--csv", "prices.csv", "--require-fresh").refusal


@pytest.mark.parametrize("freq", ["MS", "ME", "BMS", "BME", "BQE"])
def test_on_monthly_prices_a_horizon_is_a_whole_number_of_months(freq):
    closes = walk(200, freq=freq)
    rows = trendcast.backtest(closes, "3m,1y")
    months = rows.target.dt.to_period("M").astype(int) - rows.origin.dt.to_period("M").astype(int)
    assert months.tolist() == rows.horizon.map({"3m": 3, "1y": 12}).tolist()
    assert trendcast.forecast(closes, "1y").target[0].to_period("M") == closes.index[-1].to_period("M") + 12


@pytest.mark.parametrize("horizon", ["1m", 21])
def test_no_outcome_comes_from_the_far_side_of_a_hole(horizon):
    closes = walk(1500)
    rows = trendcast.backtest(closes.drop(closes["2021-03":"2021-12"].index), horizon)
    assert (rows.target - rows.origin).dt.days.max() <= 34
    assert {pd.Timestamp("2021-01-25"), pd.Timestamp("2022-01-03")} <= set(rows.origin)


@pytest.mark.parametrize("model", ["anchored", "no-change"])
def test_a_hole_neither_widens_nor_narrows_the_bands(model):
    def width(closes):
        row = trendcast.forecast(closes, "1y", model=model).iloc[0]
        return np.log(row.q90 / row.q10)

    closes = walk(2600)
    stray = pd.concat([pd.Series([17.0], pd.to_datetime(["1950-01-03"])), closes])
    resumed = pd.concat([closes.iloc[:-2].shift(-60 * 365, freq="D"), closes.iloc[-2:]])
    assert [width(stray), width(resumed)] == pytest.approx([width(closes)] * 2, rel=0.03)
