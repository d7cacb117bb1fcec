"""What happens when Prefect's server is not there."""

import os
import threading
import time
from contextlib import suppress

from prefect import get_client
from prefect.settings import get_current_settings

from trendcast.errors import TrendcastError

SERVER_PROCESS = "TRENDCAST_SERVER_PROCESS"  # `serve` sets this to its own id when it holds the server


def require_reachable_server() -> None:
    """A clear message, rather than Prefect's traceback."""
    url = get_current_settings().api.url
    if url and get_client(sync_client=True).api_healthcheck() is not None:
        raise TrendcastError(f"No Prefect server answers at {url}. Start it, or unset PREFECT_API_URL.")


def exit_with_server() -> None:
    """A run whose `serve` was killed would otherwise retry its dead server for minutes."""

    def watch(server: int) -> None:
        with suppress(ProcessLookupError):
            while True:
                os.kill(server, 0)
                time.sleep(1)
        os._exit(1)

    if SERVER_PROCESS in os.environ and os.name == "posix":  # on Windows, signal 0 is no mere question
        threading.Thread(target=watch, args=[int(os.environ[SERVER_PROCESS])], daemon=True).start()
