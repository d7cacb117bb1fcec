from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def noisy_line(rows=40, noise=10.0):
    x = np.arange(rows, dtype=float)
    return pd.DataFrame({"x": x, "y": 3 + 2 * x + np.random.default_rng(0).normal(0, noise, rows)})


@pytest.fixture
def plotted(cli, visit):
    def open_page(frame, options="", **browser_options):
        frame.to_csv("table.csv", index=False)
        assert cli("fit", "table.csv", "--target", "y", "--plot", "fit.html", *options.split()).status == 0
        return visit(Path("fit.html"), **browser_options)

    return open_page


def drawn(page, chart, name=None):
    script = "chart => chart.data.map(({name, x, y}) => [name ?? null, [...x], [...y]])"
    return [np.array(points) for named, *points in page.eval_on_selector(f"#{chart}", script) if named == name]


def test_the_contours_surround_the_minimum_at_any_width(plotted):
    name, frame = "<b>hours</b>", noisy_line()
    page = plotted(frame.rename(columns={"x": name}), "--solver all --scaling min-max")
    page.set_viewport_size({"width": 390, "height": 850})
    page.wait_for_function("document.getElementById('contours').layout.width < 390")
    assert page.text_content("#fit .xtitle") == name
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    x, y = ((frame - frame.min()) / np.ptp(frame, axis=0)).to_numpy().T
    assert drawn(page, "contours", "Minimum")[0].ravel() == pytest.approx(np.polyfit(x, y, 1)[::-1])
    rings = drawn(page, "contours", "Contour")
    assert len(rings) > 5
    for intercepts, slopes in rings:
        assert np.ptp(np.mean((intercepts + np.outer(x, slopes) - y[:, None]) ** 2, axis=0)) < 1e-9


def test_the_page_says_what_shaped_the_fit(plotted):
    frame = noisy_line().assign(x=lambda rows: rows.x.mask(rows.index.isin([3, 7])))
    options = "--ridge 2.5 --solver all --learning-rate 3"
    text = plotted(frame, options, java_script_enabled=False).inner_text("main")
    assert "leaves out 2 rows" in text
    assert "ridge penalty of 2.5" in text
    assert "gradient-descent gave no answer. The descent diverged" in text


@pytest.mark.parametrize(("r2", "reads"), [(0.999994, "99.9994%"), (0.9996, "99.96%"), (0.92, "92.0%"), (1, "100%")])
def test_only_a_perfect_fit_reads_as_one(plotted, r2, reads):
    x, scatter = np.array([-1, -1, 1, 1]), np.array([-1, 1, -1, 1])
    frame = pd.DataFrame({"x": x, "y": x * r2**0.5 + scatter * (1 - r2) ** 0.5})
    assert plotted(frame, java_script_enabled=False).inner_text(".answer b >> nth=0") == reads


def test_a_long_table_shows_every_group_and_its_outlier_by_date(plotted):
    group, dates = np.arange(11_000) % 4, pd.date_range("1990-01-01", periods=11_000)
    frame = pd.DataFrame({"day": dates, "y": np.where(np.arange(11_000) == 5001, 99, group)})
    page = plotted(frame, timezone_id="America/New_York")
    ((days, values),) = drawn(page, "fit")
    values = values.astype(float)
    assert values.tolist() == frame.set_index("day").y[pd.to_datetime(days)].tolist()
    assert [np.mean(values == each) for each in range(4)] == pytest.approx([0.25] * 4, abs=0.03)
    assert 99 in values
    assert "2000" in page.locator("#fit .xtick").all_text_contents()
