"""Processes that spread the computing over the cores."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module

SERIES_PER_WORKER = {"spawn": 16, "fork": 3}  # fewer do not repay a process's start
MOST_WORKERS = 8


def workers_for(series: int) -> int:
    return max(min(os.cpu_count() or 1, series // SERIES_PER_WORKER[_start_method()], MOST_WORKERS), 1)


def _start_method() -> str:
    """A fork need not import anything again, but is safe only on Linux, and only while there is no other thread."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


@contextmanager
def process_pool(workers: int) -> Iterator[Executor | None]:
    """None where this process alone is quicker."""
    if workers == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context(_start_method()), initializer=_start_worker) as pool:
        pool.submit(int)  # starts them now, before any thread
        yield pool


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive a parent that is killed."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    import_module("scipy.special")  # loaded on first use, so only here, and while the first prices are on their way
