"""Made-up inputs, and clocks for calls and for whole processes."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import psutil

CENTURY = 25_000  # trading days


@dataclass(frozen=True)
class Race:
    work: str
    seconds: float
    peer: str
    peer_seconds: float


def walk(rows: int, seed: int = 0) -> pd.Series:
    """Prices to the cent on uneven dates. Ten centuries start in about the year 1030."""
    rng = np.random.default_rng(seed)
    dates = np.datetime64("2024-06-14") - (np.arange(rows)[::-1] * 1.45).astype(int)
    moves = rng.standard_t(5, rows) * 0.008 + 5 / max(rows, CENTURY)
    closes = np.exp(moves.cumsum() - moves.cumsum().min()) * 10
    return pd.Series(closes.round(2), pd.DatetimeIndex(dates, name="date").as_unit("us"), name="close")


def median_seconds(*jobs: Callable[[], object], budget: float = 2) -> list[float]:
    """The jobs take turns, so that they meet the same machine. The first turn only warms up."""
    turns: list[list[float]] = []
    deadline = time.perf_counter() + budget
    while len(turns) < 4 or (len(turns) < 100 and time.perf_counter() < deadline):
        turns.append([])
        for job in jobs:
            start = time.perf_counter()
            job()
            turns[-1].append(time.perf_counter() - start)
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def race(work: str, job: Callable[[], object], peer: str, peer_job: Callable[[], object], budget: float = 2) -> Race:
    ours, theirs = median_seconds(job, peer_job, budget=budget)
    return Race(work, ours, peer, theirs)


def python(*arguments: object) -> list[str]:
    return [sys.executable, *map(str, arguments)]


def command(*arguments: object) -> list[str]:
    return python("-m", "trendcast_flows", *arguments)


def quietly(words: list[str]) -> None:
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _resident(process: psutil.Process) -> int:
    """Where the system can tell, a library that several processes share is counted once."""
    return getattr(process.memory_full_info(), "pss", None) or process.memory_info().rss


def watched(words: list[str]) -> tuple[float, float]:
    """The seconds of one run, and the peak megabytes of the process and its children together."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as errors, psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=errors) as running:
        while running.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(_resident(each) for each in [running, *running.children(recursive=True)]))
            time.sleep(min(0.02 + (time.perf_counter() - start) / 20, 0.5))  # looking costs time too
        if running.returncode:
            errors.seek(0)
            raise RuntimeError(os.fsdecode(errors.read()))
    return time.perf_counter() - start, peak / 1e6
