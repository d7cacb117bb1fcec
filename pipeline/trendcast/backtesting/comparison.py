"""The `backtest` table: every model's record on the same origins."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import get_args

import numpy as np
import pandas as pd

from trendcast.backtesting.record import TOO_FEW, Outcomes, Record, judge, separate_periods
from trendcast.backtesting.walk_forward import Trials
from trendcast.dates.days import local_days
from trendcast.dates.spans import Span
from trendcast.errors import TrendcastError
from trendcast.forecasting.models import Models
from trendcast.forecasting.outlook import CHANCES, QUANTILES, Model, chances_of
from trendcast.settings import ModelName


def compare_models(models: Models, horizons: list[Span], *, rivals_chances: bool = True) -> list[Record]:
    """By horizon, with the chosen model first in each."""
    contenders = list(_contenders(models))
    records = []
    for horizon in horizons:
        trials = Trials.of(models, horizon)
        origins = trials.reach.origins
        lowest_share = trials.lowest / models.history.closes[origins]
        periods = separate_periods(origins, trials.targets)
        outcomes = Outcomes(trials.log_return, lowest_share, trials.drift_loss, periods)
        for model, window in contenders:
            outlook = model.predict(trials.reach)
            chances = chances_of(outlook) if rivals_chances or model is models.chosen else {}
            records.append(judge((model.name, window, horizon.label), outcomes, outlook.quantiles(), chances))
    return records


def score_rows(rows: pd.DataFrame) -> list[Record]:
    """The records of any selection of backtest rows."""
    needed = ["origin", "horizon", "target", "close", *QUANTILES, *CHANCES, "actual", "lowest", "drift_loss"]
    if missing := [name for name in needed if name not in rows]:
        raise TrendcastError(f"These are not backtest rows: they lack {', '.join(missing)}.")
    records = []
    named = rows if "model" in rows else rows.assign(model="")
    for _, unsorted in named.groupby(["model", "horizon"], sort=False, observed=True):
        group = unsorted.sort_values("origin")
        relative = group[[*QUANTILES, "actual", "lowest"]].to_numpy().T / group["close"].to_numpy()
        periods = separate_periods(local_days(group["origin"]), local_days(group["target"]))
        outcomes = Outcomes(np.log(relative[-2]), relative[-1], group["drift_loss"].to_numpy(), periods)
        name = group["model"].iloc[0], "", group["horizon"].iloc[0]
        chances = {event: group[event].to_numpy() for event in CHANCES}
        records.append(judge(name, outcomes, np.log(relative[:-2]), chances))
    return records


def score_table(records: list[Record]) -> pd.DataFrame:
    return pd.DataFrame([_flattened(record) for record in records])


def _contenders(models: Models) -> Iterator[tuple[Model, str]]:
    chosen, windows = models.settings.model, models.windows.spans
    yield models.chosen, str(windows[-1].label) if chosen == "trend-line" else ""
    for name in get_args(ModelName):
        if name == "trend-line":
            others = windows[:-1] if chosen == name else windows
            yield from ((models.named(name, window), str(window.label)) for window in others)
        elif name != chosen:
            yield models.named(name), ""


def _flattened(record: Record) -> dict[str, object]:
    plain = "model", "window", "horizon", "origins", "periods", "pinball", "median_error"
    row: dict[str, object] = {name: getattr(record, name) for name in plain}
    for name, estimate in ({"skill": record.skill} | {f"held{b}": e for b, e in record.held.items()}).items():
        row |= dict(zip((name, f"{name}_low", f"{name}_high"), astuple(estimate), strict=True))
    for event in CHANCES:
        score, name = record.chances.get(event), event.replace("p_", "brier_")
        row |= {name: score.brier if score else np.nan, f"{name}_base": score.base_brier if score else np.nan}
    return row | {"note": "" if record.judged else TOO_FEW}
