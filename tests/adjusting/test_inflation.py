import json

import pandas as pd
import pytest

import trendcast
from made_up import walk

CLOSES = walk(900)


@pytest.fixture(autouse=True)
def _files():
    CLOSES.to_csv("prices.csv")
    months = pd.date_range("2022-01-01", "2024-04-01", freq="MS", name="month")
    pd.DataFrame({"CPI": range(100, 100 + len(months)), "Core": 50}, months).to_csv("cpi.csv")


def test_each_day_uses_the_figure_published_by_then():
    factor = trendcast.prices(csv="prices.csv", cpi="cpi.csv", cpi_column="CPI") / CLOSES
    assert factor.first_valid_index() == pd.Timestamp("2022-02-15")
    assert factor[["2022-03-14", "2022-03-15", "2024-06-14"]].tolist() == pytest.approx([1.27, 127 / 101, 1])


def test_real_prices_assume_real_growth_and_say_so():
    page = trendcast.report(CLOSES, cpi="cpi.csv", cpi_column="CPI")
    real = json.loads(page.with_suffix(".json").read_bytes())["prior_growth"]
    assert 0.02 < trendcast.analyse(CLOSES).summary.prior_growth - real < 0.03
    assert "in the money of April 2024" in page.read_text("utf-8")


def test_an_index_that_cannot_serve_is_refused(cli):
    assert "--cpi-column" in cli("prices", "--csv", "prices.csv", "--cpi", "cpi.csv").refusal
    assert "each month" in cli("prices", "--csv", "prices.csv", "--cpi", "prices.csv").refusal
    walk(end="2024-10-01").to_csv("later.csv")
    assert "ends in 2024-04" in cli("prices", "--csv", "later.csv", "--cpi", "cpi.csv", "--cpi-column", "cpi").refusal
