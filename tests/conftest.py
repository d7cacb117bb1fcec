import io
import os
import shutil
import tempfile
from dataclasses import dataclass
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import settings

from loopback import FakeYahoo, unused_port
from trendcast.cli.app import build_app, execute
from trendcast.dates import trading_days

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Nothing here or in a child process may reach a network, or the user's own Prefect or cache."""
    for name in [name for name in os.environ if name.startswith(("PREFECT_", "TRENDCAST_NOTIFY"))]:
        del os.environ[name]
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(home.cleanup)
    os.environ["PREFECT_HOME"] = os.environ["XDG_CACHE_HOME"] = home.name
    closed = f"http://127.0.0.1:{unused_port()}"
    for name, value in {"http_proxy": closed, "https_proxy": closed, "no_proxy": "127.0.0.1,localhost"}.items():
        os.environ[name] = os.environ[name.upper()] = value
    import trendcast_flows  # noqa: F401  (turns Prefect's telemetry off)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def table(self):
        assert self.status == 0, self.err
        return pd.read_csv(io.StringIO(self.out), dtype={"window": str})

    @property
    def refusal(self):
        assert self.status != 0
        assert len(self.err.splitlines()) <= 2, self.err
        return self.err


@pytest.fixture
def cli(capfd):
    def run(*arguments):
        capfd.readouterr()
        status = execute(build_app(), [str(argument) for argument in arguments])
        return Done(status, *capfd.readouterr())

    return run


@pytest.fixture
def clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(trading_days, "now", lambda: datetime.fromisoformat(moment))


@pytest.fixture(scope="session")
def yahoo_server(tmp_path_factory):
    with FakeYahoo(tmp_path_factory.mktemp("yahoo")) as server:
        yield server


@pytest.fixture
def yahoo(yahoo_server, monkeypatch):
    """The real yfinance, talking to a loopback server."""
    from trendcast.sources import market
    from trendcast.sources.providers import yahoo as client

    yahoo_server.reset()
    for name, value in yahoo_server.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(client, "RETRY_WAITS_SECONDS", (0, 0))
    monkeypatch.setattr(client, "PAUSE_SECONDS", 0)
    market._yahoo.cache_clear()
    return yahoo_server


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("TRENDCAST_REQUIRE_BROWSER") else pytest.skip)("there is no chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page offline. A script error or a request fails the test."""
    trouble, pages = [], []

    def open_page(path, width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 850}, offline=True, **options)
        pages.append(page)
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda request: request.url.startswith("http") and trouble.append(request.url))
        page.goto(path.resolve().as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_function("[...document.querySelectorAll('.chart')].every(chart => chart.data)")
            # plotly quietly draws a scatter in place of a chart type that it has not started.
            assert page.evaluate("""[...document.querySelectorAll('.chart')].every(chart =>
                chart._fullData.every((drawn, i) => drawn.type === (chart.data[i].type ?? 'scatter')))""")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
