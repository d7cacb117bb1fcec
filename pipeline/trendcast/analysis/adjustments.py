"""What the adjustments did: the close before them, and each one's part in the growth."""

from dataclasses import dataclass

import numpy as np

from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.series.history import History
from trendcast.series.quoted import quoted_closes


@dataclass(frozen=True)
class Adjustments:
    """Growth is compound, a year, from the first close to the last. One plus each part multiplies to the whole."""

    quoted_close: float | None
    quoted_in: str | None
    growth: float
    growth_parts: dict[str, float]  # of the price, and of each adjustment


def adjustments_of(history: History) -> Adjustments | None:
    if not history.layers:
        return None
    years, quoted = (history.days[-1] - history.days[0]) / DAYS_PER_YEAR, quoted_closes(history)
    whole = history.log_closes[-1] - history.log_closes[0]
    added = {name: layer[-1] - layer[0] for name, layer in history.layers.items()}
    parts = {"price": whole - sum(added.values())} | added
    return Adjustments(
        quoted_close=None if quoted is None else float(quoted[-1]),
        quoted_in=None if quoted is None else history.source.quoted_in or None,
        growth=float(np.expm1(whole / years)),
        growth_parts={name: float(np.expm1(part / years)) for name, part in parts.items()},
    )
