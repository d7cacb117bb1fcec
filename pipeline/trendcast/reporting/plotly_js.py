"""plotly.js, whole, from the installed package."""

import base64
import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.scratch import remembered


@cache
def packed_plotly() -> str:
    return str(remembered(_shared_name(), lambda: base64.b64encode(gzip.compress(_source(), mtime=0)).decode()))


def share_plotly(folder: Path) -> str:
    """Put plotly.js beside the pages, and return its name."""
    if not (folder / _shared_name()).exists():
        with locked(folder):
            write_atomically(folder / _shared_name(), _source())
    return _shared_name()


@cache
def _shared_name() -> str:
    return f"plotly-{version('plotly')}.min.js"


@cache
def _source() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
