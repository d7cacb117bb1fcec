"""The `trendcast` entry point: the library's commands, with `run` and `serve` added."""

import gc
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Unpack

from cyclopts import App, Parameter

from trendcast.cli.app import build_app, execute
from trendcast.cli.options import Open, Symbols, flags
from trendcast.cli.output import say
from trendcast.cli.report_command import conclude
from trendcast.options.groups import ReportOptions
from trendcast.options.signatures import completed

DAILY_CRON, DAILY_ZONE = "0 18 * * 1-5", "America/New_York"  # two hours after the bell
NOTIFY_VARIABLE = "TRENDCAST_NOTIFY"

Dask = Annotated[str | None, Parameter(help="Compute on the Dask cluster whose scheduler has this address.")]


@flags(ReportOptions)
def run(*symbols: Symbols, dask: Dask = None, open_page: Open = False, **given: Unpack[ReportOptions]) -> None:
    """Write the reports, as a Prefect flow."""
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")  # the run's page keeps the log
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_ENABLED", "true")
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "120")  # the first builds a database
    if sys.stderr.isatty():
        say("Starting the Prefect flow. `trendcast report` does the same in a second, without Prefect.")
    from trendcast_flows.connection import require_reachable_server
    from trendcast_flows.flow import FailedSymbols, trend_forecast

    require_reachable_server()
    try:
        outcome = trend_forecast(**_parameters(symbols, given, dask))
    except FailedSymbols as failed:
        outcome = failed.outcome
    conclude(outcome, open_page=open_page)


@flags(ReportOptions)
def serve(
    *symbols: Symbols,
    port: Annotated[int, Parameter(help="For the local Prefect server, if PREFECT_API_URL names none.")] = 4200,
    cron: Annotated[str, Parameter(help="The schedule.")] = DAILY_CRON,
    timezone: Annotated[str, Parameter(help="The schedule's time zone.")] = DAILY_ZONE,
    notify: Annotated[
        str | None, Parameter(env_var=NOTIFY_VARIABLE, help="Send failed and crashed runs to this webhook.")
    ] = None,
    dask: Dask = None,
    **given: Unpack[ReportOptions],
) -> None:
    """Serve the deployment trend-forecast/daily, on a schedule and on demand."""
    from trendcast.sources.loading import Loader
    from trendcast_flows import serving

    os.environ.pop(NOTIFY_VARIABLE, None)  # the runs have no need of the secret
    Loader().picks(symbols, completed(ReportOptions, given))  # a bad file is refused now, not at the first run
    serving.serve(_parameters(symbols, given, dask), cron=cron, timezone=timezone, port=port, notify=notify)


def _parameters(symbols: tuple[str, ...], given: Mapping[str, Any], dask: str | None) -> dict[str, Any]:
    """The flow's parameters, as JSON can hold them and any working directory can use them."""
    parameters = {**given, "symbols": list(symbols) or None, "dask": dask}
    for name, value in completed(ReportOptions, given).items():
        if isinstance(value, Path):
            parameters[name] = str(value.resolve())
        elif isinstance(value, list) and isinstance(value[0], Path):
            parameters[name] = [str(path.resolve()) for path in value]
    return parameters


def full_app() -> App:
    app = build_app()
    app.command(run, sort_key=0)
    app.command(serve, sort_key=1.5)
    return app


def main() -> None:
    # Importing pandas makes many objects and no garbage. Sweeping them, then and at exit, costs a tenth of a report.
    gc.set_threshold(100_000)
    status = execute(full_app())
    gc.freeze()
    sys.exit(status)
