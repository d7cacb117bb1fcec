"""Turns a template and its data into one file that needs nothing else."""

import base64
import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import numpy as np
import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from trendcast.reporting.wording import FILTERS
from trendcast.storage import write_atomically

COMPRESSION = 4  # half the time of gzip's usual level, for 4% more bytes


def render_html(template: str, **context: object) -> bytes:
    return _environment().get_template(template).render(context).encode(errors="replace")


def share_plotly(folder: Path) -> str:
    """Put plotly.js beside the pages, and return its name."""
    name = f"plotly-{version('plotly')}.min.js"
    if not (folder / name).exists():
        write_atomically(folder / name, _plotly())
    return name


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("trendcast.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(FILTERS, script_json=_script_json)
    environment.globals.update(asset=_asset, packed_plotly=_packed_plotly)
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((files("trendcast.reporting") / "assets" / name).read_text(encoding="utf-8"))


def _plotly() -> bytes:
    source = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    # Without its module wrapper, which a browser would parse twice, the first chart comes a quarter sooner.
    start, end = source.find(b'"use strict";var Plotly='), source.rfind(b"window.Plotly = Plotly;")
    licence = source[: source.find(b"*/") + 2]
    return licence + source[start:end] if 0 < start < end else source


@cache
def _packed_plotly() -> Markup:
    return Markup(base64.b64encode(gzip.compress(_plotly(), COMPRESSION, mtime=0)).decode())


def _script_json(data: object) -> Markup:
    """JSON that cannot close its script element, with arrays in base64."""

    def packed(array: np.ndarray) -> dict[str, str]:
        return {"dtype": array.dtype.name, "base64": base64.b64encode(array.tobytes()).decode()}

    return Markup(orjson.dumps(data, default=packed).decode().replace("<", "\\u003c"))
