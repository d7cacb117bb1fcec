"""The latest line of a window: its growth, whether that is more than chance, and the close against it."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import scipy

from trendcast.dates.days import to_date
from trendcast.dates.spans import DAYS_PER_YEAR
from trendcast.numerics.arrays import Floats
from trendcast.series.history import History
from trendcast.trend.lines import Lines

FEWEST_FOR_PERCENTILE = 24
FEWEST_FOR_AUTOCORRELATION = 1000  # returns; fewer make the estimate noisier than the effect


@dataclass(frozen=True)
class Standing:
    window: str | int
    start: date
    observations: int
    slope: float
    intercept: float
    sigma: float
    r2: float
    fitted: float
    growth: float  # a year, as a fraction; on the linear scale, of the window's mean price
    growth_low: float  # the 95% interval
    growth_high: float
    beyond_chance: bool
    distance: float  # close / fitted - 1
    distance_percentile: float  # among each earlier close's distance from the line known on its own day


def latest_standing(history: History, lines: Lines) -> Standing:
    slope, margin = lines.slope_per_year[-1], slope_margin(history, lines)
    growths = lines.growth(np.array([slope, slope - margin, slope + margin]), -1)
    figures = lines.figures(lines.full)
    fitted = figures.fitted
    distances = np.round(history.closes[lines.full] / np.where(fitted > 0, fitted, np.nan) - 1, 12)
    earlier, distance = distances[:-1][~np.isnan(distances[:-1])], distances[-1]
    percentile = np.nan
    if len(earlier) >= FEWEST_FOR_PERCENTILE and not np.isnan(distance):
        percentile = 50 * float(np.mean(earlier < distance) + np.mean(earlier <= distance))
    return Standing(
        window=lines.window.label,
        start=to_date(lines.start_days[-1]),
        observations=int(lines.moments.count[-1]),
        slope=float(slope),
        intercept=float(figures.intercept[-1]),
        sigma=float(figures.sigma[-1]),
        r2=float(figures.r2[-1]),
        fitted=float(fitted[-1]),
        growth=float(growths[0]),
        growth_low=float(growths[1]),
        growth_high=float(growths[2]),
        beyond_chance=bool(abs(slope) > margin),
        distance=float(distance),
        distance_percentile=percentile,
    )


def slope_margin(history: History, lines: Lines) -> float:
    """Half the 95% interval of the latest slope, if the price is a random walk.

    The slope is a weighted sum of the window's returns, so its variance is the weighted sum of
    theirs. The ordinary t-test takes the *levels* as independent, and so finds a trend in most walks.
    """
    y = history.log_closes if lines.scale == "log" else history.closes
    count = int(lines.moments.count[-1])
    years = history.days[-count:] / DAYS_PER_YEAR
    centred = years - years.mean()
    weights = -centred.cumsum()[:-1] / (centred @ centred)
    moves, elapsed = np.diff(y[-count:]), np.diff(years)
    surprises = moves - elapsed * moves.sum() / elapsed.sum()
    variance = np.sum((weights * surprises) ** 2) * len(moves) / (len(moves) - 1)
    longer = np.diff(history.log_closes[-max(len(years), FEWEST_FOR_AUTOCORRELATION) :])
    variance *= 1 + 2 * _autocorrelation(longer) * (1 - 1 / len(moves))
    freedom = max(np.sum(weights**2) ** 2 / np.sum(weights**4) - 1, 1)
    return float(scipy.special.stdtrit(freedom, 0.975) * np.sqrt(variance))


def _autocorrelation(returns: Floats) -> float:
    centred = returns - returns.mean()
    return float(np.clip(centred[1:] @ centred[:-1] / max(centred @ centred, 1e-300), 0, 0.5))
