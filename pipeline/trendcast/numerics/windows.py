"""Sums and extremes over every rolling window, in linear time and without losing digits.

A difference of two running sums keeps almost no digits of a short window in a long series. So each
window here holds an *anchor*, and is summed outwards from it, ahead to its end and back to its
start. Neighbouring windows share an anchor, and so share those two running sums.
"""

from __future__ import annotations

import numpy as np

from trendcast.numerics.arrays import Floats, Ints


class Windows:
    """Window `i` runs from observation `first[i]` to observation `i`; `first` never decreases."""

    def __init__(self, first: Ints, anchors: Ints) -> None:
        last = np.arange(len(first))
        served = np.diff(anchors, append=len(first))
        width = max(served.max(), (anchors - first[anchors]).max() + 1)
        outwards = np.outer(np.arange(width), [1, -1])
        self.first = first
        self.count = last - first + 1
        self.anchor = anchors.repeat(served)
        self._positions = (anchors[:, None] + outwards.ravel()).reshape(-1, width, 2)
        row = 2 * width * np.arange(len(anchors))
        self._end_slot = (row - 2 * anchors).repeat(served) + 2 * last
        self._start_slot = (row + 2 * anchors + 1).repeat(served) - 2 * first

    @classmethod
    def of_length(cls, length: int, observations: int) -> Windows:
        """The last `length` observations, or all so far where there are fewer."""
        first = np.arange(1 - length, observations + 1 - length)
        first[:length] = 0
        return cls(first, np.arange(0, observations, length))

    @classmethod
    def starting_at(cls, first: Ints) -> Windows:
        next_anchor = np.bincount(first, minlength=len(first)).cumsum()
        anchors = [0]
        while (anchor := next_anchor.item(anchors[-1])) < len(first):
            anchors.append(anchor)
        return cls(first, np.array(anchors))

    def around_anchors(self, values: Floats) -> Floats:
        """Each value less its anchor's, with shape (anchor, distance, ahead or behind)."""
        spread = values.take(self._positions, mode="clip")
        spread -= spread[:, :1, :1].copy()
        return np.asarray(spread)

    def total(self, terms: Floats) -> Floats:
        """Each window's sum of terms that are laid out around the anchors."""
        # A running sum of complex numbers does both directions in the time of one.
        running = terms.view(np.complex128).cumsum(axis=1).view(np.float64)
        return self._join(np.add, running)

    def extreme(self, pick: np.ufunc, values: Floats) -> Floats:
        """Each window's lowest or highest value, for `np.minimum` or `np.maximum`."""
        return self._join(pick, pick.accumulate(values.take(self._positions, mode="clip"), axis=1))

    def exact_total(self, whole_numbers: Ints) -> Ints:
        """Each window's sum. Integers lose no digits, so one running sum serves."""
        running = whole_numbers.cumsum()
        return np.asarray(running - (running - whole_numbers).take(self.first))

    def _join(self, combine: np.ufunc, running: Floats) -> Floats:
        joined: Floats = combine(running.take(self._end_slot), running.take(self._start_slot))
        return joined
