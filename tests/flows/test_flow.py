import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from prefect import get_client
from prefect.artifacts import Artifact
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.settings import get_current_settings
from prefect.testing.utilities import prefect_test_harness

from loopback import Webhook
from made_up import walk
from trendcast import TrendcastError
from trendcast.options.daily import FlowOptions, ServerOptions
from trendcast.options.declaring import declared
from trendcast.sources import market
from trendcast_flows import flow, tasks
from trendcast_flows.flow import FailedSymbols, trend_forecast
from waiting import eventually

pytestmark = pytest.mark.usefixtures("client")


@pytest.fixture(scope="module")
def client():
    with prefect_test_harness(server_startup_timeout=120), get_client(sync_client=True) as client:
        yield client


def command(module, *arguments, **environment):
    environment = os.environ | {"PREFECT_API_URL": get_current_settings().api.url} | environment
    return subprocess.run([sys.executable, "-m", module, *arguments], env=environment, capture_output=True, text=True)


def test_the_flow_spells_out_every_setting_with_its_description():
    parameters = inspect.signature(trend_forecast.fn).parameters
    assert parameters.keys() - {"symbols"} == declared(FlowOptions).keys() - {"notify"}
    assert all(schema["description"] for schema in trend_forecast.parameters.properties.values())
    with pytest.raises(TrendcastError, match="`scale` cannot be"):
        trend_forecast(scale="logarithm")


def test_a_run_shows_its_tasks_and_a_summary(client):
    walk().to_frame().assign(ticker="A|[b](c)").to_csv("prices.csv")
    state = trend_forecast(csv="prices.csv", windows=[63, "1y"], as_of="2024-05-01", return_state=True)
    assert state.result().main_pages[0].exists()
    summary = Artifact.get("trend-forecast-summary").data
    assert f"{walk()['2024-05-01']:,.2f}" in summary
    assert "[b](c)" not in summary

    def completed():
        runs = [run for run in client.read_task_runs() if run.flow_run_id == state.state_details.flow_run_id]
        return sorted(run.name for run in runs if run.state_name == "Completed")

    # Task runs reach the server as events, and a pending one still has a name that Prefect made up.
    eventually(lambda: len(completed()) >= 2)
    assert completed() == ["fetch prices.csv", "report A|[b](c)"]


def test_a_failed_symbol_fails_the_run_by_name_after_the_others(yahoo):
    yahoo.closes |= {"AAA": walk(), "SHORT": walk(50)}
    done = command("trendcast_flows", "run", "NOPE", "SHORT", "AAA", "--windows", "1y")
    assert done.returncode == 1
    assert Path(done.stdout.strip()).name == "aaa.html"
    unknown, short = done.stderr.splitlines()[-2:]
    assert "does not know the symbol NOPE" in unknown
    assert "SHORT: The 1y window is longer" in short
    assert "Traceback" not in done.stderr


def test_a_missing_server_or_cluster_is_named():
    with pytest.raises(TrendcastError, match="No Dask scheduler"):
        trend_forecast(sample=True, dask="nonsense://127.0.0.1:1")
    done = command("trendcast_flows", "run", "--sample", PREFECT_API_URL=os.environ["http_proxy"] + "/api")
    assert "No Prefect server answers" in done.stderr


@pytest.mark.parametrize("arrives", [True, False])
def test_a_late_close_is_waited_for_but_old_prices_never_pass(yahoo, clock, monkeypatch, arrives):
    clock("2024-06-14T22:00Z")
    yahoo.closes |= {"LATE": walk().iloc[:-1], "PROMPT": walk()}
    waits = []

    def sleep(seconds):
        assert Path("reports/prompt.html").exists()
        waits.append(seconds)
        if arrives:
            yahoo.closes["LATE"] = walk()

    monkeypatch.setattr(flow, "sleep", sleep)
    if arrives:
        assert len(trend_forecast(["LATE", "PROMPT"], require_fresh=True).pages) == 2
    else:
        with pytest.raises(FailedSymbols, match="LATE end on 2024-06-13"):
            trend_forecast(["LATE", "PROMPT"], require_fresh=True)
    assert len(waits) == (1 if arrives else 4)
    assert Path("reports/late.html").exists() == Path("data/forecasts/late.csv").exists() == arrives


