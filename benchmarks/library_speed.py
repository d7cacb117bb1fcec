"""The Python interface, beside its peers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import statsmodels.api as sm
import talib
from sklearn.linear_model import LinearRegression
from statsmodels.regression.rolling import RollingOLS

import trendcast
from measuring import CENTURY, SIZES, Row, call, walk

WINDOWS, HORIZONS = [63, 252, 1260], [5, 21, 63, 252]


def _years_and_logs(closes: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    days = closes.index.to_numpy("datetime64[D]").astype(float)
    return (days - days[0]) / 365.25, np.log(closes.to_numpy())


def _line(n, years, logs, mean, variance, covariance, shift):
    """The table's figures from rolling moments, in whichever library supplies them."""
    slope = covariance(years, logs) / variance(years)
    r2 = slope**2 * variance(years) / variance(logs)
    return {
        "slope": slope,
        "intercept": mean(logs) + slope * (shift(years) - mean(years)),
        "fitted": np.e ** (mean(logs) + slope * (years - mean(years))),
        "r2": r2,
        "sigma": (variance(logs) * (1 - r2) * (n - 1) / (n - 2)) ** 0.5,
    }


def with_polars(closes: pd.Series) -> pl.DataFrame:
    years, logs = _years_and_logs(closes)
    frame = pl.LazyFrame({"date": closes.index.to_numpy(), "close": closes.to_numpy(), "t": years, "y": logs})
    tables = []
    for n in WINDOWS:
        moments = frame.with_columns(
            pl.col("t", "y").rolling_mean(n).name.prefix("mean_"),
            pl.col("t", "y").rolling_var(n).name.prefix("var_"),
            pl.col("t", "date").shift(n - 1).name.prefix("first_"),
            cov=pl.rolling_cov("t", "y", window_size=n),
        )
        named = [
            lambda column, kind=kind: pl.col(kind + column.meta.output_name()) for kind in ("mean_", "var_", "first_")
        ]
        figures = _line(n, pl.col("t"), pl.col("y"), named[0], named[1], lambda *_: pl.col("cov"), named[2])
        tables.append(moments.select("date", "first_date", "close", window=n, **figures).slice(n - 1))
    return pl.concat(tables).collect()


def with_pandas(closes: pd.Series) -> pd.DataFrame:
    frame = pd.DataFrame(dict(zip("ty", _years_and_logs(closes), strict=True)))
    tables = []
    for n in WINDOWS:
        means, variances, cov = frame.rolling(n).mean(), frame.rolling(n).var(), frame.t.rolling(n).cov(frame.y)
        named = [lambda column, table=table: table[column.name] for table in (means, variances, frame.shift(n - 1))]
        figures = _line(n, frame.t, frame.y, named[0], named[1], lambda *_, cov=cov: cov, named[2])
        tables.append(pd.DataFrame({"date": closes.index, "close": closes.to_numpy(), **figures}).iloc[n - 1 :])
    return pd.concat(tables)


def with_statsmodels(closes: pd.Series) -> None:
    years, logs = _years_and_logs(closes)
    for n in WINDOWS:
        RollingOLS(logs, sm.add_constant(years), n).fit()


def with_talib(closes: pd.Series) -> None:
    """Less than the others give: it takes the dates as evenly spaced, and has no sigma or R squared."""
    logs = np.log(closes.to_numpy())
    for n in WINDOWS:
        talib.LINEARREG_SLOPE(logs, n), talib.LINEARREG_INTERCEPT(logs, n)


def with_statsforecast(closes: pd.Series) -> None:
    from statsforecast import StatsForecast
    from statsforecast.models import RandomWalkWithDrift

    series = pd.DataFrame({"unique_id": "x", "ds": range(len(closes)), "y": np.log(closes.to_numpy())})
    origins = len(closes) - 1260 - max(HORIZONS)
    StatsForecast([RandomWalkWithDrift()], 1).cross_validation(max(HORIZONS), series, origins, level=[50, 80, 95])


def peers() -> Iterator[Row]:
    closes = walk(CENTURY)
    ours = partial(trendcast.trends, closes, WINDOWS)
    for peer in (with_polars, with_pandas):
        np.testing.assert_allclose(peer(closes)["sigma"], ours()["sigma"], atol=1e-6)
    rivals = {"polars": with_polars, "pandas": with_pandas, "RollingOLS": with_statsmodels, "TA-Lib": with_talib}
    for name, peer in rivals.items():
        yield call("trends(), three windows, a century", ours, name, partial(peer, closes))
    backtest = partial(trendcast.backtest, closes, HORIZONS)
    yield call("backtest(), four horizons, a century", backtest, "statsforecast", partial(with_statsforecast, closes))

    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(10**6, 20)) + rng.normal(size=(10**6, 1))).add_prefix("x")
    frame = x.assign(y=x @ rng.normal(size=20) + rng.normal(size=10**6))
    ours = partial(trendcast.fit, frame, "y")
    np.testing.assert_allclose(ours().coefficients.iloc[1:], LinearRegression().fit(x, frame.y).coef_, rtol=1e-9)
    yield call("fit(), a million rows by 20", ours, "scikit-learn", lambda: LinearRegression().fit(x, frame.y))
    yield call("fit(), a million rows by 20", ours, "statsmodels", lambda: sm.OLS(frame.y, sm.add_constant(x)).fit())


def calls() -> Iterator[Row]:
    for size, rows in SIZES.items():
        closes = walk(rows, seed=1)
        yield call(f"trends(), {size}", partial(trendcast.trends, closes))
        yield call(f"trends(), min-max, {size}", partial(trendcast.trends, closes, scaling="min-max"))
        yield call(f"forecast(), {size}", partial(trendcast.forecast, closes))
        yield call(f"backtest(), {size}", partial(trendcast.backtest, closes))
        yield call(f"scores(), {size}", partial(trendcast.scores, trendcast.backtest(closes)))
        yield call(f"report(), {size}", partial(trendcast.report, closes))
    yield call("report(), a century of months", partial(trendcast.report, walk(1200, spacing_days=30.44)))
