import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk
from published import bis

CLOSES = walk(1500, growth=0)


def month_ends(closes):
    return closes.groupby(closes.index.to_period("M")).tail(1)


def test_the_rule_agrees_with_a_loop():
    rows = trendcast.rule(CLOSES, rows=True, window="3m", cost="0.5%", cash_rate=3).set_index("date")
    sides = {}
    for day in month_ends(CLOSES).index[3:-1]:
        window = CLOSES[day - pd.DateOffset(months=3) + pd.Timedelta(days=1) : day]
        slope = np.polyfit((window.index - day).days, np.log(window), 1)[0]
        sides[CLOSES.index[CLOSES.index.get_loc(day) + 1]] = int(slope > 0)
    days, share, ends = CLOSES[min(sides) :].index, rows.invested.mean(), set(month_ends(CLOSES).index)
    side, value, parts, expected = sides[days[0]], 1.0, np.array([1 - share, share]), []
    for before, day in zip([days[0], *days], days, strict=False):
        growth = np.array([1.03 ** ((day - before).days / 365.25), CLOSES[day] / CLOSES[before]])
        value *= growth[side] * (0.995 if sides.get(day, side) != side else 1)
        side, parts = sides.get(day, side), parts * growth
        expected.append([side, CLOSES[day] / CLOSES[days[0]], value, parts.sum()])
        if day in ends:
            parts = parts.sum() * np.array([1 - share, share])
    np.testing.assert_allclose(rows, expected)
    table = trendcast.rule(CLOSES, window="3m", cost=0.5, cash_rate=3).set_index("strategy")
    assert table.switches.tolist() == [0, rows.invested.diff().abs().sum(), 0]
    assert table.growth["trend"] == pytest.approx(value ** (365.25 / (days[-1] - days[0]).days) - 1)
    assert table.worst_fall["mix"] == pytest.approx(1 - (rows["mix"] / rows["mix"].cummax()).min())
    assert table.volatility["hold"] == pytest.approx(0.17, abs=0.01)


def test_later_prices_never_change_an_earlier_side():
    whole, cut = (trendcast.rule(each, rows=True) for each in (CLOSES, CLOSES[:"2023-03-15"]))
    pd.testing.assert_frame_equal(whole[["invested", "trend"]][: len(cut)], cut[["invested", "trend"]])


def test_cash_earns_the_policy_rate_known_at_the_time_and_the_output_says_so(yahoo, cli):
    falling = walk(1500, growth=-0.5, volatility=0.01)
    falling.to_csv("falling.csv")
    assert "the currency is not known" in cli("rule", "--csv", "falling.csv").err
    assert "no policy rate for CHF" in cli("rule", "--csv", "falling.csv", "--quoted-in", "CHF").err
    months = pd.date_range("2015", "2024-05", freq="MS")
    yahoo.tables["WS_CBPOL/M.XM"] = bis(pd.Series(np.where(months >= "2022-12", 4.0, -0.5), months))
    done = cli("rule", "--csv", "falling.csv", "--quoted-in", "EUR", "--rows")
    assert "the policy rate for EUR" in done.err
    cash = done.table.set_index("date").trend
    assert cash["2022-12-30"] / cash["2021-12-30"] == pytest.approx(0.995, abs=1e-5)
    assert cash["2024-01-02"] / cash["2023-01-02"] == pytest.approx(1.04, abs=1e-4)


def test_cash_loses_to_inflation_as_the_series_does():
    cpi = pd.Series(1.1 ** (np.arange(100) / 12), pd.date_range(end="2024-05-01", periods=100, freq="MS"))
    table = trendcast.rule(walk(1500, growth=-0.5, volatility=0.01), cpi=cpi, cash_rate=10)
    assert table.growth[1] == pytest.approx(0, abs=0.002)


def test_spreading_agrees_with_a_loop():
    found, ends = trendcast.analyse(CLOSES, cash_rate=0).spreading, month_ends(CLOSES).to_numpy()
    leads = [12 / ends[k] / (1 / ends[k : k + 12]).sum() - 1 for k in range(len(ends) - 12)]
    assert (found.at_once_won, found.median_lead) == pytest.approx((np.mean(np.array(leads) > 0), np.median(leads)))
    assert (found.starts, found.periods) == (58, 5)


@pytest.mark.parametrize(("options", "cause"), [({"window": "9y"}, "too short"), ({"kind": "rate"}, "not an invest")])
def test_a_rule_that_cannot_be_tried_is_refused(options, cause):
    assert trendcast.analyse(CLOSES, **options).rule is None
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.rule(CLOSES, **options)


def test_a_few_weeks_are_not_told_as_a_growth_a_year():
    with pytest.raises(trendcast.TrendcastError, match="a year of prices after it"):
        trendcast.rule(walk(300))
