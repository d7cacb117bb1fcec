"""Turns a template and its data into one file that needs nothing else.

To make a page, write a template anywhere in this package, and name it by its path from here:

    {% extends "base.html" %}
    {% block title %}…{% endblock %}
    {% block style %}{{ asset("plan/plan.css") }}{% endblock %}
    {% block main %}… {{ parts.chart("balance", charts) }} …{% endblock %}
    {% block scripts %}{{ parts.scripts(charts, plotly_file, ["plan/plan.js"]) }}{% endblock %}

`charts` maps names to `Chart`s, and `plotly_file` is None or what `share_plotly` gave. `parts` holds the macros
of parts.html, and the filters are those of wording.py. A page's scripts run in one module with charts.js, which
says what they can use.
"""

import base64
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import orjson
from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from trendcast.reporting.charts import PALETTE, Chart
from trendcast.reporting.plotly_js import packed_plotly
from trendcast.reporting.wording import FILTERS
from trendcast.storage.scratch import scratch_folder

_LOADER = FileSystemLoader([Path(__file__).parent / folder for folder in ("templates", "assets", ".")])


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than a page does, so Jinja keeps the result in the user's cache folder."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk there must not cost the page
            super().dump_bytecode(bucket)


def render_html(template: str, **context: object) -> bytes:
    return _environment().get_template(template).render(context).encode(errors="replace")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_LOADER,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):  # the user has no cache folder
        environment.bytecode_cache = _CompiledTemplates(str(scratch_folder()))
    environment.filters.update(FILTERS, script_json=_script_json)
    environment.globals.update(
        asset=_asset, palette=PALETTE, described=_described, packed_plotly=lambda: Markup(packed_plotly())
    )
    environment.globals["parts"] = environment.get_template("parts.html").module
    return environment


@cache
def _asset(name: str) -> Markup:
    return Markup(_LOADER.get_source(_environment(), name)[0])


def _described(charts: Mapping[str, Chart]) -> Markup:
    return _script_json({name: chart.description for name, chart in charts.items()})


def _script_json(data: object) -> Markup:
    """JSON that cannot close its script element. Each array is sent once, and its tail costs nothing more."""
    sent: list[bytes] = []
    by_ending: dict[bytes, list[int]] = {}

    def packed(array: np.ndarray | np.generic) -> object:
        if not array.ndim:
            return array.item()
        if array.ndim > 1:
            return list(np.asarray(array))
        kind = {"M": "dates", "f": "f4" if array.itemsize == 4 else "f8"}.get(array.dtype.kind, "i4")
        raw = array.astype("<i4" if kind == "dates" else f"<{kind}").tobytes()
        alike = by_ending.setdefault(raw[-8:], [])
        at = next((k for k in alike if sent[k].endswith(raw) or raw.endswith(sent[k])), len(sent))
        alike += [at] * (at == len(sent))
        sent[at : at + 1] = [max([raw, *sent[at : at + 1]], key=len)]
        return {"array": at, "kind": kind, "bytes": len(raw)}

    text = orjson.dumps(data, default=packed).replace(b"<", b"\\u003c")
    arrays = b",".join(b'"%s"' % base64.b64encode(raw) for raw in sent)
    return Markup((b'{"data":%s,"arrays":[%s]}' % (text, arrays)).decode())
