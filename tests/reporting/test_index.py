import json
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

import trendcast
from made_up import walk
from trendcast.reporting.index.page import write_index


def listed():
    return re.findall(r'<a href="([^"]+)">', Path("reports/index.html").read_text("utf-8"))


def test_the_index_keeps_other_rows_and_leaves_out_replays_and_the_sample(cli):
    sample = Path(cli("report", "--sample").out.strip())
    assert listed() == [sample.name]
    Path("reports/foreign.json").write_bytes(b"[1]")
    pages = [trendcast.report(walk(seed=seed).rename(name)).name for seed, name in enumerate(["A", "index"])]
    trendcast.report(walk(seed=5), as_of="2024-01-01")
    assert listed() == pages


def test_two_files_with_one_name_do_not_share_a_page(cli):
    for folder in ("a", "b"):
        Path(folder).mkdir()
        walk().to_csv(f"{folder}/prices.csv")
        cli("report", "--csv", f"{folder}/prices.csv")
    assert len(set(listed())) == 2
    assert all(f" · {page}" in Path("reports/index.html").read_text("utf-8") for page in listed())


def test_the_index_sorts_by_any_column(visit):
    for name, growth in {"A": 0.1, "B": -0.3, "C": 0.02}.items():
        trendcast.report(walk(growth=growth, volatility=0.01).rename(name), shared_plotly=True)
    page = visit(Path("reports/index.html"))
    for expected in ("BCA", "ACB"):
        page.get_by_role("button", name="Trend a year").click()
        assert "".join(page.locator("tbody a").all_inner_texts()) == expected
    page.get_by_role("link", name="A", exact=True).click()
    page.go_back()
    page.wait_for_selector("[aria-sort=descending]")
    assert "".join(page.locator("tbody a").all_inner_texts()) == "ACB"


def test_ranges_of_different_horizons_are_not_sorted_together(visit):
    for name, volatility, horizon in [("A", 0.3, "1y"), ("B", 0.6, "1m"), ("C", 0.02, "12m"), ("D", 0.2, "1m")]:
        trendcast.report(walk(volatility=volatility).rename(name), horizons=horizon, shared_plotly=True)
    page = visit(Path("reports/index.html"))
    page.get_by_role("button", name="80% range").click()
    assert "".join(page.locator("tbody a").all_inner_texts()) == "DBCA"


def test_a_level_moves_in_points_and_only_distinct_investments_are_compared(visit):
    rate = walk(seed=1).rename("A rate") / 200
    trendcast.report(rate, kind="rate", quoted_in="USD", shared_plotly=True)
    for name in "BC":
        trendcast.report(walk().rename(name), shared_plotly=True)
    trendcast.report(walk().rename("B"), scale="linear", shared_plotly=True)
    page = visit(Path("reports/index.html"))
    row = page.locator("#series tbody tr").first
    assert not re.search("%|USD|a year", " ".join(row.locator("td").all_inner_texts()))
    points = row.locator("[data-label='1 year']").inner_text().replace("−", "-").split()[0]
    assert float(points) == pytest.approx(rate.iloc[-1] - rate["2023-06-14"], abs=0.005)
    assert page.evaluate("rebased.data.map(line => line.name)") == ["A: B", "B: C"]


def test_a_damaged_file_is_named_and_an_early_one_is_listed(cli):
    figures = trendcast.report(walk().rename("A"), shared_plotly=True).with_suffix(".json")
    whole = json.loads(figures.read_bytes())
    for key, value in product(whole, [None, "x", [1], 1e308]):
        figures.write_text(json.dumps(whole | {key: value}), "utf-8")
        write_index(Path("reports"), dict, shared_plotly=True)
    for damaged in (json.dumps(whole)[:900], "", "[]", json.dumps(whole | {"close": None})):
        figures.write_text(damaged, "utf-8")
        done = cli("report", "--sample", "--start", "2022", "--shared-plotly")
        assert done.status == 0
        assert f"{figures.name} is damaged" in done.err
        assert f"{figures.stem}.html</a> are damaged" in Path("reports/index.html").read_text("utf-8")
    early = {key: whole[key] for key in whole.keys() - {"fresh_until", "dividends", "real", "kind"}}
    del early["lead_forecast"]["verdict"]
    figures.write_text(json.dumps(early), "utf-8")
    figures.with_name(f".{figures.stem}.card").unlink()
    write_index(Path("reports"), dict, shared_plotly=True)
    assert listed() == [f"{figures.stem}.html"]


