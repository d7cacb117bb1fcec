"""Failures that a user can expect, and warnings. Each message gives the cause and the remedy."""

import logging
from collections.abc import Iterable


class TrendcastError(Exception):
    """Bad input, or a source that failed."""


class NoConvergence(TrendcastError):
    """A search for the minimum stopped short of it."""


class SourceUnavailable(TrendcastError):
    """Prices could not be had now; a later try may work."""


class LateClose(TrendcastError):
    """The market closed a short while ago and the source does not have the close yet."""


def explain(error: BaseException, subject: str = "") -> str:
    """One line for the user, which names its subject once."""
    cause = str(error) if isinstance(error, TrendcastError | OSError) else f"{type(error).__name__}: {error}"
    if isinstance(error, OSError) and error.filename:
        cause = f"Cannot use {error.filename}: {error.strerror}."
    is_named = not subject or cause.startswith(f"{subject},") or f" {subject}:" in f" {cause}"
    return cause if is_named else f"{subject}: {cause}"


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names for a one-line message."""
    shown = [" ".join(name.split())[:40] for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def log_notes(name: str, notes: Iterable[str]) -> None:
    for note in notes:
        logging.getLogger("trendcast").warning("%s: %s", name, note)
