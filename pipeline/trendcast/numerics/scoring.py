"""Scores for forecasts, and intervals for scores whose forecasts overlap."""

import math

import numpy as np
import scipy

from trendcast.numerics.arrays import Flags, Floats


def pinball(levels: Floats, quantiles: Floats, outcome: Floats) -> Floats:
    """Each forecast's pinball loss, averaged over its quantiles (levels, forecasts)."""
    misses = outcome - quantiles
    total: Floats = np.einsum("l,lf->f", levels, misses)
    total -= np.minimum(misses, 0, out=misses).sum(axis=0)
    return total / len(levels)


def brier(chance: Floats | float, happened: Flags) -> float:
    return float(np.mean((chance - happened) ** 2))


def share_interval(share: float, periods: int) -> tuple[float, float]:
    """Wilson's 95% interval, counting only periods that do not overlap."""
    pull = 1.96**2 / periods
    middle, radius = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max((middle - radius) / (1 + pull), 0.0), min((middle + radius) / (1 + pull), 1.0)


def ratio_interval(loss: Floats, baseline: Floats, periods: int) -> tuple[float, float]:
    """A 95% interval for `sum(loss) / sum(baseline)`, from the scatter of overlapping batches."""
    ratio = loss.sum() / baseline.sum()
    excess = np.concatenate([[0], (loss - ratio * baseline).cumsum()])
    # A batch spans at least two periods, and more where there are many: volatility outlasts a horizon.
    batches = min(periods / 2, 2 * np.sqrt(periods))
    length = max(round(len(loss) / batches), 1)
    variance = np.mean((excess[length:] - excess[:-length]) ** 2) * batches**2 / (batches - 1)
    radius = scipy.special.stdtrit(1.5 * (batches - 1), 0.975) * np.sqrt(variance) / baseline.sum()
    return float(ratio - radius), float(ratio + radius)
