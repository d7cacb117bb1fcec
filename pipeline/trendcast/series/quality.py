"""Long gaps and suspect ticks. They are reported, and never altered."""

import numpy as np

from trendcast.errors import listing
from trendcast.series.history import History

LONG_GAP_DAYS = 14  # longer than the longest holidays, such as Tokyo's eleven days in 2019
LONG_GAP_STEPS = 2.5  # times the usual gap nearby, for weekly and monthly data
SPIKE_SIZE = 0.05
SPIKE_MULTIPLE = 8  # times the usual move nearby
SPIKE_LEFT_OVER = 0.25  # of the move, once it has reversed
NEARBY = 20  # observations on each side


def oddities(history: History) -> list[str]:
    notes = []
    gaps = np.diff(history.days)
    long_gaps = [
        f"{history.date_at(i)} to {history.date_at(i + 1)}"
        for i in np.flatnonzero(gaps > LONG_GAP_DAYS)
        if _is_long(gaps[i], gaps[max(i - 3, 0) : i].tolist(), gaps[i + 1 : i + 4].tolist())
    ]
    if long_gaps:
        notes.append(f"There are no prices from {listing(long_gaps, 5)}.")
    moves = np.diff(history.log_closes)
    size = np.minimum(np.abs(moves[:-1]), np.abs(moves[1:]))
    reverses = (size > SPIKE_SIZE) & (np.abs(moves[:-1] + moves[1:]) < SPIKE_LEFT_OVER * size)
    spikes = [
        f"{history.date_at(i + 1)} ({history.closes[i + 1]:.6g})"
        for i in np.flatnonzero(reverses)
        if size[i] > SPIKE_MULTIPLE * np.median(np.abs(moves[max(i - NEARBY, 0) : i + NEARBY]))
    ]
    if spikes:
        notes.append(f"A spike that reverses at once may be a bad tick, and is kept: {listing(spikes, 5)}.")
    return notes


def _is_long(gap: int, before: list[int], after: list[int]) -> bool:
    # Each side is judged alone, so that a change from monthly to daily data is not a gap.
    sides = [sorted(side)[len(side) // 2] for side in (before, after) if side]
    return bool(sides) and gap > LONG_GAP_STEPS * max(sides)
