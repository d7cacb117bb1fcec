import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from made_up import walk


@pytest.fixture
def plan(cli):
    walk(700, freq="ME").to_csv("prices.csv")

    def run(*options):
        done = cli("plan", "--csv", "prices.csv", "--fee", 0.8, "--goal", 200_000, "--shared-plotly", *options)
        return Path(re.search("Wrote (.*)", done.err)[1]), done.table.iloc[-1]

    return run


def test_the_page_opens_with_the_commands_answer_without_javascript(plan, visit):
    path, last = plan("--monthly", 500)
    words = visit(path, java_script_enabled=False).inner_text(".answer")
    numbers = [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", words)]
    sums = [120_000, 20, last.q50, 8, 10, last.q10, last.q90]
    assert numbers[:7] == pytest.approx(sums, rel=5e-3)
    assert numbers[7:] == pytest.approx([100 * last.p_below_paid, 200_000, 100 * last.p_goal], abs=0.5)


def test_the_fields_give_the_page_that_the_command_would_write(plan, visit):
    page = visit(plan("--monthly", 500)[0], 390)
    for fields in (
        {"amount": 500_000, "withdraw": 2500, "years": 25},
        {"amount": 500_000, "withdraw": 2500, "years": 40},
        {"amount": 0, "monthly": 99.5, "years": 60},
    ):
        for name, value in fields.items():
            page.fill(f"[name={name}]", str(value))
        path, last = plan(*(part for name, value in fields.items() for part in (f"--{name}", value)))
        written = visit(path, 390, java_script_enabled=False)
        assert (
            page.locator(".answer, section").all_inner_texts() == written.locator(".answer, section").all_inner_texts()
        )
        assert ("do not rely on it" in page.inner_text(".answer")) == (fields["years"] == 40)
        middle = page.evaluate("document.getElementById('balance').data.find(trace => trace.name == 'Middle').y")
        assert (len(middle), middle[-1]) == pytest.approx((fields["years"] + 1, last.q50), rel=1e-5)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()
    page.fill("[name=years]", "61")
    assert page.is_visible("#unfit")
    assert not page.is_visible(".answer")


def test_the_fees_cost_is_the_difference_from_a_plan_without_it(plan, cli):
    path, last = plan("--monthly", 500)
    free = cli("plan", "--csv", "prices.csv", "--monthly", 500).table.q50.iloc[-1]
    shown = re.search(r'"fee_cost">([\d,]+)', path.read_text("utf-8"))[1]
    assert float(shown.replace(",", "")) == pytest.approx(free - last.q50, rel=5e-3)


def test_the_pasts_middle_is_one_figure_with_an_even_number_of_starts(plan, cli):
    finals = cli("plan", "--csv", "prices.csv", "--amount", 1, "--years", 58, "--fee", 0.8, "--history").table.final
    page = plan("--amount", 1, "--years", 58)[0].read_text("utf-8")
    shown = [float(text) for text in re.findall(r'"(?:past_middle|typical)">([\d.]+)', page)]
    assert (len(finals), shown) == (4, pytest.approx([sorted(finals)[2]] * 2, rel=5e-3))


def test_only_a_run_that_writes_the_index_links_a_plan_to_it(plan, cli):
    path, _ = plan("--monthly", 500)
    assert 'href="index.html"' not in path.read_text("utf-8")
    cli("report", "--csv", "prices.csv", "--fee", 0.8, "--goal", 200_000, "--shared-plotly", "--monthly", 500)
    assert 'href="index.html"' in path.read_text("utf-8")


def test_a_replay_is_in_the_money_of_its_own_day_and_in_whole_units(plan, visit):
    walk(800, freq="MS", growth=0.03, volatility=0.005).to_csv("cpi.csv")
    path, _ = plan("--monthly", 500, "--as-of", "2009-03", "--cpi", "cpi.csv", "--quoted-in", "GBp")
    words = visit(path, java_script_enabled=False).inner_text("main")
    assert words.count("the money of March 2009") == 2
    assert ("GBP" in words, "today’s money" in words, "nobody knows" in words) == (True, False, False)


def test_a_range_too_wide_to_plan_on_is_called_so(cli, visit):
    walk(1500, volatility=0.9).to_csv("coin.csv")
    done = cli("plan", "--csv", "coin.csv", "--kind", "crypto", "--amount", 1, "--shared-plotly")
    page = visit(Path(re.search("Wrote (.*)", done.err)[1]))
    assert "nobody knows" in page.inner_text(".answer")
    assert "Dividends" not in page.inner_text("main")
    page.fill("[name=years]", "1")
    assert "nobody knows" not in page.inner_text(".answer")
