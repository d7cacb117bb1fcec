"""What is slow to work out and the same for every run, kept in the user's cache folder. Losing it costs only time."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
import platformdirs

from trendcast.storage.atomic import write_atomically


def scratch_folder() -> Path:
    return platformdirs.user_cache_path("trendcast", appauthor=False, ensure_exists=True)


def remembered(name: str, work_out: Callable[[], Any]) -> Any:
    """The result must be JSON, and `name` must hold all that it depends on."""
    with suppress(OSError, RuntimeError, ValueError):
        return orjson.loads((scratch_folder() / f"{name}.json").read_bytes())
    result = work_out()
    with suppress(OSError, RuntimeError):
        write_atomically(scratch_folder() / f"{name}.json", orjson.dumps(result))
    return result
