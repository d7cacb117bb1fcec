from dataclasses import replace
from math import exp, inf, log, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import trendcast
from made_up import stormy_returns, walk
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.horizons import Reach
from trendcast.forecasting.outlook import LEVELS, QUANTILES
from trendcast.series.history import History, Source

# As docs/method.md gives them: growth, income, N, doubt, usual volatility, lean, width, R.
TABLE = {
    "stocks": (0.08, 0.025, 200, 0.015, 0.22, 1, 0.96, inf),
    "bonds": (0.04, 0.025, 200, 0.015, 0.06, 0, 1.05, inf),
    "cash": (0.03, 0.025, 20, 0.02, 0.005, 0, 0.96, inf),
    "currency": (0, 0, 200, 0.005, 0.1, 0, 1.05, inf),
    "commodity": (0.03, 0, 200, 0.015, 0.25, 0, 0.96, inf),
    "crypto": (0, 0, 40, 0.015, 1, 0, 0.96, inf),
    "rate": (0, 0, 200, 0.005, 0.3, 0, 1.2, inf),
    "volatility": (0, 0, 200, 0.005, 1, -1, 0.9, 120),
}
YEAR = 365.25


def by_the_book(closes, kind, steps):
    """The steps of docs/method.md, for evenly spaced closes: the quantiles, and the chances of a loss and a fall."""
    growth, income, prior_years, doubt, usual, lean, width, reversion = TABLE[kind]
    logs, step = np.log(closes.to_numpy()), (closes.index[1] - closes.index[0]).days
    sums = {}

    def faded(name, value, half_life):
        sums[name, half_life] = sums.get((name, half_life), 0) * 0.5 ** (step / half_life) + value
        return sums[name, half_life]

    before = expected = echo = all_jolts = 0
    for count, (level, change) in enumerate(zip(logs[1:], np.diff(logs), strict=True), 1):
        surprise, jolt = change - expected * step, (change - before) ** 2 / 2
        time = {half_life: faded("time", step, half_life) for half_life in (7, 45, 60, 3650)}
        all_jolts += jolt
        scatter = (faded("jolts", jolt, 45) + 2 * all_jolts / count) / (time[45] + 2 * step)
        trust = doubt**2 / (doubt**2 + YEAR**2 * scatter / (2 * time[45]))
        pace = faded("returns", change, 45) / time[45]
        squares, products = faded("squares", surprise**2, 3650), faded("products", surprise * echo, 3650)
        stirred = {
            days: faded("stirred", surprise**2 * (1 - 0.75 * lean * np.sign(surprise)), days) for days in (7, 60)
        }
        usual_level = faded("levels", level * step, 3650) / time[3650]
        before, expected, echo = change, trust * pace, faded("surprises", surprise, 45)

    known, days = count * step / YEAR, steps * step
    years, own = days / YEAR, sqrt(squares / time[3650])

    def fade(halved_at, days=days):
        return 1 / (1 + days / halved_at)

    prior = log(1 + min(growth, 0.03 + 0.3 * own * sqrt(YEAR))) - log(1 + income)
    slope = np.polyfit(np.arange(len(logs)) * step / YEAR, logs, 1)[0]
    drift = (known * slope + prior_years * prior) / (known + prior_years)
    lasting = min(max(drift, prior - 0.03), prior + 0.03)
    mean = years * (lasting + fade(3650) * (drift + trust * (pace * YEAR - drift) - lasting))
    mean += (1 - fade(reversion)) * (usual_level - logs[-1])

    long = own * min(max(usual / sqrt(YEAR) / own, 1 / 1.5), 1.5) ** (8 / (8 + known))
    recent, medium = (sqrt((stirred[days] + 2 * step * own**2) / (time[days] + 2 * step)) for days in (7, 60))
    sigma = long + 0.5 * fade(120) * (recent - long) + 0.4 * fade(1500) * (medium - long)
    carry = min(max(2 * products / squares, -0.4), 1.5) * (1 - fade(20, days - step))
    variance = days * sigma**2 * (1 + carry) * (1 + 0.5 / known) * fade(reversion)
    spread = width * sqrt(variance + (doubt * years) ** 2 * (1 - fade(900)))

    shape = stats.genlogistic(2.0**-lean)
    outcome = stats.genlogistic(2.0**-lean, mean - shape.mean() * spread / shape.std(), spread / shape.std())
    path = 0.95 * spread / fade(reversion) ** (1 / 3)
    barrier, ending = log(0.9) - 0.5826 * path / sqrt(steps), outcome.cdf(log(0.9))
    direct, mirrored = stats.norm.cdf([(barrier - mean) / path, (barrier + mean) / path])
    touching = direct + (mirrored and exp(2 * mean * barrier / path**2) * mirrored)
    return outcome.ppf(LEVELS), outcome.cdf(0), max(touching, ending * (1 + (1 - ending) * (1 - 1 / steps)))


