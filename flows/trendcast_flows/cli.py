"""The `trendcast` entry point: the library's commands, with `run` and `serve` added."""

import gc
import os
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from cyclopts import App, Parameter

from trendcast.cli.app import build_app, execute
from trendcast.cli.output import say
from trendcast.cli.price_commands import DEFAULTS, Open, Options, Symbols, conclude
from trendcast.settings import Settings

DAILY_CRON, DAILY_ZONE = "0 18 * * 1-5", "America/New_York"  # two hours after the bell
NOTIFY_VARIABLE = "TRENDCAST_NOTIFY"

Dask = Annotated[str | None, Parameter(help="Compute on the Dask cluster whose scheduler has this address.")]


def run(*symbols: Symbols, settings: Options = DEFAULTS, dask: Dask = None, open_page: Open = False) -> None:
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
        outcome = trend_forecast(**_parameters(symbols, settings, dask))
    except FailedSymbols as failed:
        outcome = failed.outcome
    conclude(outcome, open_page=open_page)


def serve(
    *symbols: Symbols,
    port: Annotated[int, Parameter(help="For the local Prefect server, if PREFECT_API_URL names none.")] = 4200,
    cron: Annotated[str, Parameter(help="The schedule.")] = DAILY_CRON,
    timezone: Annotated[str, Parameter(help="The schedule's time zone.")] = DAILY_ZONE,
    notify: Annotated[
        str | None, Parameter(env_var=NOTIFY_VARIABLE, help="Send failed and crashed runs to this webhook.")
    ] = None,
    settings: Options = DEFAULTS,
    dask: Dask = None,
) -> None:
    """Serve the deployment trend-forecast/daily, on a schedule and on demand."""
    from trendcast.sources.loading import Loader
    from trendcast_flows import serving

    os.environ.pop(NOTIFY_VARIABLE, None)  # the runs have no need of the secret
    Loader(settings).symbols(list(symbols))  # a bad file is refused now, not at the first run
    serving.serve(_parameters(symbols, settings, dask), cron=cron, timezone=timezone, port=port, notify=notify)


def _parameters(symbols: tuple[str, ...], settings: Settings, dask: str | None) -> dict[str, Any]:
    """The flow's parameters, as JSON can hold them and any working directory can use them."""
    options = {
        name: str(value.resolve()) if isinstance(value, Path) else str(value) if isinstance(value, date) else value
        for name, value in asdict(settings).items()
    }
    return options | {"symbols": list(symbols) or None, "dask": dask}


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
