"""Sums and extremes over every rolling window, in linear time and without losing digits.

A difference of two running sums keeps almost no digits of a short window in a long series. So each
window here holds an *anchor*, and is summed outwards from it, ahead to its end and back to its
start. Neighbouring windows share an anchor, and so share those two running sums.
"""

from abc import ABC, abstractmethod
from typing import TypeVar

import numpy as np

from trendcast.numerics.arrays import Floats, Ints

Values = TypeVar("Values", Floats, Ints)


class Windows(ABC):
    """Window `i` runs from observation `first[i]` to observation `i`; `first` never decreases."""

    first: Ints
    count: Ints
    anchors: Ints
    _served: Ints | int  # how many windows share each anchor

    def at_first(self, values: Values) -> Values:
        return values.take(self.first)

    def at_anchor(self, values: Floats) -> Floats:
        return values[self.anchors].repeat(self._served)[: len(self.first)]

    def around_anchors(self, values: Floats) -> Floats:
        """Each value less its anchor's, with shape (anchor, distance, ahead or behind)."""
        return self._lay_out(values, values[self.anchors, None])

    def total(self, terms: Floats) -> Floats:
        """Each window's sum of terms that are laid out around the anchors. It overwrites `terms`."""
        # A running sum of complex numbers does both directions in the time of one.
        pairs = terms.view(np.complex128)
        pairs.cumsum(axis=1, out=pairs)
        return self._join(np.add, terms)

    def extreme(self, pick: np.ufunc, values: Floats) -> Floats:
        """Each window's lowest or highest value, for `np.minimum` or `np.maximum`."""
        return self._join(pick, pick.accumulate(self._lay_out(values, np.zeros((1, 1))), axis=1))

    def exact_total(self, whole_numbers: Ints) -> Ints:
        """Each window's sum. Integers lose no digits, so one running sum serves."""
        running = np.zeros(len(whole_numbers) + 1, np.int64)
        whole_numbers.cumsum(out=running[1:])
        return running[1:] - self.at_first(running[:-1])

    @abstractmethod
    def _lay_out(self, values: Floats, less: Floats) -> Floats:
        """With shape (anchor, distance, ahead or behind). The series' ends repeat beyond it."""

    @abstractmethod
    def _join(self, combine: np.ufunc, running: Floats) -> Floats:
        """Each window's result ahead of its anchor, combined with its result behind it."""


class EvenWindows(Windows):
    """The last `length` observations, or all so far where there are fewer."""

    def __init__(self, length: int, observations: int) -> None:
        self.first, self.count = np.arange(1 - length, observations + 1 - length), np.full(observations, length)
        self.first[:length], self.count[:length] = 0, np.arange(1, length + 1)
        self.anchors = np.arange(0, observations, length)
        self._served = self._length = length

    def at_first(self, values: Values) -> Values:
        return np.concatenate([values[:1].repeat(self._length - 1), values[: len(values) + 1 - self._length]])

    def _lay_out(self, values: Floats, less: Floats) -> Floats:
        length = self._length
        padded = np.concatenate([values[:1].repeat(length - 1), values, values[-1:].repeat(-len(values) % length)])
        laid_out = np.empty((len(self.anchors), length, 2))
        np.subtract(padded[length - 1 :].reshape(-1, length), less, out=laid_out[..., 0])
        behind = padded[: len(self.anchors) * length].reshape(-1, length)[:, ::-1]
        np.subtract(behind, less, out=laid_out[..., 1])
        return laid_out

    def _join(self, combine: np.ufunc, running: Floats) -> Floats:
        joined: Floats = combine(running[..., 0], running[:, ::-1, 1])
        return joined.ravel()[: len(self.first)]


class UnevenWindows(Windows):
    """Windows of any lengths, such as those of a calendar span."""

    def __init__(self, first: Ints) -> None:
        last = np.arange(len(first))
        next_anchor = np.bincount(first, minlength=len(first)).cumsum()
        chain = [0]
        while (anchor := next_anchor.item(chain[-1])) < len(first):
            chain.append(anchor)
        self.first, self.count = first, last - first + 1
        self.anchors = anchors = np.array(chain)
        self._served = served = np.diff(anchors, append=len(first))
        width = max(served.max(), self.count[anchors].max())
        self._positions = anchors[:, None] + np.outer(np.arange(width), [1, -1]).ravel()
        row = 2 * width * np.arange(len(anchors))
        self._end_slot = (row - 2 * anchors).repeat(served) + 2 * last
        self._start_slot = (row + 2 * anchors + 1).repeat(served) - 2 * first

    def _lay_out(self, values: Floats, less: Floats) -> Floats:
        laid_out: Floats = values.take(self._positions, mode="clip")
        laid_out -= less
        return laid_out.reshape(len(self.anchors), -1, 2)

    def _join(self, combine: np.ufunc, running: Floats) -> Floats:
        joined: Floats = combine(running.take(self._end_slot), running.take(self._start_slot))
        return joined