def model_of(closes, payout=None, prior_growth=None, **facts):
    days = closes.index.to_numpy().astype("datetime64[D]").astype(np.int64)
    history = History(days, closes.to_numpy(), replace(Source("Prices", "series", "prices"), **facts), payout)
    return Catalogue(history, {"prior_growth": prior_growth, "scaling": "standard"}).named("anchored"), history


def prior_of(closes, **facts):
    return model_of(closes, **facts)[0].assumptions()["prior_growth"]


@pytest.mark.parametrize("kind", TABLE)
@pytest.mark.parametrize(("freq", "size", "echo"), [("D", 1, 0), ("7D", 0.2, 0.9), ("D", 3, -0.6)])
def test_the_model_is_the_one_that_the_method_page_gives(kind, freq, size, echo):
    shocks = stormy_returns(np.random.default_rng(1), 500) * size * TABLE[kind][4] / 0.19
    returns = np.convolve(shocks, [1, echo, max(echo, 0)])[:500] + 1e-4
    closes = pd.Series(np.exp(returns.cumsum()), pd.date_range("2010", periods=500, freq=freq))
    for row in trendcast.forecast(closes, [5, 400], kind=kind).to_dict("records"):
        quantiles, loss, fall = by_the_book(closes, kind, int(row["horizon"]))
        np.testing.assert_allclose([log(row[name] / row["close"]) for name in QUANTILES], quantiles, rtol=1e-6)
        assert [row["p_loss"], row["p_fall10"]] == pytest.approx([loss, fall], rel=1e-5)


def test_the_prior_is_the_total_return_less_what_the_closes_leave_out():
    closes = walk(2610, volatility=0.2)
    years = (closes.index - closes.index[0]).days.to_numpy() / YEAR
    assert prior_of(closes, dividends=True) == prior_of(closes, payout=0 * years) == pytest.approx(0.08)
    assert prior_of(closes) == prior_of(closes, dividends=False) == pytest.approx(1.08 / 1.025 - 1)
    assert prior_of(closes, payout=0.3 + log(1.04) * years) == pytest.approx(1.08 / 1.04 - 1)
    assert prior_of(closes, dividends=True, real=True) == pytest.approx(1.08 / 1.025 - 1)
    assert prior_of(closes, prior_growth=7, real=True, kind="rate") == pytest.approx(0.07)


def test_a_boom_is_not_compounded_for_decades():
    year, thirty = trendcast.forecast(walk(3000, growth=1.2, volatility=0.8), "1y,30y", kind="crypto").itertuples()
    assert year.q50 / year.close > 1.15
    assert (thirty.q50 / thirty.close) ** (1 / 30) < 1.08


def test_a_mix_is_assumed_to_earn_what_its_parts_do(yahoo):
    yahoo.closes |= {"SHARES": walk(volatility=0.4), "GC=F": walk(volatility=0.4, seed=1)}
    yahoo.meta = {"SHARES": {"instrumentType": "ETF"}, "GC=F": {"instrumentType": "FUTURE"}}
    mix = trendcast.analyse(["SHARES", "GC=F"], weights=[60, 40], dividends=True)
    assert mix.summary.prior_growth == pytest.approx(0.6 * 0.08 + 0.4 * 0.03)


