"""The `backtest` table: every model's record on the same origins."""

from dataclasses import astuple

import numpy as np
import pandas as pd

from trendcast.backtesting.record import TOO_FEW, Outcomes, Record, judge, separate_periods
from trendcast.backtesting.walk_forward import Trials
from trendcast.dates.spans import Span
from trendcast.forecasting.catalogue import Catalogue
from trendcast.forecasting.outlook import CHANCES, chances_of


def compare_models(
    models: Catalogue, horizons: list[Span], every: int = 1, *, rivals_chances: bool = True
) -> list[Record]:
    """By horizon, with the chosen model first in each."""
    contenders, records = models.contenders(), []
    for horizon in horizons:
        trials = Trials.of(models, horizon, every)
        origins = trials.reach.origins
        lowest_share = trials.lowest / models.history.closes[origins]
        periods = separate_periods(origins, trials.targets)
        outcomes = Outcomes(trials.log_return, lowest_share, trials.drift_loss, periods)
        for model in contenders:
            outlook = model.predict(trials.reach)
            quantiles = outlook.quantiles()
            chances = chances_of(outlook) if rivals_chances or model is models.chosen else {}
            seen = outcomes
            if not (made := ~np.isnan(quantiles.sum(axis=0))).all():  # a user's model may pass on some origins
                seen = outcomes.of(made, separate_periods(origins[made], trials.targets[made]))
                quantiles, chances = quantiles[:, made], {event: chance[made] for event, chance in chances.items()}
            records.append(judge((model.name, model.window, horizon.label), seen, quantiles, chances))
    return records


def score_table(records: list[Record]) -> pd.DataFrame:
    return pd.DataFrame([_flattened(record) for record in records])


def _flattened(record: Record) -> dict[str, object]:
    plain = "model", "window", "horizon", "origins", "periods", "pinball", "median_error"
    row: dict[str, object] = {name: getattr(record, name) for name in plain}
    for name, estimate in ({"skill": record.skill} | {f"held{b}": e for b, e in record.held.items()}).items():
        row |= dict(zip((name, f"{name}_low", f"{name}_high"), astuple(estimate), strict=True))
    for event in CHANCES:
        score, name = record.chances.get(event), event.replace("p_", "brier_")
        row |= {name: score.brier if score else np.nan, f"{name}_base": score.base_brier if score else np.nan}
    return row | {"note": "" if record.judged else TOO_FEW}
