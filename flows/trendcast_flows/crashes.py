"""A run that crashes cannot speak for itself, so Prefect's hook does, or the next start."""

from collections.abc import Mapping
from typing import Any

from prefect import Flow, get_client
from prefect.client.schemas.objects import FlowRun, State
from prefect.states import Failed

from trendcast.running.daily import tell_of_failure
from trendcast.running.watchlist import no_such


def on_crash(flow: Flow[Any, Any], flow_run: FlowRun, state: State[Any]) -> None:
    known = flow.parameters.properties
    problems = [no_such("parameter", name, known) for name in flow_run.parameters if name not in known]
    if problems:  # Prefect's engine exits on these before the flow is called, and reports only the exit status
        with get_client(sync_client=True) as client:
            client.set_flow_run_state(flow_run.id, Failed(message=" ".join(problems)), force=True)
    tell(flow_run.parameters, problems or [f"The run {flow_run.name} crashed. {state.message}"])


def tell(parameters: Mapping[str, Any], problems: list[str]) -> None:
    given = {name: value for name, value in parameters.items() if name != "notify"}
    tell_of_failure(parameters.get("symbols") or [], given, problems)