def test_a_calmer_holding_is_assumed_to_earn_less():
    priors = [prior_of(walk(2610, volatility=size), dividends=True) for size in (0.003, 0.05, 0.1, 0.2, 0.5)]
    assert priors == pytest.approx([0.03, 0.04, 0.06, 0.08, 0.08], abs=0.002)


@pytest.mark.parametrize("freq", ["B", "ME"])
def test_cash_goes_on_at_its_latest_rate(freq):
    dates = pd.date_range("2010", "2020", freq=freq)
    rates = np.where(dates < "2018-06", 0.005, 0.05)
    closes = pd.Series(np.exp((rates * np.diff(dates, prepend=dates[:1]) / pd.Timedelta(days=YEAR)).cumsum()), dates)
    row = trendcast.forecast(closes, "1y").iloc[0]
    assert 1.03 < row.q10 / row.close < 1.04 < row.q50 / row.close < 1.055 < row.q90 / row.close < 1.07


def test_a_few_steady_months_of_stocks_are_not_taken_for_interest():
    closes = walk(240, freq="ME")
    closes.iloc[-6:] = closes.iloc[-7] * 1.02 ** np.arange(1, 7)
    row = trendcast.forecast(closes, "5y").iloc[0]
    assert (row.q50 / row.close) ** 0.2 < 1.07


@pytest.mark.parametrize("kind", [None, *TABLE])
@pytest.mark.parametrize("facts", [{}, {"dividends": True}, {"real": True}])
def test_the_bands_of_flat_prices_include_the_price(kind, facts):
    model, history = model_of(walk(1300) * 0 + 5, kind=kind, **facts)
    steps = np.array([1.0, 21, 261, 1305])
    quantiles = model.predict(Reach.of_steps(history, np.full(4, 1299), steps)).quantiles()
    assert (quantiles[0] < 0).all() and (quantiles[-1] > 0).all()
    assert (quantiles[2, :2] < 0).all() and (quantiles[4, :2] > 0).all()


@pytest.mark.parametrize("volatility", [0.001, 0.17])
def test_the_move_across_a_hole_leaves_the_bands_as_wide(volatility):
    closes = walk(1500, volatility=volatility, growth=0.04)
    holed = closes.drop(closes.index[1200:1450])
    moved = holed * np.where(holed.index > closes.index[1200], 1.02, 1)
    widths = [np.log(row.q90 / row.q10) for each in (holed, moved) for row in trendcast.forecast(each, 21).itertuples()]
    whole = trendcast.forecast(closes, 21).iloc[0]
    assert widths[0] == pytest.approx(widths[1], rel=0.01) == pytest.approx(np.log(whole.q90 / whole.q10), rel=0.15)


def test_doubt_about_the_drift_grows_into_a_large_share_of_a_long_horizon():
    model, history = model_of(walk(5000))
    outlook = model.predict(Reach.of_steps(history, np.full(3, 4999), 261 * np.array([1.0, 10, 60])))
    first, middle, last = outlook.doubt_share()
    assert 0 < first < 0.01 < middle < 0.1 < last < 0.5
    assert (np.diff(outlook.quantiles(np.array([1e-6, 0.3, 1 - 1e-6])), axis=0) > 0).all()


@pytest.mark.parametrize(
    ("kind", "volatility", "said", "unsaid"),
    [
        ("stocks", 0.17, "falls are sharper", "pace"),
        ("cash", 0.001, "recent pace", "sharper"),
        ("rate", 0.3, "a drift of", "growth"),
        ("volatility", 1, "usual level", "growth"),
    ],
)
def test_the_description_suits_the_kind(kind, volatility, said, unsaid):
    text = model_of(walk(volatility=volatility), kind=kind)[0].describe()
    assert said in text and unsaid not in text
