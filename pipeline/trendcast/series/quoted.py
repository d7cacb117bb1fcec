"""The closes as they were quoted, before any adjustment."""

import numpy as np

from trendcast.numerics.arrays import Floats
from trendcast.series.history import History


def quoted_closes(history: History) -> Floats | None:
    """None where they are the closes themselves, and for a mix, which nobody quotes."""
    if not history.layers or history.source.weights:
        return None
    return np.asarray(history.closes / np.exp(sum(history.layers.values())))
