"""Prefect's server on a thread of this process, so that it can never outlive `trendcast serve`."""

import contextvars
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from prefect.context import SettingsContext, get_settings_context
from prefect.settings import Settings

from trendcast.errors import TrendcastError
from trendcast_flows.connection import SERVER_PROCESS

HOST = "127.0.0.1"  # the server has no authentication
STOP_SECONDS = 15


@contextmanager
def local_address(port: int) -> Iterator[socket.socket]:
    """Takes the port, and points this process and its children at it."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise TrendcastError(
            f"Port {port} is in use or not allowed ({error}). Choose another `port`, "
            "or set PREFECT_API_URL to use the Prefect server that is running."
        ) from None
    port = listener.getsockname()[1]
    os.environ["PREFECT_API_URL"] = f"http://{HOST}:{port}/api"
    os.environ[SERVER_PROCESS] = str(os.getpid())
    # By default any web page in the user's browser could read the server's secrets and start runs.
    os.environ.setdefault("PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS", f"http://{HOST}:{port},http://localhost:{port}")
    with listener, SettingsContext(profile=get_settings_context().profile, settings=Settings()):
        yield listener


@contextmanager
def local_server(listener: socket.socket, *, services: bool) -> Iterator[None]:
    """Without `services` it only answers requests: nothing is scheduled, and no automation fires."""
    from prefect.server.api.server import create_app

    app = create_app(webserver_only=not services)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))
    sockets = [listener.dup()]  # uvicorn closes what it is given
    thread = threading.Thread(target=contextvars.copy_context().run, args=(server.run, sockets), daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise TrendcastError("Prefect's server did not start. Its log above has the cause.")
            time.sleep(0.05)
        yield
    finally:
        server.should_exit = True
        thread.join(STOP_SECONDS)
