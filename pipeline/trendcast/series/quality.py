"""Bad prices, and oddities that are kept."""

import numpy as np

from trendcast.dates.spacing import HOLE_STEPS, VOTERS
from trendcast.series.history import History
from trendcast.series.remarks import Remark

SPIKE_SIZE = 0.05
SPIKE_MULTIPLE = 8  # times the usual move nearby
SPIKE_LEFT_OVER = 0.25  # of the move, once it has reversed
TWO_UNITS = {
    "GBp": True,
    "GBX": True,
    "ZAc": True,
    "ILA": True,
    "GBP": False,
    "ZAR": False,
    "ILS": False,
}  # in hundredths?
NEARBY = 20  # observations on each side


def checked(history: History) -> History:
    """The step that every source passes through."""
    return history


def oddities(history: History) -> list[Remark]:
    """Holes in the data, and spikes too small to be certainly wrong."""
    days, spacing = history.days.tolist(), history.spacing_days
    remarks = [
        Remark("There are no prices between these dates", (days[i - 1], days[i]), affects_figures=True)
        for i in np.flatnonzero(history.gaps).tolist()
        # What follows tells a hole from a change to rarer prices.
        if days[i] - days[i - 1] > HOLE_STEPS * spacing[min(i + VOTERS, len(days) - 1)]
    ]
    moves = np.diff(history.log_closes)
    size = np.minimum(np.abs(moves[:-1]), np.abs(moves[1:]))
    reverses = (size > SPIKE_SIZE) & (np.abs(moves[:-1] + moves[1:]) < SPIKE_LEFT_OVER * size)
    text = "A spike that reverses at once may be a bad tick, and is kept"
    return remarks + [
        Remark(text, (days[i + 1], days[i + 1]), f"{history.closes[i + 1]:.6g}", affects_figures=True)
        for i in np.flatnonzero(reverses)
        if size[i] > SPIKE_MULTIPLE * np.median(np.abs(moves[max(i - NEARBY, 0) : i + NEARBY]))
    ]
