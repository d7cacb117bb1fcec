"""The halved mean squared error of a linear model, for many problems at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from trendcast.numerics.arrays import Flags, Floats, dot


@dataclass(frozen=True)
class Loss:
    """`mean((X @ theta - y) ** 2) / 2`. If the model has a constant, that is its first term.

    `theta` has shape (terms, w). A last axis of length 1 is shared by all `w` problems.
    """

    gram: Floats  # X'X / n: (terms, terms, w)
    cross: Floats  # X'y / n: (terms, w)
    mean_yy: Floats | Flags  # y'y / n: (w,)

    def gradient(self, theta: Floats) -> Floats:
        """`gram @ theta - cross`."""
        gradient = dot(self.gram, theta[:, None])
        gradient -= self.cross
        return gradient

    def value(self, theta: Floats) -> Floats:
        value: Floats = ((theta * (self.gradient(theta) - self.cross)).sum(axis=0) + self.mean_yy) / 2
        return np.maximum(value, 0)

    def change(self, theta: Floats, move: Floats) -> Floats:
        """`value(theta + move) - value(theta)`, with the digits that the subtraction would lose."""
        change: Floats = (move * self.gradient(theta + move / 2)).sum(axis=0)
        return change

    def with_constant(self) -> Loss:
        """For centred data, where a column of ones is uncorrelated with every other."""
        gram = np.pad(self.gram, [(1, 0), (1, 0), (0, 0)])
        gram[0, 0] = 1
        return Loss(gram, np.pad(self.cross, [(1, 0), (0, 0)]), self.mean_yy)

    def curvatures(self) -> tuple[Floats, Floats]:
        """The least and the greatest eigenvalue of `gram`."""
        # For a line, a formula is far quicker than one LAPACK call for each window.
        if len(self.gram) == 1:
            return self.gram[0, 0], self.gram[0, 0]
        if len(self.gram) == 2:
            (a, b), (_, d) = self.gram
            middle, radius = (a + d) / 2, np.sqrt((a - d) ** 2 / 4 + b**2)
            return middle - radius, middle + radius
        eigenvalues = np.linalg.eigvalsh(self.gram.transpose(2, 0, 1)).astype(np.float64)
        return eigenvalues[:, 0], eigenvalues[:, -1]
