"""How far apart a series' observations usually are, as seen from each of them."""

import numpy as np

from trendcast.numerics.arrays import Flags, Floats, Ints

LONGEST_WEEKEND, LONGEST_HOLIDAY = 4, 11  # days from one close to the next
VOTERS = 5  # the latest gaps, which decide whether the data is daily
DAILY_GAPS, COARSE_GAPS = 252, 12  # a year of trading days, or of months
HOLE_DAYS, HOLE_STEPS = 14, 2.5  # a hole is longer than any holiday, and than so many of the usual gaps


def usual_spacing(days: Ints) -> Floats:
    """The mean of the recent gaps in days, unmoved by a hole in the data and quick to follow a new frequency."""
    gaps = np.diff(days, prepend=days[0])
    votes = np.convolve(gaps > LONGEST_WEEKEND, np.ones(VOTERS, np.int64))[: len(days)]
    coarse = np.flatnonzero(2 * votes > np.arange(len(days)).clip(max=VOTERS))

    ordinary = (gaps > 0) & (gaps <= LONGEST_HOLIDAY)
    ordinary[coarse] = False
    seen, total = ordinary.cumsum(), np.append(0, gaps[ordinary].cumsum())
    earlier = (seen - DAILY_GAPS).clip(0)
    spacing = np.maximum((total[seen] - total[earlier]) / np.maximum(seen - earlier, 1), 1.0)

    recent = gaps[(coarse[:, None] - np.arange(COARSE_GAPS)).clip(1)]
    middle = np.sort(recent[:, :VOTERS])[:, VOTERS // 2, None]
    alike = (recent > middle / 1.5) & (recent < middle * 1.5)
    spacing[coarse] = (recent * alike).sum(axis=1) / alike.sum(axis=1)
    return np.asarray(spacing)


def after_holes(days: Ints, spacing: Floats) -> Flags:
    """The observations that follow a hole, judged by the dates before it."""
    gaps = np.diff(days, prepend=days[0])
    long = np.flatnonzero(gaps > HOLE_DAYS)
    flags = np.zeros(len(days), bool)
    flags[long] = gaps[long] > HOLE_STEPS * spacing_before(spacing, long)
    return flags


def spacing_before(spacing: Floats, positions: Ints) -> Floats:
    """The first few observations have no habit behind them, and no forecast is made from them, so they look ahead."""
    return spacing[np.maximum(positions - 1, min(2 * VOTERS, len(spacing) - 1))]
