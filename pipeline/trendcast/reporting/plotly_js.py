"""plotly.js from the installed package, trimmed so that a page starts quickly.

Each trim looks for the shape of today's bundle, and leaves any other shape as it is.
"""

import base64
import gzip
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from trendcast.storage.atomic import write_atomically

COMPRESSION = 4  # half the time of gzip's usual level, for 4% more bytes

_ALL_CHART_TYPES = re.compile(rb"\.register\(\[((?:[\w$]+\(\),){30,}[\w$]+\(\))\]\)")
# Starts the chart types in turn until those that the pages use, besides scatter, are among them.
_ONLY_NEEDED = b""".register(((starters, needed) => starters.flatMap((start) => {
  if (!needed.size) return [];
  const type = start();
  needed.delete(type.name);
  return [type];
}))([%s], new Set(["heatmap", "contour"])))"""


@cache
def packed_plotly() -> str:
    return base64.b64encode(gzip.compress(_source(), COMPRESSION, mtime=0)).decode()


def share_plotly(folder: Path) -> str:
    """Put plotly.js beside the pages, and return its name."""
    name = f"plotly-{version('plotly')}.min.js"
    write_atomically(folder / name, _source())
    return name


@cache
def _source() -> bytes:
    source = (files("plotly") / "package_data" / "plotly.min.js").read_bytes()
    # Browsers parse the module wrapper twice, and take half a second to start the 3D and map charts.
    start, end = source.find(b'"use strict";var Plotly='), source.rfind(b"window.Plotly = Plotly;")
    if 0 < start < end:
        source = source[: source.find(b"*/") + 2] + source[start:end]  # the comment is the licence
    return _ALL_CHART_TYPES.sub(lambda match: _ONLY_NEEDED % match[1].replace(b"()", b""), source, count=1)
