"""Sums over every rolling window, in linear time and without losing digits.

A difference of two running sums keeps almost no digits of a short window in a long series. So each
window here holds an *anchor*, and is summed outwards from it, ahead to its end and back to its
start. Neighbouring windows share an anchor, and so share those two running sums.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from trendcast.numerics.arrays import Floats, Ints

FOLDS = 3  # timed on a century of days: fewer leave long running sums, and more pad short windows
HEIGHT = 2**FOLDS


class UnevenWindows:
    """One window for each observation. Window `i` runs from `first[i]` to `i`, and starts never go back."""

    def __init__(self, first: Ints) -> None:
        self.first = first
        # The next anchor is the end of the first window that starts after this one.
        next_anchor = np.bincount(first, minlength=len(first)).cumsum().data
        anchors, observations = [anchor := 0], len(first)
        while anchor < observations:
            anchors.append(anchor := next_anchor[anchor])
        bounds = np.array(anchors)
        self._anchors, self._served = bounds[:-1], bounds[1:] - bounds[:-1]

    def at_anchor(self, values: Floats) -> Floats:
        return np.repeat(values[self._anchors], self._served)

    def sides(self) -> Iterator[Side]:
        anchors, served = self._anchors, self._served
        yield Side(anchors, served, np.add, np.arange(len(self.first)), served.max() - 1)
        if furthest := (anchors - self.first[anchors]).max():
            yield Side(anchors, served, np.subtract, self.first, furthest)


class Side:
    """A run of observations from each anchor: ahead if `move` adds, and back if it subtracts.

    A running sum goes one number at a time, while adding two rows goes many at a time. So each run is
    folded into short columns, in an array of shape (HEIGHT, anchors, columns).
    """

    def __init__(self, anchors: Ints, served: Ints, move: np.ufunc, ends: Ints, furthest: int) -> None:
        width = HEIGHT * (furthest // HEIGHT + 1)
        heads = move(anchors[:, None], np.arange(0, width, HEIGHT))
        self._positions = move(heads, np.arange(HEIGHT)[:, None, None])
        # Where each window's end would be if the runs lay end to end, and then where it is.
        self._ends = move(np.arange(len(anchors)) * width, -anchors).repeat(served)
        move(self._ends, ends, out=self._ends)
        column = self._ends >> FOLDS
        column *= self._positions.size - 1
        self._ends *= heads.size
        self._ends -= column

    def from_anchors(self, values: Floats) -> Floats:
        """Lay out each value less its anchor's."""
        terms: Floats = values.take(self._positions, mode="wrap")  # what wraps round is in no window
        terms -= terms[0, :, :1].repeat(terms.shape[2], axis=1)
        return terms

    def totals(self, terms: Floats) -> Floats:
        """For each window, the sum of its terms from the anchor to its end. It overwrites `terms`."""
        for so_far, row in pairwise(terms):
            row += so_far
        earlier_columns = np.zeros(terms.shape[1:])
        terms[-1, :, :-1].cumsum(axis=1, out=earlier_columns[:, 1:])
        terms += earlier_columns
        return np.asarray(terms.take(self._ends))
