"""Print the table of docs/performance.md: `python benchmarks/speed.py [PART...]`."""

import contextlib
import math
import sys
import tempfile

from command_speed import commands, flow, many
from library_speed import calls, peers
from page_speed import page

PARTS = {part.__name__: part for part in (peers, calls, commands, flow, many, page)}


def duration(seconds: float) -> str:
    return "" if math.isnan(seconds) else f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def main(names: list[str]) -> None:
    if unknown := set(names) - PARTS.keys():
        sys.exit(f"No part is called {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
    print("| Work | Time | Peak MB | Peer | Peer's time | Peer / trendcast |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in names or PARTS:
            for row in PARTS[name]():
                memory = "" if math.isnan(row.megabytes) else f"{row.megabytes:.0f}"
                ratio = f"{row.peer_seconds / row.seconds:.3g}" if row.peer else ""
                cells = row.work, duration(row.seconds), memory, row.peer, duration(row.peer_seconds), ratio
                print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
