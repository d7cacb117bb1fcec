import json
from datetime import date
from pathlib import Path

import pytest

import trendcast
from made_up import walk
from trendcast.reporting import wording


def test_the_json_holds_the_same_figures_as_the_tables():
    closes = trendcast.prices(sample=True)
    figures = json.loads(trendcast.report(closes).with_suffix(".json").read_bytes())
    lines = trendcast.trends(closes).groupby("window", observed=True).last()
    scores = trendcast.scores(trendcast.backtest(closes))
    assert [row["quantiles"]["q10"] for row in figures["forecasts"]] == trendcast.forecast(closes).q10.tolist()
    assert [row["record"]["held"]["80"]["value"] for row in figures["forecasts"]] == pytest.approx(scores.held80)
    assert [row["slope"] for row in figures["trends"]] == lines.slope.tolist()


def test_the_page_and_the_table_agree_on_windows_that_count_observations():
    closes, windows = walk(), [3, 63, 500]
    figures = json.loads(trendcast.report(closes, windows=windows).with_suffix(".json").read_bytes())
    lines = trendcast.trends(closes, windows).groupby("window", observed=True).last()
    for name in ("slope", "intercept", "fitted", "r2", "sigma"):
        assert [row[name] for row in figures["trends"]] == pytest.approx(lines[name].tolist(), rel=1e-11)


def test_a_century_fits_in_three_and_a_half_megabytes():
    assert trendcast.report(walk(26_000)).stat().st_size <= 3_500_000


def test_a_run_on_a_holiday_touches_no_file(cli, yahoo, clock):
    yahoo.closes["SPY"], touched = walk(end="2024-06-18"), []
    for evening in ("2024-06-18T22:00Z", "2024-06-19T22:00Z"):
        clock(evening)
        assert cli("report", "SPY", "--require-fresh").status == 0
        touched.append({path: path.stat().st_mtime_ns for path in Path().rglob("[!.]*.*")})
    assert touched[0] == touched[1]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (wording.price(7674.3701), "7,674.37"),
        (wording.price(0.0123456), "0.012346"),
        (wording.about(8263.9, 6641, 9758), "8,260"),
        (wording.about(1.19629, 1.19, 1.2), "1.196"),
        (wording.about(1_234_567, 1e6, 2e6), "1,230,000"),
        (wording.price(1.234e300), "1.23400×10³⁰⁰"),
        (wording.about(2.5e-300, 2e-300, 3e-300), "2.50×10⁻³⁰⁰"),
        (wording.points(-1.504, 4.05), "−1.50"),
        (wording.change(-0.0001, 1), "0.0%"),
        (wording.change(-0.069, 1), "−6.9%"),
        (wording.chance(0.0004), "under 1%"),
        (wording.distance(-0.016), "1.6% below"),
        (wording.duration(date(2020, 2, 19), date(2020, 8, 18)), "6 months"),
    ],
)
def test_numbers_are_rounded_as_a_person_would(written, expected):
    assert written == expected


def test_a_replayed_or_altered_series_does_not_replace_the_page():
    sample = trendcast.prices(sample=True)
    pages = [trendcast.report(sample, as_of=end) for end in (None, "2009-03-09")]
    pages += [trendcast.report(each) for each in (1 / sample, sample["2015":])]
    assert len(set(pages)) == 4
    assert "<b>Replay.</b>" in pages[1].read_text("utf-8")


def test_the_headline_trend_is_the_whole_historys_and_says_its_unit():
    dates = walk().index
    straight = walk() * 0 + 100 + 25 * (dates - dates[0]).days / 365.25
    page = trendcast.report(straight, windows="3m", scale="linear").read_text("utf-8")
    assert "Since February 2022" in page
    assert "25.0 points a year" in page
