"""`trendcast serve` as a real process, with its real server."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pandas as pd
import psutil
import pytest

from loopback import Webhook, unused_port
from made_up import walk
from waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
SERVE = [sys.executable, "-m", "trendcast_flows", "serve"]
# As on a busy machine, the scheduler takes a while between reading a schedule and storing its runs.
SLOW_SCHEDULER = """
import asyncio
from trendcast_flows.cli import main
from prefect.server.models import deployments
store = deployments._insert_scheduled_flow_runs
async def store_late(**arguments):
    await asyncio.sleep(2)
    return await store(**arguments)
deployments._insert_scheduled_flow_runs = store_late
main()
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Served:
    def __init__(self, process, port):
        self.process, self.port, self.api = process, port, f"http://127.0.0.1:{port}/api"
        self.site = re.search(r"Reports: (\S+)", Path("serve.log").read_text("utf-8"))[1]

    def send(self, method, path, **body):
        """The server answers 503 while its database is busy. Prefect's own client tries again, too."""

        def answered():
            reply = httpx.request(method, f"{self.api}/{path}", json=body, timeout=60)
            return reply.status_code != httpx.codes.SERVICE_UNAVAILABLE and reply

        return eventually(answered).raise_for_status()

    def ask(self, path, **body):
        return self.send("POST", path, **body).json()

    def runs(self, state):
        return self.ask("flow_runs/filter", flow_runs={"state": {"type": {"any_": [state]}}})

    def trigger(self, *parameters):
        command = [sys.executable, "-m", "prefect", "deployment", "run", "trend-forecast/daily", *parameters]
        return subprocess.run(command, env=os.environ | {"PREFECT_API_URL": self.api}, capture_output=True, text=True)

    def stop(self, how):
        """Sends the signal, and checks that nothing is left behind."""
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(how)
        assert self.process.wait(60) == 0
        assert not psutil.wait_procs(children, timeout=10)[1]
        with socket.socket() as probe:
            assert probe.connect_ex(("127.0.0.1", self.port)) != 0


