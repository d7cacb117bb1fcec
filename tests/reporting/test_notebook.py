from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk

CLOSES = walk(3500)


def named(figure, name):
    return next(figure.select_traces({"name": name}))


def test_every_figure_is_one_that_plotly_accepts_and_shows_the_tables():
    analysis = trendcast.analyse(CLOSES)
    assert analysis.figures == ["forecast", "trend", "slopes", "map", "falls", "rule", "coverage"]
    assert all(analysis.figure(name).to_json() for name in analysis.figures)
    middle, row = named(analysis.figure("forecast", "5 years"), "Middle"), analysis.forecast.iloc[-1]
    assert (pd.Timestamp(middle.x[-1]), middle.y[-1]) == (row.target, row.q50)
    fitted = trendcast.trends(CLOSES, "1y").fitted.iloc[-1]
    assert named(analysis.figure("trend", "1 year", "linear"), "Trend").y[-1] == pytest.approx(fitted)
    assert named(analysis.figure("rule"), "The rule").y[-1] == analysis.rule.rows.trend.iloc[-1]


@pytest.mark.parametrize(("asked", "remedy"), [(["fan"], "forecast"), (["forecast", "2 years"], "5 years")])
def test_an_unknown_figure_or_view_is_refused_with_the_known_ones(asked, remedy):
    with pytest.raises(trendcast.TrendcastError, match=remedy):
        trendcast.analyse(CLOSES).figure(*asked)


def test_the_fan_has_an_own_models_points_and_skips_those_it_passes_on():
    def mine(past, years):
        return past.iloc[-1] * (1 + years**2) * np.linspace(0.9, 1.1, 7) * (np.nan if years < 0.3 else 1)

    closes = walk(300, freq="W")
    middle = named(trendcast.analyse(closes, model=mine, horizons="1m,1y").figure("forecast"), "Middle")
    years = (middle.x - middle.x[0]).astype(float) / 365.25
    assert len(years) > 5
    assert years[1] >= 0.3
    assert middle.y == pytest.approx(closes.iloc[-1] * (1 + years**2), rel=1e-6)


def test_a_notebook_shows_the_answer_and_the_fan(visit):
    name = '"><img src=x onerror=window.ran=1>'
    Path("cell.html").write_text("<meta charset=utf-8>" + trendcast.analyse(CLOSES.rename(name))._repr_html_(), "utf-8")
    page = visit(Path("cell.html"))
    page.frame_locator("iframe").locator(".scatterlayer .point").first.wait_for()
    assert name in page.inner_text("body")
    assert "In a year" in page.inner_text("body")
    assert not page.evaluate("window.ran")
