"""Falls from the highest close so far, and how long each took to make good."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from trendcast.series.history import History


@dataclass(frozen=True)
class Fall:
    peak: date
    trough: date
    recovered: date | None  # the first close at or above the peak
    depth: float  # a fraction of the peak


@dataclass(frozen=True)
class Falls:
    peak: date
    present: float  # how far the last close is below the peak, as a fraction
    worst: list[Fall]


def falls_from_peak(history: History, most: int = 5) -> Falls:
    depth = 1 - history.closes / np.maximum.accumulate(history.closes)
    peaks = np.flatnonzero(depth == 0)
    ends = np.append(peaks[1:], len(history))
    deepest = np.maximum.reduceat(depth, peaks)
    worst = [
        Fall(
            peak=history.date_at(peaks[k]),
            trough=history.date_at(peaks[k] + int(depth[peaks[k] : ends[k]].argmax())),
            recovered=history.date_at(ends[k]) if ends[k] < len(history) else None,
            depth=float(deepest[k]),
        )
        for k in np.argsort(-deepest, kind="stable")[:most]
        if deepest[k] > 0
    ]
    return Falls(history.date_at(peaks[-1]), float(depth[-1]), worst)
