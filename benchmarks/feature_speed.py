"""Each feature through each interface, at its usual size and at ten times that."""

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

import trendcast
from measuring import CENTURY, command, median_seconds, quietly, walk, watched
from providers import funds, stand_in

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FIRST_CHART = "document.querySelector('.chart .scatterlayer path') && performance.now()"


class Timings(NamedTuple):
    work: str
    call: float
    command: float
    flow: float
    flow_megabytes: float
    first_chart: float


def features() -> Iterator[Timings]:
    quietly(command("run", "--sample"))  # Prefect builds its database at its first start
    with sync_playwright() as playwright:
        timed = partial(_timed, playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET))
        for size, rows in {"a century": CENTURY, "ten centuries": 10 * CENTURY}.items():
            (closes := walk(rows, seed=3)).to_csv("prices.csv")
            file = "--csv", "prices.csv"
            yield timed(f"Report, {size}", partial(trendcast.report, closes), "report", file, "prices_*")
            yield timed(f"Rule, {size}", partial(trendcast.rule, closes), "rule", file, "prices_*")
            plan = partial(trendcast.plan, closes, monthly=500)
            yield timed(f"Plan, {size}", plan, "plan", (*file, "--monthly", 500), "*_plan-*")
        with stand_in(everything := funds(500)):
            for symbols in (list(everything)[:count] for count in (2, 20)):
                weights = ",".join([str(100 / len(symbols))] * len(symbols))
                mix = partial(trendcast.report, symbols, weights=weights, currency="EUR", dividends=True)
                options = *symbols, "--weights", weights, "--currency", "EUR", "--dividends"
                yield timed(f"Mix in euros, {len(symbols)} funds", mix, "report", options, "mix-*")
            for symbols in (list(everything)[:count] for count in (50, 500)):
                Path("trendcast.toml").write_text(f"shared-plotly = true\nsymbols = {symbols}", "utf-8")
                trendcast.prices(symbols)  # fills the cache
                many = partial(trendcast.report, symbols, shared_plotly=True)
                yield timed(f"Watchlist, {len(symbols)} funds", many, "report", (), "index")


def _timed(browser: Browser, work: str, call: Callable[[], object], name: str, options: tuple, page: str) -> Timings:
    """The flow has no command of its own for a rule or a plan. It writes them with the report."""
    seconds = _seconds(call), _seconds(partial(quietly, command(name, *options)))
    shutil.rmtree("reports", ignore_errors=True)
    flow = watched(command("run", *options))
    loads = []
    for _ in range(3):
        with browser.new_context(offline=True) as context:
            tab = context.new_page()
            tab.goto(min(Path("reports").glob(f"{page}.html")).resolve().as_uri(), wait_until="commit")
            loads.append(tab.wait_for_function(FIRST_CHART).json_value() / 1000)
    return Timings(work, *seconds, *flow, statistics.median(loads))


def _seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    once = time.perf_counter() - start
    return once if once > 5 else median_seconds(job, budget=1)[0]
