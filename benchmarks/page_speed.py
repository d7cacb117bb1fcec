"""The page in chromium: the first chart, and the slowest answer of each control."""

import shutil
import statistics
from collections.abc import Iterator

from playwright.sync_api import sync_playwright

import trendcast
from measuring import SIZES, Row, walk

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FIRST_CHART = "document.querySelector('#fan .scatterlayer path') && performance.now()"
# Milliseconds from each change of a control to the frame after it, by setting.
CONTROLS = """async () => {
  const times = {};
  for (let round = 0; round < 3; round++) {
    for (const input of document.querySelectorAll("input")) {
      input.closest("section").scrollIntoView();
      await new Promise((done) => setTimeout(done, 30));
      const start = performance.now();
      if (input.type === "range") input.value = input.max * (0.2 + 0.3 * round);
      else input.checked = true;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      ((times[input.name] ??= {})[input.type === "range" || input.value] ??= []).push(performance.now() - start);
    }
  }
  return times;
}"""


def page() -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for size, rows in SIZES.items():
            address, loads = trendcast.report(walk(rows, seed=3)).as_uri(), []
            for _ in range(3):
                for context in browser.contexts:
                    context.close()
                tab = browser.new_page(offline=True)
                tab.goto(address, wait_until="commit")
                loads.append(tab.wait_for_function(FIRST_CHART).json_value())
                tab.wait_for_function("[...document.querySelectorAll('.chart')].every(chart => chart.data)")
            yield Row(f"page, first chart, {size}", statistics.median(loads) / 1000)
            times = tab.evaluate(CONTROLS)
            slowest = {name: max(map(statistics.median, settings.values())) for name, settings in times.items()}
            name = max(slowest, key=slowest.get)
            yield Row(f"page, slowest control ({name}), {size}", slowest[name] / 1000)
