"""From a DataFrame to the scaled loss, refusing what has no single answer."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from trendcast.errors import TrendcastError, listing
from trendcast.numerics.arrays import Floats
from trendcast.numerics.loss import Loss
from trendcast.numerics.moments import Moments, table_moments
from trendcast.numerics.scaling import Scaler, scale_min_max, scale_standard
from trendcast.options.choices import Scaling

COLLINEAR = 1e-10  # least curvature over greatest; Longley's data has 8e-5
MOST_FEATURES = 2000
VARIANCE_RANGE = 1e-200, 1e200  # beyond it, squares and their ratios lose digits or overflow


@dataclass(frozen=True)
class Design:
    target: Hashable
    features: list[Hashable]
    columns: list[Floats]  # the features and then the target, without incomplete rows
    dated: list[bool]  # for each column, whether it counts days since 1970
    rows_dropped: int
    ridge: float
    moments: Moments
    scaler: Scaler
    loss: Loss

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        target: Hashable,
        features: Sequence[Hashable] | None,
        ridge: float,
        scaling: Scaling,
    ) -> Design:
        names: list[Hashable] = [name for name in frame.columns if name != target] if features is None else [*features]
        _check_names(target, names)
        columns = [numbers_of(frame, name) for name in (*names, target)]
        with np.errstate(invalid="ignore", over="ignore"):
            moments = table_moments(columns) if len(frame) else None
        if moments is None or not np.isfinite(moments.mean_x.sum() + moments.mean_y.sum()):
            complete = ~np.any([np.isnan(column) for column in columns], axis=0)
            columns, moments = [column[complete] for column in columns], None
        if len(columns[0]) < (needed := 2 if ridge else len(names) + 1):
            raise TrendcastError(
                f"Too few rows: {len(columns[0])} are complete, and {len(names) + 1} coefficients need {needed}."
            )
        with np.errstate(invalid="ignore", over="ignore"):
            moments = moments or table_moments(columns)
        variances = *moments.var_x[:, 0], *moments.var_y
        for name, column, variance in zip((*names, target), columns, variances, strict=True):
            if not variance < VARIANCE_RANGE[1]:
                raise TrendcastError(f"The column {name!r} holds an infinite or enormous number.")
            if variance < VARIANCE_RANGE[0] and np.ptp(column):
                raise TrendcastError(f"The numbers in {name!r} are too tiny to fit. Give them in a smaller unit.")
            if variance <= 0 and name != target:
                raise TrendcastError(f"The feature {name!r} is constant, so it explains nothing. Leave it out.")

        # The penalty is ridge * sum(slopes ** 2) on the sum of squares, which only adds to each variance.
        penalised = replace(moments, cov_xx=moments.cov_xx + np.eye(len(names))[..., None] * ridge / moments.count)
        loss, scaler = scale_standard(penalised)
        _refuse_collinear(loss, names)
        if scaling == "standard":
            loss = loss.with_constant()  # so that every solver and scaling moves in the same terms
        else:
            low, high = (np.array([[pick(column)] for column in columns]) for pick in (np.min, np.max))
            loss, scaler = scale_min_max(penalised, low[:-1], high[:-1], low[-1], high[-1])
        dated = [_holds_dates(frame[name]) for name in (*names, target)]
        return cls(target, names, columns, dated, len(frame) - len(columns[0]), ridge, moments, scaler, loss)


def numbers_of(frame: pd.DataFrame, name: Hashable) -> Floats:
    """A column as floats. A date is its number of days since 1970."""
    if name not in frame.columns:
        raise TrendcastError(f"There is no column {name!r}. The columns are {listing(map(str, frame.columns))}.")
    column = frame[name]
    if isinstance(column, pd.DataFrame):
        raise TrendcastError(f"Several columns are named {name!r}. Rename all but one.")
    if _holds_dates(column):
        column = (pd.to_datetime(column).dt.tz_localize(None) - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=1)
    try:
        if column.dtype == np.float64:
            return np.asarray(column)
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
    except (TypeError, ValueError) as error:
        raise TrendcastError(f"The column {name!r} holds text where a number is needed: {error}.") from None


def _holds_dates(column: pd.Series) -> bool:
    if column.dtype == object:
        return pd.Index(column).inferred_type in ("date", "datetime", "datetime64")
    return column.dtype.kind == "M"


def _check_names(target: Hashable, features: list[Hashable]) -> None:
    if not 0 < len(features) <= MOST_FEATURES:
        raise TrendcastError(f"A fit needs from 1 to {MOST_FEATURES:,} features beside the target {target!r}.")
    if target in features:
        raise TrendcastError(f"{target!r} cannot be both the target and a feature.")
    if "intercept" in features:
        raise TrendcastError("The name 'intercept' is kept for the constant term. Rename that column.")


def _refuse_collinear(loss: Loss, names: list[Hashable]) -> None:
    curvatures, directions = np.linalg.eigh(loss.gram[..., 0])
    if curvatures[0] < COLLINEAR * curvatures[-1]:
        involved = [str(name) for name, part in zip(names, directions[:, 0], strict=True) if abs(part) > 1e-4]
        raise TrendcastError(
            f"The features {listing(involved)} are collinear: one follows from the others. "
            "Leave one out, or add `ridge`."
        )
