"""Every past origin whose target has come, and what happened after it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from trendcast.dates.spans import Span
from trendcast.forecasting.catalogue import BASELINE, Catalogue
from trendcast.forecasting.horizons import Reach, can_forecast, has_outcome, target_positions
from trendcast.forecasting.outlook import LEVELS
from trendcast.forecasting.table import FIGURES, fill_figures, labelled
from trendcast.numerics.arrays import Floats, Ints
from trendcast.numerics.extremes import extremes
from trendcast.numerics.scoring import pinball
from trendcast.series.history import label_column


@dataclass(frozen=True)
class Trials:
    """The origins of one horizon. They depend on the dates alone, so every model gets the same."""

    reach: Reach
    targets: Ints
    lowest: Floats  # the lowest close from the origin to the target
    log_return: Floats
    drift_loss: Floats  # the pinball loss of the baseline

    @classmethod
    def of(cls, models: Catalogue, horizon: Span, every: int = 1) -> Trials:
        history = models.history
        everywhere = np.arange(len(history))
        targets = target_positions(history, everywhere, horizon)
        usable = can_forecast(history, everywhere, horizon) & has_outcome(history, everywhere, targets, horizon)
        origins = np.flatnonzero(usable)[::every]
        reach, targets = Reach.of_horizon(history, origins, horizon), targets[origins]
        log_return = history.log_closes[targets] - history.log_closes[origins]
        drift_loss = pinball(LEVELS, models.named(BASELINE).predict(reach).quantiles(), log_return)
        return cls(reach, targets, extremes(np.minimum, history.closes, origins, targets), log_return, drift_loss)


def backtest_rows(models: Catalogue, horizons: list[Span], every: int = 1) -> pd.DataFrame:
    """The `backtest --rows` table, by horizon and then by origin."""
    history = models.history
    trials = [Trials.of(models, horizon, every) for horizon in horizons]
    rows = [len(trial.targets) for trial in trials]
    names = [*FIGURES, "actual", "lowest", "drift_loss"]
    figures = np.empty((len(names), sum(rows)))
    for trial, part in zip(trials, np.split(figures, np.cumsum(rows)[:-1], axis=1), strict=True):
        fill_figures(part[: len(FIGURES)], history, models.chosen, trial.reach)
        part[len(FIGURES) :] = history.closes[trial.targets], trial.lowest, trial.drift_loss
    origins = np.concatenate([trial.reach.origins for trial in trials])
    targets = np.concatenate([trial.targets for trial in trials])
    columns = labelled(history.days[origins], horizons, rows, history.days[targets])
    columns |= dict(zip(names, figures, strict=True))
    columns["model"] = label_column([models.chosen.name], [len(origins)])
    return pd.DataFrame(columns, copy=False)
