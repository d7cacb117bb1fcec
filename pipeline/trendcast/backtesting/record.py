"""A track record: how past forecasts scored, and how far the scores can be trusted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from trendcast.forecasting.outlook import BANDS, FALLS, LEVELS, MEDIAN
from trendcast.numerics.arrays import Flags, Floats, Ints
from trendcast.numerics.scoring import brier, pinball, ratio_interval, share_interval

FEWEST_PERIODS = 10  # with fewer, an 80% band's interval is over 45 points wide
TOO_FEW = "too few to judge"


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. NaN where there is none."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True)
class ChanceScore:
    said: float  # the mean of the chances given
    happened: float
    brier: float
    base_brier: float  # of always giving the rate that `happened`, which takes hindsight


@dataclass(frozen=True)
class Outcomes:
    """What followed one horizon's origins."""

    log_return: Floats
    lowest_share: Floats  # the lowest close on the way, over the origin's
    baseline_loss: Floats  # the pinball loss that skill is measured against
    periods: int

    def of(self, rows: Flags, periods: int) -> Outcomes:
        return Outcomes(self.log_return[rows], self.lowest_share[rows], self.baseline_loss[rows], periods)

    def events(self) -> dict[str, Flags]:
        falls = {name: self.lowest_share <= 1 - fall for name, fall in FALLS.items()}
        return {"p_loss": self.log_return < 0} | falls


@dataclass(frozen=True)
class Record:
    model: str
    window: str  # of `trend-line`
    horizon: str | int
    origins: int
    periods: int  # that do not overlap
    judged: bool
    pinball: float
    skill: Estimate  # the share of the baseline's pinball loss that is saved
    median_error: float  # the mean absolute error of the median, as a log return
    held: dict[int, Estimate]  # by band, in per cent
    chances: dict[str, ChanceScore]


def judge(
    name: tuple[str, str, str | int], outcomes: Outcomes, quantiles: Floats, chances: dict[str, Floats]
) -> Record:
    """Score the forecasts of one (model, window, horizon). `quantiles` are log returns."""
    actual, periods = outcomes.log_return, outcomes.periods
    if not periods:
        return Record(*name, 0, 0, False, np.nan, Estimate(), np.nan, dict.fromkeys(BANDS, Estimate()), {})
    judged = periods >= FEWEST_PERIODS
    loss = pinball(LEVELS, quantiles, actual)
    shared = ~np.isnan(outcomes.baseline_loss)  # skill compares the origins that both have
    ours, theirs = (loss, outcomes.baseline_loss) if shared.all() else (loss[shared], outcomes.baseline_loss[shared])
    shared_periods, their_total = periods * len(ours) // len(loss), theirs.sum()
    ratio = float(ours.sum() / their_total) if their_total > 0 else np.nan
    comparable = shared_periods >= FEWEST_PERIODS and their_total > 0
    low, high = ratio_interval(ours, theirs, shared_periods) if comparable else (np.nan, np.nan)
    held, events = {}, outcomes.events() if chances else {}
    for band, (bottom, top) in BANDS.items():
        share = int(np.count_nonzero((quantiles[bottom] <= actual) & (actual <= quantiles[top]))) / len(actual)
        held[band] = Estimate(share, *share_interval(share, periods)) if judged else Estimate(share)
    return Record(
        *name,
        origins=len(actual),
        periods=periods,
        judged=judged,
        pinball=float(loss.mean()),
        skill=Estimate(1 - ratio, 1 - high, 1 - low),
        median_error=float(np.abs(actual - quantiles[MEDIAN]).mean()),
        held=held,
        chances={event: _score_chance(chance, events[event]) for event, chance in chances.items()},
    )


def separate_periods(origins: Ints, targets: Ints) -> int:
    """How many of these forecasts, in order of origin, can be laid end to end."""
    following = np.searchsorted(origins, targets)
    periods = position = 0
    while position < len(origins):
        periods, position = periods + 1, max(following.item(position), position + 1)
    return periods


def _score_chance(chance: Floats, happened: Flags) -> ChanceScore:
    rate = float(happened.mean())
    return ChanceScore(float(chance.mean()), rate, brier(chance, happened), brier(rate, happened))
