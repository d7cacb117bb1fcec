"""Serves the folder of reports, and nothing else."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from trendcast.errors import TrendcastError

SITE_VARIABLE = "TRENDCAST_SITE"  # tells the runs where their pages are served
_SERVED = {".html", ".json", ".js"}


class _Pages(SimpleHTTPRequestHandler):
    timeout = 60

    def send_head(self) -> Any:
        if self.path.partition("?")[0] == "/":
            self.path = "/index.html"
        with suppress(ValueError, OSError, RuntimeError):
            file = Path(self.translate_path(self.path)).resolve()  # follows any link out of the folder
            is_page = file.suffix in _SERVED and not file.name.startswith(".")
            if is_page and file.parent == Path(self.directory) and file.is_file():
                return super().send_head()
        return self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # else a browser may show yesterday's page unasked
        super().end_headers()

    def log_message(self, *_: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def __init__(self, host: str, port: int, folder: Path) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), partial(_Pages, directory=str(folder)))

    def handle_error(self, *_: Any) -> None:
        """A reader who leaves in mid-page is no news."""


@contextmanager
def served_reports(folder: Path, host: str, ports: list[int]) -> Iterator[str]:
    """On the first of the ports that is free. Gives the address."""
    for port in ports:
        try:
            server = _Server(host, port, folder)
            break
        except (OSError, OverflowError) as error:
            cause = error
    else:
        raise TrendcastError(
            f"The reports cannot be served at {host}, port {ports[0]} ({cause}). "
            "Choose another `reports_port` or `reports_host`."
        )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    with server:
        try:
            yield f"http://{name}:{server.server_port}"
        finally:
            server.shutdown()
