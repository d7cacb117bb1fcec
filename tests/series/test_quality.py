from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trendcast
from made_up import stormy_returns, walk
from trendcast.series.quality import checked, oddities
from trendcast.series.remarks import sentences
from trendcast.sources.frames import series_history

CLOSES = walk()
ROWS = np.arange(len(CLOSES))


def history(closes, **facts):
    return series_history(closes).described(**facts)


def times(factor, rows, closes=CLOSES):
    return closes * np.where(np.isin(ROWS, ROWS[rows]), factor, 1)


def day(row):
    return str(CLOSES.index[row].date())


def assert_unchanged_wherever_it_ends(closes, first_end, **facts):
    for end in (*range(first_end, first_end + 8), len(closes)):
        whole = history(closes.iloc[:end], **facts)
        assert checked(whole) is whole


@given(st.integers(1, 590), st.integers(1, 5), st.sampled_from([5, 10, 1000, 1 / 5, 1 / 30]))
def test_a_fivefold_spike_is_left_out_and_listed(first, length, factor):
    rows = ROWS[first : first + length]
    mended = checked(replace(history(times(factor, rows)), payout=ROWS / 1e4))
    pd.testing.assert_series_equal(mended.to_series(), CLOSES.drop(CLOSES.index[rows]))
    assert [remark.when[:10] for remark in mended.source.remarks] == list(map(day, rows))
    assert mended.payout.tolist() == (np.delete(ROWS, rows) / 1e4).tolist()


@given(st.lists(st.integers(1, 58), min_size=1, max_size=6, unique=True), st.booleans())
def test_the_currency_code_tells_pence_from_pounds(switches, starts_in_pounds):
    in_pounds = (np.isin(ROWS, 10 * np.array(switches)).cumsum() + starts_in_pounds) % 2 == 1
    for currency, right in (("GBp", CLOSES), ("GBP", CLOSES / 100)):
        mended = checked(history(times(0.01, in_pounds), currency=currency))
        pd.testing.assert_series_equal(mended.to_series(), right, rtol=1e-12)


def test_a_stray_tick_does_not_set_the_unit():
    mended = checked(history(times(100, [300]), currency="GBp"))
    pd.testing.assert_series_equal(mended.to_series(), CLOSES, rtol=1e-12)


@pytest.mark.parametrize("closes", [CLOSES, CLOSES * 0 + 14.5], ids=["moving", "suspended"])
def test_a_file_is_put_in_its_commonest_recent_unit(closes):
    mended = checked(history(times(0.01, slice(-40, None), closes)))
    pd.testing.assert_series_equal(mended.to_series(), closes, rtol=1e-12)
    assert f"{day(-40)} to {day(-1)} (times 100)" in sentences(mended.source.remarks)[0]


@pytest.mark.parametrize(
    ("factor", "first"), [(0.1, -1), (7.3, -3), (1 / 2, 300), (1 / 3, -1), (1 / 4, 300), (10, 300), (0.1, 1)]
)
def test_a_probably_wrong_step_is_refused_with_its_date_unless_it_is_trusted(factor, first):
    dirty = times(factor, slice(first, None))
    with pytest.raises(trendcast.TrendcastError, match=f"{day(first)}.*trust_prices"):
        trendcast.prices(dirty)
    assert trendcast.prices(dirty, trust_prices=True).tolist() == dirty.tolist()
    assert [(remark.when[14:24], remark.affects_figures) for remark in oddities(history(dirty))] == [(day(first), True)]


def test_an_index_is_never_rescaled_for_a_step_that_stays():
    with pytest.raises(trendcast.TrendcastError, match=day(300)):
        checked(history(times(100, slice(300)), instrument="INDEX", currency="USD"))
    assert_unchanged_wherever_it_ends(times(2, slice(300)), 301, instrument="INDEX")


@pytest.mark.parametrize(("factor", "rows"), [(1.3, [300]), (2, [300]), (1 / 3, [300, 301, 302])])
def test_a_smaller_spike_is_kept_and_listed(factor, rows):
    dirty = history(times(factor, rows))
    assert checked(dirty) is dirty
    assert [(remark.when[:10], remark.affects_figures) for remark in oddities(dirty)] == [(day(i), True) for i in rows]


def test_an_adjusted_spike_is_listed_at_its_quoted_price():
    dirty = times(1.3, [300])
    (remark,) = oddities(history(dirty).scaled("currency", np.linspace(2, 3, len(dirty))))
    assert float(remark.detail) == pytest.approx(dirty.iloc[300], rel=1e-5)


def test_a_late_jump_that_may_be_real_is_kept_and_listed():
    dirty = history(times(3, [-1]))
    assert checked(dirty) is dirty
    assert [remark.when[:24] for remark in oddities(dirty)] == [f"{day(-2)} to {day(-1)}"]
    assert oddities(history(times(3, slice(300, None)))) == []


@pytest.mark.parametrize(
    "factors",
    [[0.84, 1, 1, 1 / 3], [0.346], [2.05], [1.3, 2.16, 0.8], [0.667], [0.23]],
    ids=["crash among tremors", "two thirds", "doubling", "fear", "a third", "three quarters"],
)
def test_a_real_move_stays_even_as_the_last_close(factors):
    moves = np.ones(len(CLOSES))
    moves[300 : 300 + len(factors)] = factors * (CLOSES.shift() / CLOSES).iloc[300 : 300 + len(factors)]
    assert_unchanged_wherever_it_ends(CLOSES * moves.cumprod(), 301)


def test_a_rate_near_zero_may_multiply_in_a_day():
    rates = np.concatenate([(walk(300, first=4.0, volatility=0.3)).round(2), np.tile([0.1, 0.101, 0.102], 100)])
    rates[295:300] = 2.5, 1.6, 0.8, 0.4, 0.2
    rates[400], rates[500:] = 0.01, rates[500:] / 10
    for first_end in (400, 500):
        assert_unchanged_wherever_it_ends(pd.Series(rates, CLOSES.index), first_end)


@pytest.mark.parametrize("factor", [100, 1 / 4, 1 / 10])
def test_any_move_may_lie_in_a_hole(factor):
    earlier = CLOSES.iloc[:300].shift(-2000, freq="D") / factor
    assert_unchanged_wherever_it_ends(pd.concat([earlier, CLOSES.iloc[300:]]), 301)


@pytest.mark.parametrize(("freq", "factor"), [("W", 6), ("ME", 1 / 2), ("ME", 1 / 5.4), ("YE", 1 / 17)])
def test_rarer_prices_may_move_further(freq, factor):
    closes = walk(100, freq=freq, volatility=0.25)
    moves = np.ones(100)
    moves[60], moves[63] = factor, 0.7
    assert_unchanged_wherever_it_ends(closes * moves.cumprod(), 61)


@pytest.mark.parametrize("seed", range(5))
def test_a_wild_coin_passes(seed):
    returns = 12 * stormy_returns(np.random.default_rng(seed), 3000)
    assert np.abs(returns).max() > np.log(1.9)
    whole = history(walk(3000, freq="D", volatility=0) * np.exp(returns.cumsum()))
    assert checked(whole) is whole
