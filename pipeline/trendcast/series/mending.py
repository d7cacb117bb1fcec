"""Prices that are certainly wrong: in another unit, a spike, or on the wrong side of a split that is on record."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History
from trendcast.series.jumps import HUNDRED, LONGEST_SPIKE, Jump, jumps, spikes
from trendcast.series.remarks import Remark

# The currencies that are quoted both whole and in hundredths, and whether the code stands for hundredths.
TWO_UNITS = {"GBp": True, "GBX": True, "ZAc": True, "ILA": True, "GBP": False, "ZAR": False, "ILS": False}
FIVEFOLD = np.log(4.7)  # five times, less the day's own move
BESIDE_A_STEP = 0.2  # the most that the price itself is taken to move, in logs, as its unit changes
RECENT = 250  # closes, whose commonest unit is the series' own where nothing else tells
SMALLEST_SPLIT = np.log(1.4)
SPLIT_SLIP = 5  # closes between a split's recorded day and its step

OTHER_UNIT = "Prices that are out by a factor of 100, as between pence and pounds, are put in the unit of the rest"
SPIKE = "A spike of five times or more that reverses within days is left out"
UNADJUSTED = "Prices that the provider left unadjusted for a split are adjusted"


def mended(history: History, like: History | None = None) -> History:
    """Itself, if nothing is certainly wrong. `like` is an earlier copy, whose unit is kept."""
    history = _on_one_unit(history, like)
    logs = history.log_closes
    wrong = [
        row
        for rows in spikes(history, jumps(history))
        if np.abs(logs[rows] - logs[rows[0] - 1]).min() >= FIVEFOLD and not history.gaps[rows[0]]
        for row in rows
    ]
    if not wrong:
        return history
    days = history.days.tolist()
    remarks = (Remark(SPIKE, (days[row], days[row]), f"{history.closes[row]:.6g}") for row in wrong)
    return history.keep(~np.isin(np.arange(len(days)), wrong)).noting(*remarks)


def was_mended(history: History) -> bool:
    return any(remark.text in (OTHER_UNIT, SPIKE, UNADJUSTED) for remark in history.source.remarks)


def split_adjusted(history: History, splits: Mapping[int, float]) -> History:
    """Adjusted for each recorded split that still shows as a step."""
    for day, ratio in splits.items():
        split, row = np.log(ratio), int(np.searchsorted(history.days, day))
        first = max(row - SPLIT_SLIP, 1)
        moves = np.diff(history.log_closes[first - 1 : row + SPLIT_SLIP])
        steps = first + np.flatnonzero(np.abs(moves + split) < 0.15 * abs(split))
        if abs(split) > SMALLEST_SPLIT and len(steps) == 1 and abs(moves.sum() + split) < 0.5 * abs(split):
            history = _rescaled(history, np.where(np.arange(len(history)) < steps[0], 1 / ratio, 1), UNADJUSTED)
    return history


def _on_one_unit(history: History, like: History | None) -> History:
    units = np.zeros(len(history), np.int64)  # in powers of 100, against the first close
    for jump in jumps(history):
        if _changes_unit(history, jump):
            units[jump.row] = round(jump.move / HUNDRED)
    units = units.cumsum()
    source = history.source
    if source.currency not in TWO_UNITS:
        like = None
        if source.instrument and units[-1]:  # with no second unit to explain it, only a step back makes it certain
            return history
    if like is None and not units.any():
        return history
    return _rescaled(history, np.float_power(100, _right_unit(history, units, like) - units), OTHER_UNIT)


def _changes_unit(history: History, jump: Jump) -> bool:
    beside = abs(jump.move - HUNDRED * round(jump.move / HUNDRED))
    return bool(beside < BESIDE_A_STEP and history.days[jump.row] - history.days[jump.row - 1] < 360)


def _right_unit(history: History, units: Ints, like: History | None) -> int:
    if like is not None:
        _, ours, theirs = np.intersect1d(history.days, like.days, assume_unique=True, return_indices=True)
        offsets = units[ours] - (history.log_closes[ours] - like.log_closes[theirs]) / HUNDRED
        if len(offsets) and abs((offset := float(np.median(offsets))) - round(offset)) < 0.01:
            return round(offset)
    kinds, counts = np.unique(units, return_counts=True)
    in_hundredths = TWO_UNITS.get(history.source.currency)
    lasting = kinds[(counts > LONGEST_SPIKE) | (kinds == units[-1])]  # a stray tick is in no unit at all
    if in_hundredths is not None and np.ptp(lasting) <= 1:
        return int(lasting.max() if in_hundredths else lasting.min())
    kinds, counts = np.unique(units[-RECENT:], return_counts=True)
    return int(kinds[counts.argmax()])


def _rescaled(history: History, factors: Floats, text: str) -> History:
    """With a remark for each stretch whose factor is not 1."""
    if (factors == 1).all():
        return history
    starts = np.flatnonzero(np.diff(factors, prepend=0))
    days, ends = history.days.tolist(), np.append(starts[1:], len(factors)) - 1
    remarks = (
        Remark(text, (days[start], days[end]), f"times {factors[start]:.6g}")
        for start, end in zip(starts, ends, strict=True)
        if factors[start] != 1
    )
    return replace(history, closes=history.closes * factors).noting(*remarks)
