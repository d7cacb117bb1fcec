"""What a series' page says, and what it must not say."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk


def written(closes=None, **options):
    """The page's words, its markup, and its figures."""
    path = trendcast.report(closes, shared_plotly=True, **options)
    markup = re.search(r"<main>.*</main>", path.read_text("utf-8"), re.S)[0]
    words = " ".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())
    return words, markup, json.loads(path.with_suffix(".json").read_bytes())


@pytest.mark.parametrize(
    ("closes", "verdict", "says"),
    [
        (walk(5000), "likely", "the likely range is"),
        (walk(900), "unproven", "too short to check"),
        (walk(1750, growth=-0.43, volatility=0.1), "unreliable", "Do not rely on this forecast"),
    ],
)
def test_a_range_is_called_likely_only_where_its_record_allows(closes, verdict, says):
    words, _, figures = written(closes)
    assert figures["lead_forecast"]["verdict"] == verdict
    assert says in words
    assert ("likely range" in words) == (verdict == "likely")


def test_what_followed_uses_the_line_known_on_each_day():
    closes = walk(480, freq="ME", seed=3)
    years, logs = np.asarray((closes.index - closes.index[0]).days) / 365.25, np.log(closes.to_numpy())
    known = np.flatnonzero(years >= 3)
    distance = np.array(
        [np.expm1(logs[i] - np.polyval(np.polyfit(years[: i + 1], logs[: i + 1], 1), years[i])) for i in known]
    )
    lower, apart = logs[known[:-12] + 12] < logs[known[:-12]], abs(distance[:-12] - distance[-1])
    similar = apart <= np.quantile(apart, 0.2)
    words, _, figures = written(closes)
    year = figures["followed"][0]
    assert (year["lower"], year["lower_on_all_days"]) == pytest.approx((lower[similar].mean(), lower.mean()))
    assert similar.sum() / 12 <= year["periods"] < similar.sum() / 2
    assert f"lower a year later {lower[similar].mean():.0%} of the time, against {lower.mean():.0%}" in words


@pytest.mark.parametrize("kind", ["rate", "volatility"])
def test_a_level_neither_grows_nor_loses(kind):
    words, _, figures = written(walk(3000, first=4, growth=0), kind=kind, model="no-change")
    assert not re.search(r"\b(loss|dividends|inflation|peak|risen|fallen|Growth)\b", words)
    assert re.search(r"\(−[\d.]+ to \+[\d.]+ points\)", words)
    assert figures["rule"] is None


def test_only_what_is_known_is_claimed():
    assert "Whether it includes dividends is not known. Whether it is adjusted" in written(walk())[0]
    assert "Dividends are left out, so a holder may earn more. Figures are before" in written(sample=True)[0]


def test_the_model_describes_itself():
    words, _, figures = written(walk(), model="drift")
    assert figures["model_description"] in words
    assert "blend" not in words


def test_the_answer_is_for_a_horizon_that_an_own_model_gives():
    def mine(past, years):
        return past.iloc[-1] * np.linspace(0.5, 1.5, 7) * (np.nan if years > 0.5 else 1)

    assert "In a month, the likely range" in written(walk(200, freq="W"), model=mine, horizons="1m,1y")[0]
    assert "The model gives no forecast" in written(walk(200, freq="W"), model=mine, horizons="1y")[0]


def test_an_adjusted_series_shows_its_quoted_close_and_where_its_growth_came_from():
    closes, index = walk(1500, growth=np.log(1.1), volatility=0), walk(90, freq="MS", growth=np.log(1.03), volatility=0)
    words, _, figures = written(closes, cpi=index)
    assert f"quoted at {closes.iloc[-1]:,.2f}" in words
    assert figures["adjustments"]["growth_parts"] == pytest.approx({"price": 0.1, "inflation": 1 / 1.03 - 1}, abs=5e-4)
    assert "+10.0% from the price and −2.9% from inflation" in words


def test_a_mix_states_its_weights_and_has_no_quoted_close():
    parts, index = pd.DataFrame({"A": walk(), "B": walk(seed=1)}), walk(40, freq="MS", volatility=0)
    words, *_ = written(parts, weights=[60, 40], rebalance="3m", cpi=index)
    assert "a mix of 60% A and 40% B" in words
    assert "end of each quarter" in words
    assert "quoted" not in words


def test_every_remark_has_its_dates_and_is_linked_from_the_figures_that_span_it():
    closes = walk(2000, volatility=0.1)
    spikes = closes.index[100:900:100]
    closes[spikes] *= 1.3
    _, markup, _ = written(closes, windows="1y,all")
    number, text = re.search(r'<li id="remark-(\d)">([^<]*spike[^<]*)', markup).groups()
    assert all(f"{day:%Y-%m-%d}" in text for day in spikes)
    rows = re.search(r'id="trend-table".*?</table>', markup, re.S)[0].split('<th scope="row">')[1:]
    assert [f'href="#remark-{number}"' in row for row in rows] == [False, True]
    outlook = r'id="outlook">((?!</p>).)*href="#remark-'
    assert not re.search(outlook, markup, re.S)
    closes.iloc[-9] *= 2
    assert re.search(outlook, written(closes)[1], re.S)


def test_a_fall_is_never_rounded_to_everything():
    assert "worst fall so far was over 99%" in written(walk(2000, growth=-0.9))[0]


def test_monthly_prices_explain_their_falls_and_show_no_trend_of_three_points():
    words, markup, _ = written(walk(400, freq="ME"))
    assert "about 30 days apart" in words
    assert "3 months" not in re.search(r'id="section-trends".*?</section>', markup, re.S)[0]


def test_skill_that_cannot_be_told_from_zero_is_no_win():
    _, markup, figures = written(walk(5000))
    ours = re.search(r"This forecast</th>(.*?)</tr>", markup, re.S)[1].split("</td>")[:-1]
    skills = [row["record"]["skill"] for row in figures["forecasts"] if row["record"]["judged"]]
    unclear = [skill["low"] <= 0 <= skill["high"] for skill in skills]
    assert any(unclear)
    assert ["no clear difference" in cell for cell in ours] == unclear


def test_the_live_record_counts_what_it_shows(yahoo, clock):
    closes = walk(900)
    for last in [*range(-30, -20), -1]:
        clock(f"{closes.index[last]:%Y-%m-%d}T22:00Z")
        yahoo.closes["SPY"] = closes[: closes.index[last]]
        words, markup, figures = written("SPY", horizons="1w", windows="1y")
    assert f"{figures['live_records'][0]['held']} of 10" in words
    assert "The latest 8 of 10" in words
    assert 'data-after="2024-06-20"' in markup  # three trading days, with Juneteenth between them
