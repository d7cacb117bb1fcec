"""What came after the days that stood about as far from their trend as the last close does.

Each day is measured against the line known on that day. Hindsight's line would make any distance look like a signal.
"""

from dataclasses import dataclass

import numpy as np

from trendcast.backtesting.record import FEWEST_PERIODS, separate_periods
from trendcast.dates.spans import DAYS_PER_YEAR, Span, parse_spans
from trendcast.forecasting.horizons import has_outcome, target_positions
from trendcast.numerics.arrays import Floats
from trendcast.numerics.scoring import share_interval
from trendcast.series.history import History
from trendcast.trend.lines import Lines

HORIZONS = parse_spans("1y,5y", "horizon")
YOUNGEST_YEARS = 3  # a younger line hugs its prices
SIMILAR_SHARE = 0.2  # of all days: the nearest in distance
FEWEST_TOLD = 3  # separate periods


@dataclass(frozen=True)
class Followed:
    horizon: str | int
    distance_low: float  # the similar days lay between these distances
    distance_high: float
    periods: int  # among the similar days, that do not overlap
    lower: float  # the share of them after which the close ended lower
    lower_on_all_days: float
    median_change: float
    median_change_on_all_days: float
    judged: bool  # there are enough periods
    differs: bool  # `lower` can be told from that of all days


def what_followed(history: History, lines: Lines) -> list[Followed]:
    fitted = lines.figures(slice(None)).fitted
    grown = history.clock >= YOUNGEST_YEARS * DAYS_PER_YEAR
    distances = np.round(history.closes / np.where(grown & (fitted > 0), fitted, np.nan) - 1, 12)
    if np.isnan(distances[-1]):
        return []
    return [followed for horizon in HORIZONS if (followed := _after(history, distances, horizon))]


def _after(history: History, distances: Floats, horizon: Span) -> Followed | None:
    origins = np.flatnonzero(~np.isnan(distances))
    targets = target_positions(history, origins, horizon)
    come = has_outcome(history, origins, targets, horizon)
    if not come.any():
        return None
    origins, targets = origins[come], targets[come]
    apart = np.abs(distances[origins] - distances[-1])
    similar = apart <= np.quantile(apart, SIMILAR_SHARE)
    if (periods := separate_periods(origins[similar], targets[similar])) < FEWEST_TOLD:
        return None
    changes = history.closes[targets] / history.closes[origins] - 1
    lower, usually = float(np.mean(changes[similar] < 0)), float(np.mean(changes < 0))
    least, most = np.round(share_interval(lower, periods), 12)
    return Followed(
        horizon=horizon.label,
        distance_low=float(distances[origins[similar]].min()),
        distance_high=float(distances[origins[similar]].max()),
        periods=periods,
        lower=lower,
        lower_on_all_days=usually,
        median_change=float(np.median(changes[similar])),
        median_change_on_all_days=float(np.median(changes)),
        judged=periods >= FEWEST_PERIODS,
        differs=periods >= FEWEST_PERIODS and not least <= usually <= most,
    )
