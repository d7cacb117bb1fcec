"""What a model predicts: a distribution of the log return from each origin's close."""

from abc import ABC, abstractmethod

import numpy as np
import scipy

from trendcast.numerics.arrays import Floats

LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
QUANTILES = [f"q{100 * level:g}" for level in LEVELS]
MEDIAN = 3
BANDS = {50: (2, 4), 80: (1, 5), 95: (0, 6)}  # the positions in LEVELS of each band's edges
FALLS = {"p_fall10": 0.1, "p_fall20": 0.2}
CHANCES = ["p_loss", *FALLS]
TINY = 1e-12  # stands in for the spread of prices that never move

# Closes miss lows between them. Broadie, Glasserman and Kou (1997): move the barrier by this many
# of one step's standard deviations.
_BETWEEN_CLOSES = 0.5826


class Outlook(ABC):
    @abstractmethod
    def quantiles(self, levels: Floats = LEVELS) -> Floats:
        """Log returns, with shape (levels, origins)."""

    @abstractmethod
    def chance_of_loss(self) -> Floats:
        """Of ending below the origin's close."""

    def chance_of_fall(self, fall: float) -> Floats:
        """Of closing that fraction below the origin's close at any time on the way. NaN if unknown."""
        return self.chance_of_loss() * np.nan

    def doubt_share(self) -> Floats | float:
        """The share of the variance that is doubt about the drift. Along one path, that part never averages out."""
        return 0.0


def chances_of(outlook: Outlook) -> dict[str, Floats]:
    """Each of CHANCES."""
    return {"p_loss": outlook.chance_of_loss()} | {name: outlook.chance_of_fall(fall) for name, fall in FALLS.items()}


def chance_of_touching(barrier: float, mean: Floats, spread: Floats, steps: Floats) -> Floats:
    """That a random walk, with this mean and standard deviation at its end, falls to `barrier` < 0."""
    distance = barrier / spread - _BETWEEN_CLOSES / np.sqrt(steps)
    drift = mean / spread
    reflected = np.exp(np.minimum(2 * drift * distance, 700)) * scipy.special.ndtr(distance + drift)
    chance: Floats = np.minimum(scipy.special.ndtr(distance - drift) + reflected, 1)
    return chance
