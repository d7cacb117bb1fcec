"""Scores for any table of forecasts and outcomes, whoever made it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from trendcast.backtesting.comparison import score_table
from trendcast.backtesting.record import Outcomes, Record, judge, separate_periods
from trendcast.dates.days import local_days, to_date
from trendcast.dates.spans import Span
from trendcast.errors import TrendcastError, listing
from trendcast.forecasting.catalogue import BASELINE
from trendcast.forecasting.outlook import CHANCES, LEVELS, QUANTILES
from trendcast.numerics.scoring import pinball

PRICES = ["close", *QUANTILES, "actual"]
_FORECAST = ["series", "span", "origin"]  # what two models' rows must share to be compared
_ROW = ["series", "model", "horizon", "origin"]


def score_rows(given: pd.DataFrame, baseline: str) -> pd.DataFrame:
    rows = _checked(given)
    returns = np.log(rows[PRICES[1:]].to_numpy().T / rows["close"].to_numpy())
    rows["loss"] = pinball(LEVELS, returns[:-1], returns[-1])
    if baseline == BASELINE and "drift_loss" in rows and rows["drift_loss"].notna().all():
        rows["baseline_loss"] = rows["drift_loss"]
    else:
        theirs = rows.loc[rows["model"] == baseline, [*_FORECAST, "loss"]].drop_duplicates(_FORECAST)
        if theirs.empty and baseline != BASELINE:
            raise TrendcastError(f"The rows have no model {baseline!r} to be the `baseline`. Add its backtest to them.")
        rows = rows.merge(theirs.rename(columns={"loss": "baseline_loss"}), "left", _FORECAST)
    groups = [group for _, group in rows.groupby(["series", "model", "horizon"], sort=False, observed=True)]
    table = score_table([_record(group.sort_values("origin")) for group in groups])
    if "series" in given:
        table.insert(0, "series", [group["series"].iloc[0] for group in groups])
    return table


def _checked(given: pd.DataFrame) -> pd.DataFrame:
    if missing := [name for name in ("origin", "horizon", *PRICES) if name not in given]:
        raise TrendcastError(f"These are not backtest rows: they lack {listing(missing)}.")
    try:
        rows = given.reset_index(drop=True).astype(dict.fromkeys(PRICES, float)).dropna(subset=PRICES)
    except (TypeError, ValueError) as error:
        raise TrendcastError(f"The rows hold a price that is not a number: {error}.") from None
    if rows.empty:
        raise TrendcastError("No row has both a forecast and its outcome, so there is nothing to score.")
    rows["origin"] = local_days(rows["origin"])
    for name in ("series", "model"):
        rows[name] = rows[name].astype(object).fillna("") if name in rows else ""
    rows["span"] = rows["horizon"].astype(object).map({label: _span(label) for label in rows["horizon"].unique()})
    prices = rows[PRICES].to_numpy()
    for fault, rows_with_it in {
        "has a price that is not above 0": ~((prices > 0) & (prices < np.inf)).all(axis=1),
        "has quantiles that cross": (np.diff(prices[:, 1:-1]) < 0).any(axis=1),
        "stands twice; tell them apart in a column series or model": rows.duplicated(_ROW).to_numpy(),
    }.items():
        for row in rows.iloc[np.flatnonzero(rows_with_it)[:1]].to_dict("records"):
            raise TrendcastError(f"The {row['horizon']} forecast of {to_date(row['origin'])} {fault}.")
    return rows


def _span(horizon: str | int) -> str:
    """One for `12m` and `1y`. Rows that have a target may call their horizon anything."""
    with suppress(TrendcastError):
        return Span.parse(horizon, "horizon").canonical
    return str(horizon)


def _record(rows: pd.DataFrame) -> Record:
    origins, horizon = rows["origin"].to_numpy(), rows["horizon"].iloc[0]
    if "target" in rows and rows["target"].notna().all():
        targets = local_days(rows["target"])
    elif (span := Span.parse(horizon, "horizon")).is_calendar:
        targets = span.shift(origins, 1)
    else:  # with no dates to go by, each row is taken for one observation, which can only understate the periods
        origins = np.arange(len(rows))
        targets = origins + span.size
    relative = rows.reindex(columns=[*PRICES[1:], "lowest"]).to_numpy(float).T / rows["close"].to_numpy()
    periods = separate_periods(origins, targets)
    outcomes = Outcomes(np.log(relative[-2]), relative[-1], rows["baseline_loss"].to_numpy(), periods)
    events = CHANCES[:1] if np.isnan(relative[-1]).any() else CHANCES
    chances = {event: rows[event].to_numpy(float) for event in events if event in rows}
    return judge((rows["model"].iloc[0], "", horizon), outcomes, np.log(relative[:-2]), chances)
