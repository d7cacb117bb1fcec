"""Downloads a few series ahead of the one in hand, since most of a download is waiting."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import TypeAlias

from trendcast.running.jobs import Job
from trendcast.series.history import History

THREADS = 4

Fetch: TypeAlias = Callable[[Job], History]


def fetched_ahead(jobs: Sequence[Job], fetch: Fetch) -> Iterator[Callable[[], History]]:
    """For each job in turn, what gives its prices or raises its failure.

    A file waits for its turn, and so does a symbol that an earlier job downloads.
    """
    if len(jobs) == 1:
        yield partial(fetch, jobs[0])
        return
    seen: set[str | None] = set()
    ahead: deque[Callable[[], History]] = deque()
    with ThreadPool(THREADS) as threads:  # unlike an executor's, these do not hold up a Ctrl-C
        for job in jobs:
            if all(pick.file is None and pick.series is None and pick.symbol not in seen for pick in job.picks):
                ahead.append(threads.apply_async(copy_context().run, [fetch, job]).get)
            else:
                ahead.append(partial(fetch, job))
            seen |= {pick.symbol for pick in job.picks}
            if len(ahead) > THREADS:
                yield ahead.popleft()
        yield from ahead
