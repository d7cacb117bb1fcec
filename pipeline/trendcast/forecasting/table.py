"""The `forecast` table. The backtest makes its rows with the same function."""

import numpy as np
import pandas as pd

from trendcast.dates.days import to_stamps
from trendcast.dates.spans import Span
from trendcast.forecasting.horizons import Reach, expected_targets
from trendcast.forecasting.model import Model
from trendcast.forecasting.outlook import CHANCES, QUANTILES, chances_of
from trendcast.numerics.arrays import Floats, Ints
from trendcast.series.history import History, label_column

FIGURES = ["close", *QUANTILES, *CHANCES]


def fill_figures(figures: Floats, history: History, model: Model, reach: Reach) -> None:
    """Write FIGURES, with shape (figures, origins)."""
    outlook, close = model.predict(reach), history.closes[reach.origins]
    quantiles, chances = np.split(figures[1:], [len(QUANTILES)])
    figures[0] = close
    np.exp(outlook.quantiles(), out=quantiles)
    quantiles *= close
    chances[:] = list(chances_of(outlook).values())


def labelled(origin_days: Ints, horizons: list[Span], rows: list[int], target_days: Ints) -> dict[str, object]:
    """The columns that lead the table, for so many rows of each horizon."""
    labels = label_column([horizon.label for horizon in horizons], rows)
    return {"origin": to_stamps(origin_days), "horizon": labels, "target": to_stamps(target_days)}


def forecast_table(history: History, model: Model, horizons: list[Span]) -> pd.DataFrame:
    last = np.array([len(history) - 1])
    figures = np.empty((len(FIGURES), len(horizons)))
    for row, horizon in enumerate(horizons):
        fill_figures(figures[:, row : row + 1], history, model, Reach.of_horizon(history, last, horizon))
    targets, on_calendar = expected_targets(history, horizons)
    origins = history.days[last].repeat(len(horizons))
    columns = labelled(origins, horizons, [1] * len(horizons), targets)
    columns |= dict(zip(FIGURES, figures, strict=True))
    return pd.DataFrame(columns | {"target_basis": np.where(on_calendar, "calendar", "approximate")})
