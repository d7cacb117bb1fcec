"""The `trendcast` entry point: the library's commands, with `run` and `serve` added."""

import gc
import os
import sys
from collections.abc import Mapping
from typing import Any, Unpack

from cyclopts import App

from trendcast.cli.app import build_app, execute
from trendcast.cli.options import Open, Symbols, flags
from trendcast.cli.output import say
from trendcast.cli.report_command import conclude
from trendcast.options import readers
from trendcast.options.daily import NOTIFY_VARIABLE, PATH_READERS, FlowOptions, FlowRunOptions, ServeOptions
from trendcast.options.declaring import declared


@flags(FlowRunOptions)
def run(*symbols: Symbols, open_page: Open = False, **given: Unpack[FlowRunOptions]) -> None:
    """Write the reports, as a Prefect flow."""
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")  # the run's page keeps the log
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_ENABLED", "true")
    os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "120")  # the first builds a database
    if sys.stderr.isatty():
        say("Starting the Prefect flow. `trendcast report` does the same in a second, without Prefect.")
    from trendcast.running.daily import telling_of_failure
    from trendcast_flows.connection import require_reachable_server
    from trendcast_flows.flow import FailedSymbols, trend_forecast

    with telling_of_failure(symbols, given):
        require_reachable_server()
    try:
        outcome = trend_forecast(**_parameters(symbols, given))
    except FailedSymbols as failed:
        outcome = failed.outcome
    conclude(outcome, open_page=open_page)


@flags(ServeOptions)
def serve(*symbols: Symbols, **given: Unpack[ServeOptions]) -> None:
    """Serve the reports, and the deployment trend-forecast/daily, on a schedule and on demand."""
    from trendcast.running.daily import LAST_KNOWN_ADDRESS, Run, audience_of
    from trendcast.running.watchlist import Watchlist
    from trendcast_flows import serving

    audience_of(symbols, given)
    first = Run.of(symbols, given)  # what is wrong is refused now, not at the first run
    os.environ[LAST_KNOWN_ADDRESS] = first.settings["notify"] or ""
    fixed = {name: first.jobs[0].options.get(name) for name in ("data_dir", "reports_dir")}
    serving.serve(_parameters(symbols, {**given, **fixed, "config": Watchlist.locate(symbols, given)}), first.settings)


def _parameters(symbols: tuple[str, ...], given: Mapping[str, Any]) -> dict[str, Any]:
    """The flow's parameters, as JSON can hold them and any working folder can use them. The secret goes around them."""
    if given.get("notify"):
        os.environ[NOTIFY_VARIABLE] = given["notify"]
    parameters: dict[str, Any] = {"symbols": list(symbols) or None}
    for name, option in declared(FlowOptions).items():
        if (value := given.get(name)) is not None:
            parameters[name] = _absolute(value) if option.read in PATH_READERS else value
    return parameters


def _absolute(path: Any) -> Any:
    return [_absolute(each) for each in path] if isinstance(path, list) else str(readers.path(path).resolve())


def full_app() -> App:
    app = build_app()
    app.command(run, sort_key=0)
    app.command(serve, sort_key=1.5)
    return app


def main() -> None:
    # Importing pandas makes many objects and no garbage. Sweeping them, then and at exit, costs a tenth of a report.
    gc.set_threshold(500_000)
    if sys.argv[1:2] != ["fit"]:  # nothing else has matrices that repay the start of BLAS threads
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = execute(full_app())
    gc.freeze()
    sys.exit(status)