def test_a_watchlist_through_an_outage_a_correction_and_a_split(client, yahoo, clock, monkeypatch):
    monkeypatch.setattr(flow, "sleep", lambda _: None)
    calm = walk(end="2024-06-14", volatility=0.01, growth=0.2)
    falling = calm.copy()
    falling.iloc[-5:] = calm.iloc[-6] * np.array([0.92, 0.89, 0.88, 0.87, 0.79])
    corrected = falling.mask(falling.index == "2024-06-11", calm.iloc[-6] * 0.905)  # 10% is now passed a day later

    def evening(day, fund, fault=None):
        clock(f"2024-06-{day}T22:00Z")
        yahoo.closes, yahoo.fault = {"CALM": calm[: f"2024-06-{day}"], "FUND": fund[: f"2024-06-{day}"]}, fault
        hook.received.clear()
        market._yahoo.cache_clear()  # each day has a process of its own, which knows of no earlier outage
        state = trend_forecast(config="home/trendcast.toml", require_fresh=True, return_state=True)
        return state.is_completed(), [json.loads(body)["message"] for _, body in hook.received]

    with Webhook() as hook:
        Path("home").mkdir()
        Path("home/trendcast.toml").write_text(
            f'notify = "{hook.address}/SECRET"\nbase-url = "http://pages.test/"\nshared-plotly = true\n'
            '[[series]]\nsymbol = "CALM"\n[[series]]\nsymbol = "FUND"\nname = "Fund"\n',
            "utf-8",
        )
        assert evening(10, falling) == (True, [])
        news = "Fund fell 3.3% and is now 11% below its peak. One other is unchanged.\nhttp://pages.test/fund.html"
        assert evening(11, falling) == (True, [news])
        completed, (failure,) = evening(12, falling, "gateway")
        assert not completed
        assert "Failed: CALM" in failure
        assert "Failed: Fund" in failure
        assert Path("home/reports/index.html").read_text("utf-8").count("stale: update failed") == 2
        assert evening(13, corrected) == (True, [])
        completed, (news,) = evening(14, corrected / 2)
        assert completed
        assert news.startswith("Fund fell 9.2% and is now 21% below its peak.")

    changes = json.loads(Path("home/reports/changes.json").read_bytes())["changes"]
    assert [(each["event"], each["date"]) for each in changes] == [("fall-20", "2024-06-14"), ("fall-10", "2024-06-12")]
    assert pd.read_csv("home/data/prices/fund.csv").close.tolist() == pytest.approx((corrected / 2).tolist())
    recorded = pd.read_csv("home/data/forecasts/fund.csv").groupby("origin").close.first()
    assert recorded.tolist() == pytest.approx([*falling.iloc[[-5, -4, -2]], falling.iloc[-1] / 2])
    assert "update failed" not in Path("home/reports/index.html").read_text("utf-8")
    assert "[Fund](<http://pages.test/fund.html>)" in Artifact.get("trend-forecast-summary").data
    assert "SECRET" not in str([client.read_flow_runs(), client.read_logs()])


def test_processes_and_a_dask_cluster_give_the_same_figures(monkeypatch):
    from distributed import LocalCluster

    def figures(folder, **options):
        trend_forecast(csv="wide.csv", all_series=True, reports_dir=folder, shared_plotly=True, **options)
        return {path.name: json.loads(path.read_bytes()) for path in Path(folder).glob("*_*.json")}

    pd.DataFrame({name: walk(seed=seed) for seed, name in enumerate("ABC")}).to_csv("wide.csv")
    alone = figures("alone")
    assert len(alone) == 3
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert figures("dask", dask=cluster.scheduler_address) == alone
    monkeypatch.setattr(tasks, "workers_for", lambda _: 2)
    assert figures("processes") == alone


def test_prefect_yaml_deploys_to_a_worker(client, pytestconfig, tmp_path):
    (home := tmp_path / "home").mkdir()
    client.create_work_pool(WorkPoolCreate(name="trendcast", type="process"))
    Path("prefect.yaml").write_bytes((pytestconfig.rootpath / "prefect.yaml").read_bytes())
    for arguments in (
        "--no-prompt deploy --all",
        "deployment run trend-forecast/daily -p sample=true",
        "worker start --pool trendcast --run-once",
    ):
        done = command("prefect", *arguments.split(), TRENDCAST_HOME=str(home))
        assert done.returncode == 0, done.stdout + done.stderr
    assert (home / "reports" / "index.html").exists()
    daily = declared(ServerOptions)
    (schedule,) = client.read_deployment_by_name("trend-forecast/daily").schedules
    assert (schedule.schedule.cron, schedule.schedule.timezone) == (daily["cron"].default, daily["timezone"].default)
    assert schedule.parameters == {"require_fresh": True}
