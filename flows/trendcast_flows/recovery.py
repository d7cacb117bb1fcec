"""What a start after downtime or a kill has to put right."""

from datetime import UTC, datetime
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.states import Cancelled, Crashed

PAGE = 200  # the most runs that the server sends at once


def cancel_missed(client: SyncPrefectClient, deployment: UUID) -> int:
    """Cancel overdue scheduled runs, which would otherwise all start at once. Returns how many."""
    now = datetime.now(UTC)
    overdue = _runs(client, deployment, ["SCHEDULED"], expected_start_time={"before_": now})
    missed = [run for run in overdue if run.auto_scheduled]
    for run in missed:
        client.set_flow_run_state(run.id, Cancelled(message="Missed while trendcast was down."), force=True)
    return len(missed)


def crash_abandoned(client: SyncPrefectClient, deployment: UUID) -> list[FlowRun]:
    """A killed run would stay Running for ever."""
    abandoned = _runs(client, deployment, ["PENDING", "RUNNING", "CANCELLING"])
    for run in abandoned:
        # Named apart from other crashes, which the automation reports: after a restart the server can
        # hold this event for 15 minutes, waiting for one that died with it.
        client.set_flow_run_state(run.id, Crashed(name="Killed", message="trendcast was killed."), force=True)
    return abandoned


def _runs(client: SyncPrefectClient, deployment: UUID, states: list[str], **conditions: object) -> list[FlowRun]:
    runs: list[FlowRun] = []
    while page := client.read_flow_runs(
        deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment]}}),
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": states}}, **conditions}),
        limit=PAGE,
        offset=len(runs),
    ):
        runs += page
    return runs
