"""Writes that leave either the old file or the new one, whatever happens."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

READER_WAITS_SECONDS = (0.05, 0.2, 0.5, 1.0)
LOCK_POLL_SECONDS = 0.002  # about as long as a lock is held


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file, unless it already holds `content`."""
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    for wait in READER_WAITS_SECONDS:
        with suppress(PermissionError):  # Windows refuses while a reader has the file open
            draft.replace(path)
            return
        time.sleep(wait)
    draft.replace(path)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of `folder` between a read and a write. A killed run frees the lock."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock").acquire(poll_interval=LOCK_POLL_SECONDS):
        _sweep(folder.absolute())
        yield


@cache
def _sweep(folder: Path) -> None:
    """Of the drafts that killed runs left. Once in a process, since a folder may hold thousands of files."""
    for draft in folder.glob(".*.draft"):
        draft.unlink(missing_ok=True)


def set_aside(path: Path, reason: str) -> Path:
    """Copy a file that is about to be replaced to a name that says why."""
    content, number = path.read_bytes(), 1
    while (kept := path.with_name(f"{path.name}.{reason}-{number}")).exists():
        number += 1
    write_atomically(kept, content)
    return kept
