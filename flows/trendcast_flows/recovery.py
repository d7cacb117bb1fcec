"""What a start after downtime or a kill has to put right."""

from datetime import UTC, datetime
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.states import Cancelled, Crashed

CATCH_UP, FIRST = "catch-up", "first-reports"
PAGE = 200  # the most runs that the server sends at once


def cancel_missed(client: SyncPrefectClient, deployment: UUID, until: datetime) -> None:
    """Cancel overdue scheduled runs, which would otherwise all start at once."""
    for run in _runs(client, deployment, ["SCHEDULED"], expected_start_time={"before_": until}):
        if run.auto_scheduled or run.name == FIRST:
            client.set_flow_run_state(run.id, Cancelled(message="Missed while trendcast was down."), force=True)


def is_behind(client: SyncPrefectClient, deployment: UUID) -> bool:
    """Whether the latest scheduled run was missed, stopped or killed."""
    latest = client.read_flow_runs(
        deployment_filter=_of(deployment),
        flow_run_filter=FlowRunFilter.model_validate({"expected_start_time": {"before_": datetime.now(UTC)}}),
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
    )
    states = (run.state_type for run in latest if run.auto_scheduled or run.name == CATCH_UP)
    return next(states, None) in (StateType.CANCELLED, StateType.CRASHED)


def crash_abandoned(client: SyncPrefectClient, deployment: UUID) -> list[FlowRun]:
    """A killed run would stay Running for ever."""
    abandoned = _runs(client, deployment, ["PENDING", "RUNNING", "CANCELLING"])
    for run in abandoned:
        client.set_flow_run_state(run.id, Crashed(name="Killed", message="trendcast was killed."), force=True)
    return abandoned


def _runs(client: SyncPrefectClient, deployment: UUID, states: list[str], **conditions: object) -> list[FlowRun]:
    runs: list[FlowRun] = []
    while page := client.read_flow_runs(
        deployment_filter=_of(deployment),
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": states}}, **conditions}),
        limit=PAGE,
        offset=len(runs),
    ):
        runs += page
    return runs


def _of(deployment: UUID) -> DeploymentFilter:
    return DeploymentFilter.model_validate({"id": {"any_": [deployment]}})
