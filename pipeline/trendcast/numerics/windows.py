"""Sums and extremes over every rolling window, in linear time and without losing digits.

A difference of two running sums keeps almost no digits of a short window in a long series. So each
window here holds an *anchor*, and is summed outwards from it, ahead to its end and back to its
start. Neighbouring windows share an anchor, and so share those two running sums.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from trendcast.numerics.arrays import Floats, Ints

Values = TypeVar("Values", Floats, Ints)


class Windows(ABC):
    """One window for each observation that `at_last` keeps, in order. Their starts never go back."""

    count: Ints  # of observations in each window, or one count for them all

    def at_last(self, values: Values) -> Values:
        return values

    @abstractmethod
    def at_first(self, values: Values) -> Values: ...

    @abstractmethod
    def at_anchor(self, values: Floats) -> Floats: ...

    @abstractmethod
    def blank(self, quantities: int) -> Floats:
        """Room for the terms of so many sums, with one sum on each index of the first axis."""

    @abstractmethod
    def around_anchors(self, values: Floats, out: Floats) -> None:
        """Lay out each value less its anchor's, as the terms of one sum."""

    @abstractmethod
    def totals(self, terms: Floats) -> Sequence[Floats]:
        """Each sum, for every window. It overwrites `terms`."""

    def extreme(self, pick: np.ufunc, values: Floats) -> Floats:
        """Each window's lowest or highest value, for `np.minimum` or `np.maximum`."""
        first = self.at_first(np.arange(len(values)))
        first = np.pad(first, (len(values) - len(first), 0))  # so that every observation ends a window
        return self.at_last(UnevenWindows(first).extreme(pick, values))


class ExpandingWindows(Windows):
    """All the observations so far. The first is the only anchor."""

    def __init__(self, observations: int) -> None:
        self.count = np.arange(1, observations + 1)

    def at_first(self, values: Values) -> Values:
        return np.broadcast_to(values[0], len(self.count))

    def at_anchor(self, values: Floats) -> Floats:
        return self.at_first(values)

    def blank(self, quantities: int) -> Floats:
        return np.empty((quantities, len(self.count)))

    def around_anchors(self, values: Floats, out: Floats) -> None:
        np.subtract(values, values[0], out=out)

    def totals(self, terms: Floats) -> Sequence[Floats]:
        return [*terms.cumsum(axis=1, out=terms)]


class UnevenWindows(Windows):
    """Windows of any lengths, such as those of a calendar span. Window `i` starts at `first[i]`."""

    def __init__(self, first: Ints) -> None:
        last = np.arange(len(first))
        next_anchor = np.bincount(first, minlength=len(first)).cumsum()
        chain = [0]
        while (anchor := next_anchor.item(chain[-1])) < len(first):
            chain.append(anchor)
        self._first, self.count = first, last - first + 1
        self._anchors = anchors = np.array(chain)
        self._served = served = np.diff(anchors, append=len(first))
        width = max(served.max(), self.count[anchors].max())
        # The layout has shape (anchor, distance, ahead or behind).
        self._positions = (anchors[:, None] + np.outer(np.arange(width), [1, -1]).ravel()).reshape(-1, width, 2)
        row = 2 * width * np.arange(len(anchors))
        self._end_slot = (row - 2 * anchors).repeat(served) + 2 * last
        self._start_slot = (row + 2 * anchors + 1).repeat(served) - 2 * first

    def at_first(self, values: Values) -> Values:
        return values.take(self._first)

    def at_anchor(self, values: Floats) -> Floats:
        return values.take(self._anchors).repeat(self._served)

    def blank(self, quantities: int) -> Floats:
        return np.empty((quantities, *self._positions.shape))

    def around_anchors(self, values: Floats, out: Floats) -> None:
        values.take(self._positions, mode="clip", out=out)
        out -= values[self._anchors, None, None]

    def totals(self, terms: Floats) -> Sequence[Floats]:
        return [self._join(np.add, run_both_ways(one_sum)) for one_sum in terms]

    def extreme(self, pick: np.ufunc, values: Floats) -> Floats:
        return self._join(pick, pick.accumulate(values.take(self._positions, mode="clip"), axis=1))

    def _join(self, combine: np.ufunc, running: Floats) -> Floats:
        joined: Floats = combine(running.take(self._end_slot), running.take(self._start_slot))
        return joined


def run_both_ways(terms: Floats) -> Floats:
    """Turn terms of shape (anchor, distance, ahead or behind) into their running sums, in place."""
    pairs = terms.view(np.complex128)  # a running sum of complex numbers does both ways in the time of one
    pairs.cumsum(axis=1, out=pairs)
    return terms
