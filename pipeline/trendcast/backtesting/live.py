"""The ledger's forecasts set against what followed, each in the prices of its own day."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from trendcast.backtesting.ledger import Entry
from trendcast.backtesting.record import FEWEST_PERIODS, separate_periods
from trendcast.dates.days import to_day
from trendcast.forecasting.horizons import has_outcome, target_positions
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.series.history import History

LATEST_ROWS = 8
SAME_BASIS = 1e-3  # wider than rounding to cents
# Up to the last of these, any other ratio is told from a correction only by how many origins it moves.
PART_SPLITS = np.log([6 / 5, 5 / 4, 4 / 3, 7 / 5, 3 / 2, 8 / 5, 5 / 3, 7 / 4])
MOST_CORRECTED = 4  # origins in a row


@dataclass(frozen=True)
class LiveForecast:
    origin: date
    horizon: str
    target: date
    low: float  # the 80% range
    high: float
    actual: float


@dataclass(frozen=True)
class LiveRecord:
    """The ledger's forecasts for one horizon."""

    horizon: str
    made: int
    matured: int
    held: int  # inside the 80% range
    periods: int
    judged: bool
    next_target: date | None


def scored(ledger: list[Entry], history: History) -> list[Entry]:
    """In order of origin, with `actual` on each row's own price basis, and the real `target`, once they come."""
    entries, last = sorted(ledger, key=lambda entry: entry.origin), len(history) - 1
    days = np.array([to_day(entry.origin) for entry in entries], np.int64)
    origins = np.searchsorted(history.days, days).clip(max=last)
    ratios = np.array([entry.close for entry in entries]) / history.closes[origins]
    known = history.days[origins] == days
    # Real prices are restated with every month's inflation, so there each origin has a basis of its own.
    ratios[known] = ratios[known] if history.source.money_of else _bases(days[known], ratios[known])
    for group in _by_horizon(entries):
        rows, horizon = np.array(group)[known[group]], entries[group[0]].horizon
        targets = target_positions(history, origins[rows], horizon)
        come = has_outcome(history, origins[rows], targets, horizon)
        for row, target in zip(rows[come].tolist(), targets[come].tolist(), strict=True):
            actual = float(history.closes[target] * ratios[row])
            entries[row] = entries[row]._replace(target=history.date_at(target), actual=actual)
    return entries


def _by_horizon(entries: list[Entry]) -> list[list[int]]:
    """Their positions, from the shortest horizon to the longest. `12m` and `1y` are one."""
    groups: dict[str, list[int]] = {}
    for position, entry in enumerate(entries):
        groups.setdefault(entry.horizon.canonical, []).append(position)
    return sorted(groups.values(), key=lambda group: entries[group[0]].target - entries[group[0]].origin)


def _bases(days: Ints, ratios: Floats) -> Floats:
    """What turns today's prices into those that each row saw, given its close over today's for its origin.

    A split moves every earlier origin by one ratio. Corrections move a few, and leave the ones before them alone.
    """
    _, firsts, origin_of = np.unique(days, return_index=True, return_inverse=True)
    logs, basis = np.log(ratios[firsts]), 0.0
    bases = np.zeros(len(logs))
    for position in range(len(logs))[::-1]:
        own, nearby = logs[position], logs[max(position - 2 * MOST_CORRECTED, 0) : position + 1]
        if abs(own - basis) > SAME_BASIS and np.abs(nearby - basis).min() > SAME_BASIS:
            # The ratio that most of them share, in case this very one was corrected too.
            alike = nearby[~_is_a_splits_size(nearby - own)][::-1]
            votes = (np.abs(alike[:, None] - alike) < SAME_BASIS).sum(axis=1)
            shared = alike[votes.argmax()]
            is_split = _is_a_splits_size(shared - basis) or votes.max() > MOST_CORRECTED
            basis = shared if is_split and abs(own - shared) < abs(own - basis) else basis
        bases[position] = basis
    return np.exp(bases[origin_of])


def _is_a_splits_size(steps: Floats) -> Flags:
    sizes = np.abs(steps)[..., None]
    return np.asarray(((sizes > PART_SPLITS[-1]) | (np.abs(sizes - PART_SPLITS) < SAME_BASIS)).any(axis=-1))


def live_records(entries: list[Entry], today: date) -> list[LiveRecord]:
    records = []
    for group in ([entries[position] for position in positions] for positions in _by_horizon(entries)):
        matured = [entry for entry in group if not math.isnan(entry.actual)]
        waiting = [entry.target for entry in group if math.isnan(entry.actual) and entry.target >= today]
        spans = np.array([(to_day(entry.origin), to_day(entry.target)) for entry in matured], np.int64).reshape(-1, 2)
        periods, held = separate_periods(*spans.T), sum(entry.low <= entry.actual <= entry.high for entry in matured)
        counts = len(group), len(matured), held, periods, periods >= FEWEST_PERIODS
        records.append(LiveRecord(str(group[0].horizon.label), *counts, min(waiting, default=None)))
    return records


def latest_matured(entries: list[Entry]) -> list[LiveForecast]:
    matured = (entry for entry in entries if not math.isnan(entry.actual))
    return [
        LiveForecast(entry.origin, str(entry.horizon.label), entry.target, entry.low, entry.high, entry.actual)
        for entry in sorted(matured, key=lambda entry: entry.target, reverse=True)[:LATEST_ROWS]
    ]
