"""The `trendcast` program: its commands, and what happens when one fails."""

import logging
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

import trendcast
from trendcast.cli import price_commands
from trendcast.cli.fit_command import fit
from trendcast.cli.investing_commands import plan, rule
from trendcast.cli.output import say
from trendcast.errors import TrendcastError, explain


def build_app() -> App:
    app = App(
        name="trendcast",
        help="Stock-index trends and forecasts that show their own track record.",
        version=_version,
        default_parameter=Parameter(negative=()),
        help_format="plaintext",
        result_action="return_value",
    )
    for place, command in enumerate(price_commands.COMMANDS, start=1):
        app.command(command, sort_key=place)
    app.command(plan, sort_key=1.1)
    app.command(rule, sort_key=1.2)
    app.command(fit)
    return app


def execute(app: App, arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    logging.getLogger("trendcast").addHandler(messages := _Messages())
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        say(f"trendcast: {' '.join(str(error).split())}")
        return 2
    except BrokenPipeError:  # as under `| head`; the redirect quiets Python's last flush
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TrendcastError, OSError) as error:
        for line in explain(error).splitlines():
            say(f"trendcast: {line}")
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logging.getLogger("trendcast").removeHandler(messages)
    return 0


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _version() -> str:
    return trendcast.__version__
