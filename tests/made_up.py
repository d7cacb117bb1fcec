"""Made-up prices for tests."""

import numpy as np
import pandas as pd
from hypothesis import strategies as st


def walk(rows=600, *, end="2024-06-14", freq="B", seed=0, growth=0.06, volatility=0.17, first=1000.0):
    dates = pd.date_range(end=end, periods=rows, freq=freq, name="date", unit="us")
    years = (dates[-1] - dates[0]).days / 365.25 / (rows - 1)
    returns = np.random.default_rng(seed).normal(growth * years, volatility * np.sqrt(years), rows)
    return pd.Series(first * np.exp(returns.cumsum()), pd.DatetimeIndex(dates, freq=None), name="close")


def stormy_returns(rng, rows):
    """Driftless, with fat tails and clustered volatility: GARCH(1, 1) with Student's t."""
    shocks, returns, variance = rng.standard_t(5, rows) / np.sqrt(5 / 3), np.empty(rows), 1e-4
    for i, shock in enumerate(shocks):
        returns[i] = shock * variance**0.5
        variance = 2e-6 + 0.08 * returns[i] ** 2 + 0.9 * variance
    return returns


@st.composite
def uneven_prices(draw, min_rows=30, max_rows=200):
    rows, rng = draw(st.integers(min_rows, max_rows)), np.random.default_rng(draw(st.integers(0, 10**6)))
    gaps = rng.choice(draw(st.sampled_from([[1], [1, 1, 1, 3], [1, 2, 9], [1, 1, 1, 1, 40]])), rows)
    dates = pd.Timestamp(draw(st.sampled_from(["1890-01-31", "1969-12-01", "2000-02-29"])))
    level, scatter = draw(st.sampled_from([0.01, 100, 1e6])), draw(st.sampled_from([1e-4, 0.01, 0.2]))
    prices = level * np.exp(rng.normal(0, scatter, rows).cumsum())
    return pd.Series(prices, dates + pd.to_timedelta(gaps.cumsum(), unit="D"))
