"""The ledger's forecasts set against what followed, each in the prices of its own day."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from trendcast.backtesting.record import FEWEST_PERIODS, separate_periods
from trendcast.dates.days import local_days, to_stamps
from trendcast.dates.spans import Span
from trendcast.forecasting.horizons import has_outcome, target_positions
from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History

LATEST_ROWS = 8
SAME_BASIS = 1e-3  # wider than rounding to cents
SMALLEST_SPLIT = 0.17  # as a log: six for five. Smaller ones are told only by how many origins they move.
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


def scored(ledger: pd.DataFrame, history: History) -> pd.DataFrame:
    """The ledger with `actual`, on each row's own price basis, and the real `target`, once they come."""
    rows = ledger.sort_values("origin", kind="stable")
    days, last = local_days(rows["origin"]), len(history) - 1
    origins = np.searchsorted(history.days, days).clip(max=last)
    targets, come = np.empty_like(origins), history.days[origins] == days
    ratios = np.where(come, rows["close"] / history.closes[origins], np.nan)
    for label, group in rows.groupby("horizon").indices.items():
        horizon = Span.parse(str(label), "horizon")
        targets[group] = target_positions(history, origins[group], horizon)
        come[group] &= has_outcome(history, origins[group], targets[group], horizon)
    targets = targets.clip(max=last)
    # Real prices are restated with every month's inflation, so there each origin has a basis of its own.
    bases = ratios if history.source.money_of else _bases(days, ratios)
    actual = pd.Series(history.closes[targets] * bases, rows.index)
    return rows.assign(actual=actual.where(come), target=rows["target"].mask(come, to_stamps(history.days[targets])))


def _bases(days: Ints, ratios: Floats) -> Floats:
    """What turns today's prices into those that each row saw, given its close over today's for its origin.

    A split moves every earlier origin by one ratio. Corrections move a few, and leave the ones before them alone.
    """
    by_origin = pd.Series(np.log(ratios)).groupby(days).first().dropna()
    logs, basis = by_origin.to_numpy(), 0.0
    bases = np.zeros(len(logs))
    for position in range(len(logs))[::-1]:
        own, nearby = logs[position], logs[max(position - 2 * MOST_CORRECTED, 0) : position + 1]
        if np.abs(nearby - basis).min() > SAME_BASIS:
            # The ratio that most of them share, in case this very one was corrected too.
            alike = nearby[np.abs(nearby - own) < SMALLEST_SPLIT][::-1]
            votes = (np.abs(alike[:, None] - alike) < SAME_BASIS).sum(axis=1)
            shared = alike[votes.argmax()]
            is_split = abs(shared - basis) > SMALLEST_SPLIT or votes.max() > MOST_CORRECTED
            basis = shared if is_split and abs(own - shared) < abs(own - basis) else basis
        bases[position] = basis
    return np.exp(pd.Series(bases, by_origin.index).reindex(days).to_numpy(np.float64))


def live_records(rows: pd.DataFrame, today: date) -> list[LiveRecord]:
    """From the shortest horizon to the longest. `12m` and `1y` are one."""
    spans = {label: Span.parse(label, "horizon").canonical for label in rows["horizon"].unique()}
    groups = [group for _, group in rows.groupby(rows["horizon"].map(spans))]
    records = []
    for group in sorted(groups, key=lambda group: (group["target"] - group["origin"]).min()):
        matured = group[group["actual"].notna()]
        waiting = group["target"][group["actual"].isna() & (group["target"] >= pd.Timestamp(today))]
        periods = separate_periods(matured["origin"].to_numpy(), matured["target"].to_numpy())
        held = int(matured["actual"].between(matured["q10"], matured["q90"]).sum())
        counts = len(group), len(matured), held, periods, periods >= FEWEST_PERIODS
        records.append(LiveRecord(group["horizon"].iloc[0], *counts, waiting.min().date() if len(waiting) else None))
    return records


def latest_matured(rows: pd.DataFrame) -> list[LiveForecast]:
    latest = rows[rows["actual"].notna()].nlargest(LATEST_ROWS, "target")
    return [
        LiveForecast(row["origin"].date(), row["horizon"], row["target"].date(), row["q10"], row["q90"], row["actual"])
        for row in latest.to_dict("records")
    ]
