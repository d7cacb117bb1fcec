"""Turns a template and its data into one file that needs nothing else."""

import base64
from functools import cache
from importlib.resources import files

import numpy as np
import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from trendcast.reporting.plotly_js import packed_plotly
from trendcast.reporting.wording import FILTERS


def render_html(template: str, **context: object) -> bytes:
    return _environment().get_template(template).render(context).encode(errors="replace")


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
    environment.globals.update(asset=_asset, packed_plotly=lambda: Markup(packed_plotly()))
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup((files("trendcast.reporting") / "assets" / name).read_text(encoding="utf-8"))


def _script_json(data: object) -> Markup:
    """JSON that cannot close its script element, with arrays in base64."""

    def packed(array: np.ndarray) -> dict[str, str]:
        return {"dtype": array.dtype.name, "base64": base64.b64encode(array.tobytes()).decode()}

    return Markup(orjson.dumps(data, default=packed).decode().replace("<", "\\u003c"))
