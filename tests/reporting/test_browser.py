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
A4_WIDTH, A4_HEIGHT = 688, 1031  # in pixels, within the margins
UNFOLD = "document.querySelectorAll('details').forEach(details => details.open = true)"
ODD_SERIES = {
    "falling": walk(4000, growth=-0.2),
    "three prices": walk(3),
    "yearly": walk(60, freq="YE"),
    "millions": walk(2000, first=1e6),
    "flat": walk() * 0 + 7,
    "vast": walk(2000, first=1e300),
    "tiny": walk(2000, first=1e-300),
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
        middle, likely, _, loss, _, fall = map(numbers, shown.locator("td").all_inner_texts())
        ratios = np.array([row.q10, row.q90]) / row.close
        assert [middle[0], *likely[:2]] == pytest.approx([row.q50, row.q10, row.q90], rel=5e-3)
        assert likely[2:4] == pytest.approx(100 * (ratios - 1), abs=0.5)
        assert likely[4:] == pytest.approx(100 * (ratios**0.2 - 1) if row.horizon == "5y" else [], abs=0.06)
        assert loss + fall == pytest.approx([100 * row.p_loss, max(100 * row.p_fall20, 1)], abs=0.5)
    rule = [numbers(row.text_content())[:2] for row in page.locator("#rule-table tbody tr").all()]
    assert rule == pytest.approx(trendcast.rule(sample=True)[["growth", "worst_fall"]].to_numpy() * 100, abs=0.5)
    slopes = trendcast.trends(SAMPLE).groupby("window", observed=True).slope.last()
    growth = page.locator("#trend-table td b").all_text_contents()
    assert numbers(" ".join(growth)) == pytest.approx(100 * np.expm1(slopes.to_numpy()), abs=0.05)
    assert "too few to judge" in page.inner_text("#forecast-table tbody tr:last-child")


def test_the_fan_and_its_tooltips_keep_to_the_table_in_any_time_zone(visit, report):
    page = visit(report, timezone_id="Pacific/Honolulu")
    dot = page.locator("#forecast .point").first.bounding_box()
    page.mouse.move(dot["x"] + 3, dot["y"] + 3)
    assert re.fullmatch(r"30 Jan 2023Middle [\d,]+80% range [\d,]+ to [\d,]+", page.text_content(".hovertext"))
    for label, row in zip(
        ["1 month", "3 months", "1 year", "5 years"], trendcast.forecast(sample=True).itertuples(), strict=True
    ):
        choose(page, "fan-horizon", label)
        median = trace(page, "forecast", "Middle")
        assert (median["y"][0], median["y"][-1]) == pytest.approx((3783.22, row.q50))
        assert (pd.Timestamp(median["x"][0]), pd.Timestamp(median["x"][-1])) == (row.origin, row.target)


def test_the_trend_charts_follow_their_controls_and_the_zoom(visit, report):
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
    assert not page.locator("[name=trend-range]:checked").count()
    # plotly counts clicks by the clock: the drag must be long past, and the two clicks close on any machine.
    page.clock.set_fixed_time(datetime.now() + timedelta(minutes=1))
    page.mouse.dblclick(box["x"] + 200, box["y"] + 50, delay=30)
    page.wait_for_function("document.getElementById('trend').layout.yaxis.range[1] > 4000")
    assert page.locator("[name=trend-range]:checked + span").inner_text() == "all"

    page.evaluate(
        "Plotly.relayout('trend', {'xaxis.range[0]': '2031-01-01 03:00', 'xaxis.range[1]': '2031-01-01 09:00'})"
    )
    page.wait_for_function("document.getElementById('trend').layout.xaxis.range.join() === '2022-12-21,2022-12-28'")

    page.get_by_text("How the trend has changed").click()
    choose(page, "slope-window", "10 years")
    expected = np.expm1(trendcast.trends(SAMPLE, "10y").slope.iloc[-1])
    assert page.evaluate("document.getElementById('slopes').data[0].y.at(-1)") == pytest.approx(expected)


def test_the_replay_reaches_any_month_and_shows_what_was_known_then(visit, report):
    page = visit(report, 390)
    page.get_by_text("Pick a past month").click()
    page.focus("[name=replay-window]:checked")
    page.keyboard.press("ArrowLeft")
    page.get_by_label("Year", exact=True).select_option("2007")
    page.get_by_label("Month", exact=True).select_option(label="September")
    page.get_by_label("A month later").click()
    choose(page, "replay-horizon", "3 months")
    known, words = SAMPLE[:"2007-10-31"], page.inner_text("#replay-text")
    then = trendcast.forecast(sample=True, horizons="3m", as_of="2007-10-31").iloc[0]
    growth = 100 * np.expm1(trendcast.trends(known, "1y").slope.iloc[-1])
    expected = [31, 2007, known.iloc[-1], growth, 80, 3, then.q10, then.q90, 31, 2008, SAMPLE["2008-01-31"]]
    assert numbers(words) == pytest.approx(expected, rel=5e-3)
    assert "below the range" in words
    assert page.input_value("#replay-month") == "10"


def test_a_short_deflated_replay_opens_on_a_forecast_and_gives_the_quoted_close(visit):
    closes, index = walk(520), walk(40, freq="MS", volatility=0, growth=0.5)
    words = visit(trendcast.report(closes, cpi=index, shared_plotly=True)).text_content("#replay-text")
    day, quoted = re.match(r"On (.*?) the close was .*, adjusted .*the source has ([\d,.]+)\)", words).groups()
    assert numbers(quoted) == pytest.approx([closes[pd.Timestamp(day)]], rel=1e-5)
    assert "The 80% range" in words


def test_a_phone_opens_on_the_answer_and_the_fan_and_can_save_it(visit, report):
    page = visit(report, 390)
    fan = page.locator("#forecast").bounding_box()
    assert page.locator("#outlook").bounding_box()["y"] < fan["y"] < 750 - fan["height"]
    with page.expect_download() as saved:
        page.get_by_text("Save as a picture").first.click()
    assert Path(saved.value.path()).read_bytes().startswith(b"\x89PNG")


def test_a_page_that_lost_its_shared_plotly_says_so(browser):
    path = trendcast.report(walk(), shared_plotly=True).resolve()
    next(path.parent.glob("plotly-*.js")).unlink()
    with browser.new_page(offline=True) as page:
        page.goto(path.as_uri())
        page.get_by_text("needs the plotly file").first.wait_for()
        assert not page.locator("#forecast").is_visible()


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1280, "light")])
def test_axe_finds_nothing_and_nothing_scrolls_sideways(visit, report, width, scheme):
    for path in (report, report.with_name("index.html")):
        page = visit(path, width, color_scheme=scheme)
        page.evaluate(UNFOLD)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_thumb_scrolls_past_a_chart_that_a_mouse_could_zoom(visit, report):
    page = visit(report, 390, has_touch=True, is_mobile=True)
    page.locator("#trend").evaluate("chart => chart.scrollIntoView({block: 'center'})")
    before, session = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, y in [("touchStart", 420), *(("touchMove", y) for y in range(400, 200, -20))]:
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    page.wait_for_function(f"scrollY > {before} + 100")