def test_a_row_is_marked_when_its_update_fails_or_it_has_aged(cli, yahoo, clock, visit):
    def marks():
        return re.findall(r"<em>(stale[^<]*)</em></td>", Path("reports/index.html").read_text("utf-8"))

    clock("2024-06-14T22:00Z")
    yahoo.closes |= {"A": walk(), "B": walk(seed=1)}
    cli("report", "A", "B", "--shared-plotly")
    assert cli("report", "A", "--windows", "90y", "--shared-plotly").status == 1
    assert marks() == []
    assert visit(Path("reports/index.html")).locator("#series em").count() == 2  # the browser's clock is years on
    clock("2024-06-18T12:00Z")
    cli("report", "A", "--require-fresh", "--shared-plotly")
    assert marks() == ["stale: update failed"]
    clock("2024-07-18T12:00Z")
    replays = cli("report", "A", "B", "--as-of", "2024-01", "--shared-plotly").out.split()
    assert [Path(replay).name for replay in replays] == ["a_as-of-2024-01-31.html", "b_as-of-2024-01-31.html"]
    assert marks() == ["stale: update failed", "stale"]


def test_a_long_holiday_does_not_age_a_row(cli, yahoo, clock):
    clock("2024-02-16T12:00Z")  # Shanghai was shut from the 9th to the 18th
    yahoo.closes["A"], yahoo.meta["A"] = walk(end="2024-02-08"), {"exchangeName": "SHH"}
    page = Path(cli("report", "A", "--shared-plotly").out.strip())
    assert json.loads(page.with_suffix(".json").read_bytes())["fresh_until"] == "2024-02-21"
    assert "</em></td>" not in Path("reports/index.html").read_text("utf-8")


def test_the_returns_and_the_comparison_agree_with_pandas(visit, clock):
    def shown(selector):
        texts = [text.split()[0] for text in page.locator(selector).all_inner_texts()]
        return [float(text.replace("−", "-").rstrip("%")) / (100 if "%" in text else 1) for text in texts]

    def risks(closes):
        years = (closes.index[-1] - closes.index[0]).days / 365.25
        volatility = np.log(closes).diff().std() * np.sqrt((len(closes) - 1) / years)
        return [volatility, 1 - (closes / closes.cummax()).min()]

    clock("2024-06-14T22:00Z")
    a = walk(3000, growth=0.02)
    closes = pd.DataFrame({"A": a, "B": (a * walk(3000, seed=1, growth=0))["2020-09":"2024-05-31"]})
    for (name, each), currency in zip(closes.items(), ["USD", "EUR"], strict=True):
        trendcast.report(each.dropna().rename(name), quoted_in=currency, shared_plotly=True)
    page = visit(Path("reports/index.html"))
    starts = ["2024-06-13", "2023-12-31", "2023-06-14", "2019-06-14", "2014-06-14"]
    expected = [a.iloc[-1] / a.asof(start) - 1 for start in starts] + risks(a["2014-06-13":])
    returns = "#series tbody tr:first-child td:nth-child(n+3):nth-child(-n+9)"
    assert shown(returns) == pytest.approx(expected, abs=6e-4)

    weekly = closes.resample("W-FRI").last().dropna()
    assert "They share no more" in page.inner_text("#period")
    assert "differ as to currency" in page.inner_text("#unlike")
    page.get_by_label("3", exact=True).check()
    weekly = weekly.iloc[-158:]
    growth = weekly.A.iloc[-1] / weekly.A.iloc[0]
    expected = [growth - 1, growth ** (365.25 / 7 / 157) - 1, *risks(weekly.A)]
    assert shown("#compared tbody tr:first-child td") == pytest.approx(expected, abs=6e-4)
    assert shown("#correlations td") == pytest.approx(np.log(weekly).diff().corr().to_numpy().ravel(), abs=0.006)
    drawn = page.evaluate("rebased.data[1]")
    assert drawn["x"] == weekly.index.strftime("%Y-%m-%d").tolist()
    assert drawn["y"] == pytest.approx((100 * weekly.B / weekly.B.iloc[0]).tolist())
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    page.get_by_role("button", name="Remove B").click()
    assert "14 Jun 2024" in page.inner_text("#period")
    assert page.is_hidden("#unlike")
