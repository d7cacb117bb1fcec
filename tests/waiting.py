"""Waits for what another process does in its own time."""

import time


def eventually(condition, seconds=120):
    """Wait for the very state that the test asserts. A sign that it is near leaves a race."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(0.1)
    return result
