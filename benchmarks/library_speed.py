"""The Python interface, beside its peers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

import trendcast
from measuring import CENTURY, Race, race, walk

HORIZONS = [5, 21, 63, 252]


def with_pandas(closes: pd.Series) -> pd.DataFrame:
    """The table of `trends`, from rolling sums over windows of about the same dates."""
    x, y = (closes.index - closes.index[0]).days.to_numpy() / 365.25, np.log(closes.to_numpy())
    products = pd.DataFrame(np.array([np.ones(len(x)), x, y, x * x, x * y, y * y]).T, closes.index)
    tables = []
    for days in (91, 365, 1826, 3652, None):
        count, *sums = (products.rolling(f"{days}D").sum() if days else products.cumsum()).to_numpy().T
        mean_x, mean_y, mean_xx, mean_xy, mean_yy = sums / count
        starts, spread_y = np.arange(1, len(x) + 1) - count.astype(int), mean_yy - mean_y**2
        with np.errstate(all="ignore"):
            slope = (mean_xy - mean_x * mean_y) / (mean_xx - mean_x**2)
            explained = slope * (mean_xy - mean_x * mean_y)
            figures = {"slope": slope, "intercept": mean_y + slope * (x[starts] - mean_x), "r2": explained / spread_y}
            figures["fitted"] = np.exp(mean_y + slope * (x - mean_x))
            figures["sigma"] = np.sqrt((spread_y - explained) * count / (count - 2))
        tables.append(
            pd.DataFrame({"date": closes.index, "start": closes.index[starts], "close": closes.array, **figures})
        )
    return pd.concat(tables)


def with_statsforecast(closes: pd.Series) -> None:
    """Its cheapest model, from the same origins."""
    from statsforecast import StatsForecast
    from statsforecast.models import RandomWalkWithDrift

    series = pd.DataFrame({"unique_id": "x", "ds": range(len(closes)), "y": np.log(closes.to_numpy())})
    origins = len(closes) - 2 * max(HORIZONS)
    StatsForecast([RandomWalkWithDrift()], 1).cross_validation(max(HORIZONS), series, origins, level=[50, 80, 95])


def calls() -> Iterator[Race]:
    closes = walk(CENTURY)
    np.testing.assert_allclose(with_pandas(closes).sigma.iloc[-1], trendcast.trends(closes).sigma.iloc[-1], rtol=1e-6)
    yield race("`trends()`, a century", partial(trendcast.trends, closes), "pandas", partial(with_pandas, closes))
    for size, part in {"40 years": closes[-10_000:], "a century": closes}.items():
        ours = partial(trendcast.backtest, part, HORIZONS)
        yield race(f"`backtest()`, {size}", ours, "statsforecast", partial(with_statsforecast, part))

    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(10**6, 20)) + rng.normal(size=(10**6, 1))).add_prefix("x")
    frame = x.assign(y=x @ rng.normal(size=20) + rng.normal(size=10**6))
    ours, theirs = partial(trendcast.fit, frame, "y"), partial(LinearRegression().fit, x, frame.y)
    np.testing.assert_allclose(ours().coefficients.iloc[1:], theirs().coef_, rtol=1e-9)
    yield race("`fit()`, a million rows by 20", ours, "scikit-learn", theirs)
