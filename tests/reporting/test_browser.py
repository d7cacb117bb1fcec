import re
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

import trendcast
from made_up import walk

SAMPLE = trendcast.prices(sample=True)
ODD_SERIES = {
    "falling": walk(4000, growth=-0.2),
    "two years": walk(520),
    "three prices": walk(3),
    "monthly": walk(400, freq="MS"),
    "yearly": walk(60, freq="YE"),
    "pennies": walk(2000, first=0.01),
    "millions": walk(2000, first=1e6),
    "flat": walk() * 0 + 7,
    "wild": walk(3000, volatility=1.2, growth=0.8),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return trendcast.report(sample=True, reports_dir=tmp_path_factory.mktemp("reports"))


def numbers(text):
    return [float(each.replace(",", "").replace("−", "-")) for each in re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)]


def trace(page, chart, name):
    return page.evaluate("([id, name]) => document.getElementById(id).data.find(t => t.name == name)", [chart, name])


def axis(page, chart, name):
    return page.evaluate(f"(({{type, range}}) => ({{type, range}}))(document.getElementById('{chart}').layout.{name})")


def choose(page, control, label):
    page.locator(f"fieldset:has([name={control}])").get_by_label(label, exact=True).check()


def test_the_words_and_tables_need_no_javascript_and_match_the_commands(visit, report):
    page = visit(report, java_script_enabled=False)
    assert "Sample data" in page.inner_text(".banner")
    assert page.inner_text("#close") == "3,783.22"
    for shown, row in zip(
        page.locator("#forecast-table tbody tr").all(), trendcast.forecast(sample=True).itertuples(), strict=True
    ):
        _, median, likely, _, loss, _, fall = shown.locator("td").all_inner_texts()
        assert numbers(f"{median} {likely}") == pytest.approx([row.q50, row.q10, row.q90], rel=5e-3)
        assert numbers(f"{loss} {fall}") == pytest.approx([100 * row.p_loss, max(100 * row.p_fall20, 1)], abs=0.5)
    slopes = trendcast.trends(SAMPLE).groupby("window", observed=True).slope.last()
    growth = page.locator("#trend-table td b").all_inner_texts()
    assert numbers(" ".join(growth)) == pytest.approx(100 * np.expm1(slopes.to_numpy()), abs=0.05)
    assert "too few to judge" in page.inner_text("#forecast-table tbody tr:last-child")


def test_the_fan_starts_at_the_close_and_ends_on_the_table_in_any_time_zone(visit, report):
    page = visit(report, timezone_id="Pacific/Honolulu")
    for label, row in zip(
        ["1 month", "3 months", "1 year", "5 years"], trendcast.forecast(sample=True).itertuples(), strict=True
    ):
        choose(page, "fan-horizon", label)
        median = trace(page, "fan", "Median")
        assert (median["y"][0], median["y"][-1]) == pytest.approx((3783.22, row.q50))
        assert (pd.Timestamp(median["x"][0]), pd.Timestamp(median["x"][-1])) == (row.origin, row.target)


def test_the_trend_follows_its_controls_and_the_zoom(visit, report):
    page = visit(report)
    choose(page, "trend-window", "5 years")
    line, expected = trace(page, "trend", "Trend"), trendcast.trends(SAMPLE, "5y").iloc[-1]
    assert (line["y"][0], line["y"][-1]) == pytest.approx((np.exp(expected.intercept), expected.fitted))
    choose(page, "trend-axis", "linear")
    choose(page, "trend-range", "all")
    whole = axis(page, "trend", "yaxis")
    assert whole["type"] == "linear"
    assert whole["range"][0] < SAMPLE.min() < SAMPLE.max() < whole["range"][1]

    page.locator("#trend").scroll_into_view_if_needed()
    box = page.locator("#trend .nsewdrag").first.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 8, box["y"] + 50, steps=5)
    page.mouse.up()
    page.wait_for_function("document.getElementById('trend').layout.yaxis.range[1] < 600")
    # plotly counts clicks by the clock: the drag must be long past, and the two clicks close on any machine.
    page.clock.set_fixed_time(datetime.now() + timedelta(minutes=1))
    page.mouse.dblclick(box["x"] + 200, box["y"] + 50, delay=30)
    page.wait_for_function("document.getElementById('trend').layout.yaxis.range[1] > 4000")


