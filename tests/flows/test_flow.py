import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from prefect import get_client
from prefect.artifacts import Artifact
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.exceptions import ParameterTypeError
from prefect.settings import get_current_settings
from prefect.testing.utilities import prefect_test_harness

from made_up import walk
from trendcast import TrendcastError
from trendcast.options.declaring import declared
from trendcast.options.groups import ReportOptions
from trendcast_flows import flow, tasks
from trendcast_flows.cli import DAILY_CRON, DAILY_ZONE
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
    assert parameters.keys() - {"symbols", "dask"} == declared(ReportOptions).keys()
    assert all(schema["description"] for schema in trend_forecast.parameters.properties.values())
    with pytest.raises(ParameterTypeError, match="scale"):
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


def test_processes_and_a_dask_cluster_give_the_same_figures(monkeypatch):
    from distributed import LocalCluster

    def figures(folder, **options):
        trend_forecast(csv="wide.csv", all_series=True, reports_dir=folder, shared_plotly=True, **options)
        return {path.name: json.loads(path.read_bytes()) for path in Path(folder).glob("*.json")}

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
    (schedule,) = client.read_deployment_by_name("trend-forecast/daily").schedules
    assert (schedule.schedule.cron, schedule.schedule.timezone) == (DAILY_CRON, DAILY_ZONE)
    assert schedule.parameters == {"require_fresh": True}
