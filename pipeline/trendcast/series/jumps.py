"""Moves of about two times or more that are out of all keeping with the moves around them.

The thresholds were chosen so that the real crashes in 64 long series of indices, funds, currencies, yields and
coins pass, also where a series is cut off on the day of its crash.
"""

from typing import NamedTuple

import numpy as np

from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History

SMALLEST = np.log(1.8)
HUNDRED = np.log(100)
STANDS_OUT = 12  # times the usual move nearby
NEARBY = 10  # moves on each side
FEWEST_NEARBY = 3  # on a side, for it to count
LONGEST_SPIKE, LONGEST_SPIKE_DAYS = 5, 31  # in closes, and in time: monthly prices can have a spike of one
LEFT_OVER = 0.15  # of a move, once it has reversed
LOW_RATE = 2  # in per cent


class Jump(NamedTuple):
    row: int  # of the close that it leads to
    move: float  # in logs
    usual: float  # the median size of the moves on its rougher side; 0 where prices stand still
    tremor: float  # the largest move nearby that does not undo it


def jumps(history: History) -> list[Jump]:
    moves = np.diff(history.log_closes)
    if len(moves) < 2 * FEWEST_NEARBY or max(moves.max(), -moves.min()) < SMALLEST:
        return []
    at = np.flatnonzero(np.abs(moves) >= SMALLEST)
    # Neither a price that stands still nor a change of unit says anything of how prices move.
    within_unit = moves - HUNDRED * np.round(moves / HUNDRED)
    moved = np.flatnonzero(np.abs(within_unit) > 1e-6)
    padded = np.pad(within_unit[moved], NEARBY, constant_values=np.nan)
    starts = np.searchsorted(moved, at), np.searchsorted(moved, at, side="right") + NEARBY
    sides = [padded[start[:, None] + np.arange(NEARBY)] for start in starts]
    usual = np.maximum(*map(_median_size, sides))
    nearby = np.nan_to_num(np.hstack(sides))
    undoes = np.abs(nearby + moves[at, None]) < LEFT_OVER * np.abs(moves[at, None])
    tremor = np.abs(np.where(undoes, 0, nearby)).max(axis=1)
    return [
        Jump(int(at[i]) + 1, moves[at[i]], usual[i], tremor[i])
        for i in np.flatnonzero(np.abs(moves[at]) > STANDS_OUT * usual)
        if not _is_a_low_rates_move(history, at[i] + 1)
    ]


def spikes(history: History, found: list[Jump]) -> list[Ints]:
    """The rows of each stretch that begins with one of these jumps, and ends within days where it began."""
    logs, days = history.log_closes, history.days
    stretches: list[Ints] = []
    for row, move, _, _ in found:
        if stretches and row <= stretches[-1][-1] + 1:
            continue
        back = np.flatnonzero(np.abs(logs[row : row + LONGEST_SPIKE + 1] - logs[row - 1]) < LEFT_OVER * abs(move))
        if len(back) and days[row + back[0]] - days[row] <= LONGEST_SPIKE_DAYS + 3:  # a month may end on a weekend
            stretches.append(row + np.arange(back[0]))
    return stretches


def _median_size(moves: Floats) -> Floats:
    """Of each row, which NaN pads."""
    counts = np.isfinite(moves).sum(axis=1)
    middle = np.sort(np.abs(moves))[np.arange(len(moves)), (counts - 1) // 2]
    return np.where(counts >= FEWEST_NEARBY, middle, 0)


def _is_a_low_rates_move(history: History, row: int) -> bool:
    """An interest rate moves in points, so near zero an ordinary move multiplies it."""
    closes = history.closes[: row + 1]
    if history.source.instrument not in ("", "INDEX") or closes[-2:].max() > LOW_RATE:
        return False
    earlier = np.abs(np.diff(closes[:-1]))
    large_change = np.quantile(earlier[earlier > 0], 0.9) if earlier.any() else 0
    return bool(abs(closes[-1] - closes[-2]) <= 5 * large_change)