def test_a_dark_page_prints_in_ink_with_a_hand_out_that_fits_one_sheet(visit, report):
    page = visit(report, A4_WIDTH, color_scheme="dark")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate("document.getElementById('forecast').data.at(-1).line.color") == "rgba(28,30,33,1)"
    assert page.evaluate("document.getElementById('basis').getBoundingClientRect().bottom") < A4_HEIGHT
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_WIDTH
    assert page.locator("#falls-table").is_visible()
    assert "zoom" not in page.inner_text("main")
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert not page.locator("details[open]").count()


@pytest.mark.parametrize(
    ("kind", "options"),
    [(kind, {}) for kind in ODD_SERIES]
    + [(kind, {"scale": "linear", "model": "trend-line"}) for kind in ("falling", "flat")],
)
def test_odd_series_stay_sensible(visit, kind, options):
    page = visit(trendcast.report(ODD_SERIES[kind], shared_plotly=True, **options), 390)
    page.evaluate(UNFOLD)
    for slider in page.locator("#replay-stop").all():
        slider.fill("0")
    assert not re.search(r"\b(nan|inf|infinity|undefined|null)\b|\d{16}|−0(\.0)?%", page.inner_text("body"), re.I)
    for width in (390, 815) if kind in ("millions", "vast") else (390,):
        page.set_viewport_size({"width": width, "height": 850})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_name_stays_text(visit):
    name = "</script><img src=x onerror=window.ran=1> {{ 7 * 7 }}" + "W" * 60
    for path in (trendcast.report(walk().rename(name)), Path("reports/index.html")):
        page = visit(path, 390)
        assert name in page.inner_text("body")
        assert not page.evaluate("window.ran")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_old_pages_carry_a_banner(visit, clock):
    assert "<b>Stale prices.</b>" in trendcast.report(walk()).read_text("utf-8")
    clock("2024-06-14T22:00Z")  # fresh when written, but the browser's clock is years on
    assert visit(trendcast.report(walk())).get_by_text("This page is old").is_visible()
