"""How often a service is asked, by all threads together."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from trendcast.errors import SourceUnavailable

BURST = 30  # requests without a pause: a watchlist of twenty, and the second ones that some of them need
FIRST_SLOWDOWN, MOST_SLOWDOWN = 10, 40  # times the usual pause
SLOW_SECONDS = 600  # after the last rate limit
FAILURES_BEFORE_REST = 3
REST_SECONDS = 60  # without any request, once several downloads in a row have failed


class Pace:
    def __init__(self, pause_seconds: float) -> None:
        self._pause = pause_seconds
        self._lock = threading.Lock()
        self._last_turn = self._slow_until = self._resting_until = -inf
        self._slowdown = self._failures_in_a_row = 0
        self._cause = ""

    def wait(self) -> None:
        """Turns that went unused are saved up for a burst, unless the service has complained."""
        with self._lock:
            now = time.monotonic()
            if now < self._slow_until:
                turn = max(self._last_turn + self._slowdown * self._pause, now)
            else:
                turn = max(self._last_turn + self._pause, now - (BURST - 1) * self._pause)
            self._last_turn = turn
        time.sleep(max(turn - now, 0))

    def slow_down(self) -> None:
        with self._lock:
            now = time.monotonic()
            self._slowdown = min(2 * self._slowdown, MOST_SLOWDOWN) if now < self._slow_until else FIRST_SLOWDOWN
            self._last_turn, self._slow_until = max(self._last_turn, now), now + SLOW_SECONDS

    @contextmanager
    def unless_failing(self) -> Iterator[None]:
        """Around one download. While the service rests, its last failure is raised again."""
        if time.monotonic() < self._resting_until:
            raise SourceUnavailable(self._cause)
        try:
            yield
        except SourceUnavailable as error:
            with self._lock:
                self._failures_in_a_row, self._cause = self._failures_in_a_row + 1, str(error)
                if self._failures_in_a_row >= FAILURES_BEFORE_REST:
                    self._resting_until = time.monotonic() + REST_SECONDS
            raise
        self._failures_in_a_row = 0