@contextmanager
def serving(*options, command=SERVE):
    port, environment = unused_port(), os.environ | {"PREFECT_HOME": str(Path("prefect").resolve())}
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` ignores it, and children inherit that
    with Path("serve.log").open("wb") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port), *options], env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        eventually(lambda: "prefect deployment run" in Path("serve.log").read_text("utf-8"))
        yield Served(process, port)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        print(Path("serve.log").read_text("utf-8"))  # pytest shows it if the test fails


@pytest.fixture
def reported():
    """So that a start makes no run of its own."""
    Path("reports").mkdir()
    Path("reports/index.html").touch()


@pytest.fixture
def current(yahoo):
    """Prices that stay fresh for as long as a test takes, on the real clock."""
    # Yahoo's bar for a day exists from its opening bell.
    opened = pd.Timestamp.now("America/New_York") - pd.Timedelta(hours=9, minutes=31)
    yahoo.closes["SPY"] = walk(end=opened.date())
    return yahoo


def test_on_demand_runs_and_failures_reach_the_user_without_the_secret(current):
    watchlist = Path("trendcast.toml")
    watchlist.write_bytes(b'symbol = "SPY"\n')
    with Webhook() as hook, serving("--notify", f"{hook.address}/SECRET?key=SECRET") as served:
        assert f'PREFECT_API_URL="{served.api}"' in Path("serve.log").read_text("utf-8")
        (first,) = eventually(lambda: served.runs("COMPLETED"))
        assert 'href="spy.html"' in httpx.get(served.site).text
        assert f"(<{served.site}/spy.html>)" in served.ask("artifacts/filter")[0]["data"]

        assert "horizon'" in (refused := served.trigger("-p", "horizon=1m")).stdout + refused.stderr
        deployment = f"deployments/{first['deployment_id']}"
        served.ask(f"{deployment}/create_flow_run", parameters={"as-of": "2020"})  # as the UI's JSON editor does
        (misspelt,) = eventually(lambda: served.runs("FAILED"))
        assert misspelt["state"]["message"] == "There is no parameter 'as-of'. Did you mean 'as_of'?"
        assert "Did you mean 'as_of'?" in eventually(lambda: hook.received).pop()[1]

        watchlist.write_bytes(b'symbols = ["SPY", "NOPE"]\n')
        hook.status = 500  # a failed delivery must not show the URL either
        page = Path("reports/spy.html").read_bytes()
        served.trigger("-p", "windows=252", "-p", 'horizons=["1m",63]')
        eventually(lambda: len(served.runs("FAILED")) == 2)
        assert "63" in pd.read_csv("data/forecasts/spy.csv").horizon.tolist()
        assert Path("reports/spy.html").read_bytes() == page
        path, body = hook.received.pop()
        assert path == "/SECRET?key=SECRET"
        assert "NOPE" in body
        assert not hook.received

        hook.status = 200
        current.paused.set()
        served.ask(f"{deployment}/create_flow_run")
        eventually(current.waiting.is_set)
        for child in psutil.Process(served.process.pid).children():
            if "resource_tracker" not in str(child.cmdline()):
                child.kill()
        ((_, body),) = eventually(lambda: hook.received)
        assert re.search("crashed.*Failed on .*NOPE", json.loads(body)["message"], re.S)
        listings = ("deployments", "flow_runs", "logs", "events", "automations", "artifacts", "block_documents")
        shown = str([served.ask(f"{kind}/filter") for kind in listings]) + Path("serve.log").read_text("utf-8")
        assert "SECRET" not in shown
        assert "Traceback" not in shown
        foreign = httpx.get(f"{served.api}/health", headers={"Origin": "http://elsewhere.test"})
        assert "access-control-allow-origin" not in foreign.headers

        current.paused.clear()
        served.ask(f"{deployment}/create_flow_run")
        eventually(lambda: served.runs("RUNNING") + served.runs("PENDING"))
        served.stop(signal.SIGTERM)


def test_the_schedule_fires_and_a_start_after_a_kill_catches_up_once(current, reported):
    every_second = "* * * * * *"
    with serving("SPY", "--cron", every_second, "--timezone", "UTC") as served:
        (first, *_) = eventually(lambda: [run for run in served.runs("COMPLETED") if run["auto_scheduled"]])
        cached = Path("data/prices/spy.csv").read_bytes().splitlines(keepends=True)
        assert first["parameters"]["require_fresh"]
        current.paused.set()  # holds the next run in its download
        Path("data/prices/spy.csv").write_bytes(b"date,close\n" + b"".join(cached[1:500]))
        eventually(current.waiting.is_set)
        assert served.runs("RUNNING")
        children = psutil.Process(served.process.pid).children(recursive=True)
        served.process.kill()
        served.process.wait()
        eventually(lambda: not any(map(is_alive, children)), seconds=20)
    current.paused.clear()
    ledger = Path("data/forecasts/spy.csv").read_bytes()

    with Webhook() as hook, serving("SPY", "--cron", "0 0 29 2 *", "--notify", hook.address) as served:
        eventually(lambda: "catch-up" in [run["name"] for run in served.runs("COMPLETED")])
        assert len(served.runs("CANCELLED")) >= 2
        assert len(served.runs("CRASHED")) == 1
        assert not served.runs("RUNNING") + served.runs("PENDING")
        assert all(run["expected_start_time"][5:10] == "02-29" for run in served.runs("SCHEDULED"))
        assert "killed" in eventually(lambda: hook.received)[0][1]
        served.stop(signal.SIGINT)
    assert Path("data/forecasts/spy.csv").read_bytes().startswith(ledger)
    assert Path("data/prices/spy.csv").read_bytes().startswith(b"".join(cached))
    assert Path("reports/spy.html").read_bytes().endswith(b"</html>")


def test_a_scheduled_run_that_a_stop_cut_short_is_made_up_at_the_next_start(current, reported):
    current.paused.set()
    with serving("SPY", "--cron", "* * * * * */5") as served:
        eventually(current.waiting.is_set)
        served.stop(signal.SIGTERM)
    current.paused.clear()
    with serving("SPY", "--cron", "0 0 29 2 *") as served:
        assert [run["name"] for run in eventually(lambda: served.runs("COMPLETED"))] == ["catch-up"]
        (deployment,) = served.ask("deployments/filter")
        schedule = f"deployments/{deployment['id']}/schedules/{deployment['schedules'][0]['id']}"
        served.send("PATCH", schedule, active=False)
        assert "Next run: " in Path("serve.log").read_text("utf-8")
    with serving("SPY", "--cron", "0 0 29 2 *") as served:
        said = Path("serve.log").read_text("utf-8")
        assert "switched off" in said
        assert not re.search("Next run|one run now", said)
        assert not served.runs("SCHEDULED")
        served.send("PATCH", f"deployments/{deployment['id']}", paused=True)
    with serving("SPY", "--cron", "0 1 29 2 *") as served:  # a new schedule is on, but the deployment's switch is not
        assert "switched off" in Path("serve.log").read_text("utf-8")
        assert served.ask("deployments/filter")[0]["paused"]


def test_no_run_keeps_the_schedule_or_symbols_of_an_earlier_start(reported):
    # The scheduler wants three runs within 100 days. Quarters give it one or two, so each start looks for more.
    with serving("OLD", "--cron", "0 0 1 */3 *"):
        pass
    with serving("NEW", "--cron", "0 0 1 * *", command=[sys.executable, "-c", SLOW_SCHEDULER, "serve"]) as served:
        eventually(lambda: ["NEW"] in [run["parameters"]["symbols"] for run in served.runs("SCHEDULED")])
        assert {run["parameters"]["symbols"][0] for run in served.runs("SCHEDULED")} == {"NEW"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "is in use"),
        (["--cron", "daily"], "not a cron schedule"),
        (["--timezone", "Mars/Olympus"], "not a time zone"),
        (["--notify", "SECRET"], "--notify needs"),
    ],
)
def test_what_cannot_be_served_is_refused_in_one_line(options, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = subprocess.run([*SERVE, "--port", str(taken.getsockname()[1]), *options], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert cause in line
    assert "SECRET" not in line
