"""Registers `trend-forecast/daily`, and runs it on schedule and on demand."""

import asyncio
import os
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron, Schedule
from prefect.server.schemas.schedules import CronSchedule
from prefect.settings import get_current_settings
from prefect.types.entrypoint import EntrypointType
from pydantic import SecretStr

from trendcast.cli.output import say
from trendcast.errors import TrendcastError, listing
from trendcast_flows import recovery
from trendcast_flows.connection import require_reachable_server
from trendcast_flows.flow import trend_forecast
from trendcast_flows.local_server import local_address, local_server
from trendcast_flows.notifications import apprise_url, send_now, set_notification

DEPLOYMENT = "daily"
FULL_NAME = f"{trend_forecast.name}/{DEPLOYMENT}"
SCHEDULED = {"require_fresh": True}


def serve(parameters: dict[str, Any], *, cron: str, timezone: str, port: int, notify: str | None) -> None:
    """Blocks until Ctrl-C or SIGTERM."""
    _next_run(cron, timezone)  # refuses a bad schedule before anything starts
    secret = apprise_url(notify) if notify else None
    require_reachable_server()
    with nullcontext() if get_current_settings().api.url else local_address(port) as listener:
        # One run at a time, by the runner's limit: a deployment's own limit keeps its slot after a crash.
        runner = Runner(FULL_NAME.replace("/", "-"), query_seconds=1, limit=1, pause_on_shutdown=False)
        # The scheduler starts only afterwards. Else it can read the last start's schedule and parameters,
        # and store runs made from them just after the update has cleared such runs away.
        with local_server(listener, services=False) if listener else nullcontext():
            deployment = _register(runner, parameters, Cron(cron, timezone=timezone, parameters=SCHEDULED))
        registered = datetime.now(UTC)
        with local_server(listener, services=True) if listener else nullcontext():
            with get_client(sync_client=True) as client:
                set_notification(client, deployment, secret)
                _recover(client, deployment, registered, secret)
            _announce(_next_run(cron, timezone))
            with suppress(KeyboardInterrupt):
                asyncio.run(runner.start())


def _register(runner: Runner, parameters: dict[str, Any], schedule: Schedule) -> UUID:
    deployment = trend_forecast.to_deployment(
        DEPLOYMENT, schedule=schedule, parameters=parameters, entrypoint_type=EntrypointType.MODULE_PATH
    )
    return cast(UUID, runner.add_deployment(cast(RunnerDeployment, deployment)))


def _recover(client: SyncPrefectClient, deployment: UUID, registered: datetime, notify: SecretStr | None) -> None:
    killed = recovery.crash_abandoned(client, deployment)
    if killed and notify:
        send_now(notify, f"trendcast was killed during {listing(run.name for run in killed)}, and has restarted.")
    recovery.cancel_missed(client, deployment, until=registered)
    if recovery.is_behind(client, deployment):
        say("A scheduled run was missed, so one run now catches up.")
        client.create_flow_run_from_deployment(deployment, parameters=SCHEDULED, name=recovery.CATCH_UP)


def _next_run(cron: str, timezone: str) -> datetime:
    """As the server's own scheduler reads the schedule."""
    try:
        ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise TrendcastError(f"{timezone!r} is not a time zone. Use a name like Europe/London.") from None
    try:
        return asyncio.run(CronSchedule(cron=cron, timezone=timezone).get_dates(n=1))[0]
    except (ValueError, IndexError):
        raise TrendcastError(f"{cron!r} is not a cron schedule. Use five fields, like '0 18 * * 1-5'.") from None


def _announce(next_run: datetime) -> None:
    settings = get_current_settings()
    for line in (
        f"Serving {FULL_NAME}. Stop with Ctrl-C.",
        f"Prefect's UI: {settings.ui_url}",
        f"Next run: {next_run:%A %Y-%m-%d %H:%M} in {next_run.tzinfo}",
        "To run it now, paste this into a second terminal, in the same virtual environment:",
        f'    {"$env:" if os.name == "nt" else "export "}PREFECT_API_URL="{settings.api.url}"',
        f"    prefect deployment run {FULL_NAME} --watch",
    ):
        say(line)
