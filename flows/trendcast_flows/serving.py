"""Registers `trend-forecast/daily`, and runs it on schedule and on demand."""

import asyncio
import os
from contextlib import ExitStack, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from prefect import get_client
from prefect.blocks.notifications import SlackWebhook
from prefect.client.orchestration import SyncPrefectClient
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.runner import Runner
from prefect.schedules import Cron, Schedule
from prefect.server.schemas.schedules import CronSchedule
from prefect.settings import get_current_settings
from prefect.types.entrypoint import EntrypointType

from trendcast.cli.output import say
from trendcast.errors import TrendcastError, listing
from trendcast.options.daily import Settings
from trendcast.reporting.index.page import INDEX
from trendcast_flows import crashes, recovery
from trendcast_flows.connection import require_reachable_server
from trendcast_flows.flow import trend_forecast
from trendcast_flows.local_server import local_address, local_server
from trendcast_flows.report_server import SITE_VARIABLE, served_reports

DEPLOYMENT = "daily"
FULL_NAME = f"{trend_forecast.name}/{DEPLOYMENT}"
SCHEDULED = {"require_fresh": True}


def serve(parameters: dict[str, Any], settings: Settings) -> None:
    """Blocks until Ctrl-C or SIGTERM."""
    cron, timezone = settings["cron"], settings["timezone"]
    _next_run(cron, timezone)  # refuses a bad schedule before anything starts
    require_reachable_server()
    with ExitStack() as stack:
        listener = None if get_current_settings().api.url else stack.enter_context(local_address(settings["port"]))
        next_port = (listener.getsockname()[1] if listener else settings["port"]) + 1
        ports = [next_port, 0] if settings["reports_port"] is None else [settings["reports_port"]]
        site = served_reports(Path(parameters["reports_dir"]), settings["reports_host"], ports)
        os.environ[SITE_VARIABLE] = stack.enter_context(site)
        # One run at a time, by the runner's limit: a deployment's own limit keeps its slot after a crash.
        runner = Runner(FULL_NAME.replace("/", "-"), query_seconds=1, limit=1, pause_on_shutdown=False)
        # The scheduler starts only afterwards. Else it can read the last start's schedule and parameters,
        # and store runs made from them just after the update has cleared such runs away.
        with local_server(listener, services=False) if listener else nullcontext():
            deployment = _register(runner, parameters, Cron(cron, timezone=timezone, parameters=SCHEDULED))
        registered = datetime.now(UTC)
        if listener:
            stack.enter_context(local_server(listener, services=True))
        with get_client(sync_client=True) as client:
            stored = client.read_deployment(deployment)
            is_on = not stored.paused and any(schedule.active for schedule in stored.schedules)
            _remove_automation(client)
            _recover(client, deployment, registered, parameters)
            if is_on and recovery.is_behind(client, deployment):
                say("A scheduled run was missed, so one run now catches up.")
                client.create_flow_run_from_deployment(deployment, parameters=SCHEDULED, name=recovery.CATCH_UP)
            elif not Path(parameters["reports_dir"], INDEX).exists():
                say("There are no reports yet, so one run now writes them.")
                client.create_flow_run_from_deployment(deployment, name=recovery.FIRST)
        _announce(_next_run(cron, timezone) if is_on else None)
        with suppress(KeyboardInterrupt):
            asyncio.run(runner.start())


def _register(runner: Runner, parameters: dict[str, Any], schedule: Schedule) -> UUID:
    paused = False
    with get_client(sync_client=True) as client, suppress(ObjectNotFound):
        paused = client.read_deployment_by_name(FULL_NAME).paused  # the UI's switch, which registering would reset
    deployment = trend_forecast.to_deployment(
        DEPLOYMENT, schedule=schedule, paused=paused, parameters=parameters, entrypoint_type=EntrypointType.MODULE_PATH
    )
    return cast(UUID, runner.add_deployment(cast(RunnerDeployment, deployment)))


def _remove_automation(client: SyncPrefectClient) -> None:
    """Earlier versions had Prefect send failures, which would now be sent twice, and left it the secret."""
    for automation in client.read_automations_by_name("trendcast-failures"):
        client.delete_automation(automation.id)
        with suppress(ValueError):  # it is gone already
            SlackWebhook.delete(automation.name)


def _recover(client: SyncPrefectClient, deployment: UUID, registered: datetime, parameters: dict[str, Any]) -> None:
    if killed := listing(run.name for run in recovery.crash_abandoned(client, deployment)):
        crashes.tell(parameters, [f"trendcast was killed during {killed}, and has restarted."])
    recovery.cancel_missed(client, deployment, until=registered)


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


def _announce(next_run: datetime | None) -> None:
    when = next_run and f"{next_run:%A %Y-%m-%d %H:%M} in {next_run.tzinfo}"
    settings = get_current_settings()
    for line in (
        f"Serving {FULL_NAME}. Stop with Ctrl-C.",
        f"Reports: {os.environ[SITE_VARIABLE]}",
        f"Prefect's UI: {settings.ui_url}",
        f"Next run: {when}" if when else "The schedule is switched off in Prefect's UI, so nothing runs by itself.",
        "To run it now, paste this into a second terminal, in the same virtual environment:",
        f'    {"$env:" if os.name == "nt" else "export "}PREFECT_API_URL="{settings.api.url}"',
        f"    prefect deployment run {FULL_NAME} --watch",
    ):
        say(line)
