"""Print the tables of docs/performance.md: `python benchmarks/speed.py [peers] [features]`."""

import contextlib
import logging
import os
import sys
import tempfile
from itertools import chain

from feature_speed import features
from library_speed import calls
from process_speed import processes


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main(parts: list[str]) -> None:
    if "peers" in parts:
        row("Work", "Time", "Peer", "Peer's time", "Peer / trendcast")
        row(*["---"] * 5)
        for race in chain(calls(), processes()):
            ratio = f"{race.peer_seconds / race.seconds:.3g}"
            row(race.work, duration(race.seconds), race.peer, duration(race.peer_seconds), ratio)
    if "features" in parts:
        row("Work", "Python", "Command", "`run`", "Its memory", "Page's first chart")
        row(*["---"] * 6)
        by_feature: dict[str, list[list[str]]] = {}
        for work, *seconds, megabytes, first_chart in features():
            feature, size = work.split(", ")
            cells = [size, *map(duration, seconds), f"{megabytes:.0f} MB", duration(first_chart)]
            by_feature.setdefault(feature, []).append(cells)
        for feature, sizes in by_feature.items():
            size, *cells = map(" / ".join, zip(*sizes, strict=True))
            row(f"{feature}, {size}", *cells)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["PREFECT_HOME"] = folder
        logging.getLogger("trendcast").setLevel(logging.ERROR)
        main(sys.argv[1:] or ["peers", "features"])