def test_rolling_slopes_follow_their_control(visit, report):
    page = visit(report)
    choose(page, "slope-window", "10 years")
    expected = np.expm1(trendcast.trends(SAMPLE, "10y").slope.iloc[-1])
    assert trace(page, "slopes", "Growth a year")["y"][-1] == pytest.approx(expected)


def test_the_replay_shows_what_was_known_then_by_keyboard(visit, report):
    page = visit(report)
    page.focus("[name=replay-window]:checked")
    page.keyboard.press("ArrowLeft")
    page.locator("[name=replay-month]").fill("212")
    page.keyboard.press("ArrowRight")
    choose(page, "replay-horizon", "3 months")
    known = SAMPLE[:"2007-10-31"]
    then, slope = trendcast.forecast(known, "3m").iloc[0], trendcast.trends(known, "1y").slope.iloc[-1]
    expected = [31, 2007, known.iloc[-1], 100 * np.expm1(slope), 80, 3, then.q10, then.q90, SAMPLE["2008-01-31"]]
    assert numbers(page.inner_text("#replay-text")) == pytest.approx(expected, rel=5e-3)
    assert "below the range" in page.inner_text("#replay-text")


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(visit, report, width, scheme):
    for path in (report, report.with_name("index.html")):
        page = visit(path, width, color_scheme=scheme)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("chart", ["#fan", "#trend"])
def test_a_thumb_scrolls_past_a_chart(visit, report, chart):
    page = visit(report, 390, has_touch=True, is_mobile=True)
    page.locator(chart).evaluate("chart => chart.scrollIntoView({block: 'center'})")
    before, session = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, y in [("touchStart", 420), *(("touchMove", y) for y in range(400, 200, -20))]:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    page.wait_for_function(f"scrollY > {before} + 100")


def test_a_dark_page_prints_in_ink_that_fits_the_paper(visit, report):
    page = visit(report, color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert trace(page, "fan", "Close")["line"]["color"] == "rgba(28,30,33,1)"
    assert page.evaluate("document.getElementById('fan').layout.width") < 700
    assert page.locator("details[open]").count() == 3


@pytest.mark.parametrize("options", [{}, {"scale": "linear", "model": "trend-line"}], ids=["default", "linear"])
@pytest.mark.parametrize("kind", ODD_SERIES)
def test_odd_series_stay_sensible(visit, kind, options):
    page = visit(trendcast.report(ODD_SERIES[kind], shared_plotly=True, **options), 390)
    page.locator("[name=replay-month]").fill("0")
    assert not re.search(r"\b(nan|inf|infinity|undefined|null)\b|\de[-+]\d|−0(\.0)?%", page.inner_text("body"), re.I)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_name_stays_text(visit):
    name = "</script><img src=x onerror=window.ran=1> {{ 7 * 7 }}" + "W" * 60
    for path in (trendcast.report(walk().rename(name)), Path("reports/index.html")):
        page = visit(path, 390)
        assert name in page.inner_text("body")
        assert not page.evaluate("window.ran")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_old_and_replayed_pages_carry_a_banner(visit, clock):
    assert "Stale" in visit(trendcast.report(walk())).inner_text(".banner")
    assert "Replay" in visit(trendcast.report(walk(), as_of="2024-01-05")).inner_text(".banner")
    clock("2024-06-14T22:00Z")  # fresh when written, but the browser's clock is years on
    assert visit(trendcast.report(walk())).get_by_text("This page is old").is_visible()
