"""Tables to stdout, and messages to stderr."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

MOST_DRAWN_ROWS = 60
_KEYWORD = re.compile(r"`([a-z_]+)(?:='?([^`']*)'?)?`")


def say(message: str) -> None:
    print(_harmless(_KEYWORD.sub(_as_flag, message)), file=sys.stderr, flush=True)


def _as_flag(keyword: re.Match[str]) -> str:
    """The library's messages name keywords, such as `as_of` or `real=False`."""
    name, value = keyword[1].replace("_", "-"), keyword[2]
    return f"--no-{name}" if value == "False" else f"--{name} {value}" if value else f"--{name}"


def print_table(table: pd.DataFrame, essentials: list[str] | None = None) -> None:
    """As CSV, unless a terminal can show it whole, turned on its side, or cut to its `essentials`."""
    from trendcast.storage.csv_text import csv_chunks

    if sys.stdout.isatty() and 0 < len(table) <= MOST_DRAWN_ROWS:
        text = table.astype(object).map(_readable)
        drawings = [text.to_string(index=False), text.T.to_string(header=False)]
        if essentials:
            drawings.append(text.filter(essentials).to_string(index=False) + "\nRedirect to a file for every column.")
        for lines in map(str.splitlines, drawings):
            if max(map(len, lines)) <= shutil.get_terminal_size().columns:
                print("\n".join(map(_harmless, lines)))
                return
    _write(csv_chunks(table))


def show_page(path: Path, *, in_browser: bool) -> None:
    _write([os.fsencode(path) + b"\n"])
    if in_browser:
        open_in_browser(path)


def open_in_browser(path: Path) -> None:
    import webbrowser

    webbrowser.open(path.resolve().as_uri())


def _write(chunks: Iterable[bytes]) -> None:
    # Python's own stdout may be unbuffered, and would then write part of a chunk without complaint.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
        stdout.writelines(chunks)


def _readable(value: object) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:,.7g}" if abs(value) >= 100 else f"{value:.4g}"
    return str(value).removesuffix(" 00:00:00")


def _harmless(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
