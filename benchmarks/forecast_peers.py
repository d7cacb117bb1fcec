"""The default forecast against other libraries', out of sample, on the same origins.

    python benchmarks/forecast_peers.py [SYMBOL or FILE ...] [--step 63] [--since 1990-01-01] [--peers garch,ets]

With no symbol or file it uses the bundled sample. Each peer is fitted afresh at every origin.
"""

import argparse
import logging
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import trendcast

LEVELS = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
QUANTILES = [f"q{100 * level:g}" for level in LEVELS]
HORIZONS = np.array([5, 21, 63, 252])
RECENT = 2520  # observations for the peers whose fit is slow
FEWEST = 1300  # arch bootstraps only with over five times the horizon


def _from_statsforecast(name: str, logs: np.ndarray) -> np.ndarray:
    from statsforecast import models

    bands = getattr(models, name)().forecast(y=logs, h=int(HORIZONS[-1]), level=[50, 80, 95])
    keys = "lo-95", "lo-80", "lo-50", "mean", "hi-50", "hi-80", "hi-95"
    return np.array([np.asarray(bands[key])[HORIZONS - 1] for key in keys]).T - logs[-1]


def garch(logs: pd.Series) -> np.ndarray:
    from arch import arch_model

    fit = arch_model(100 * np.diff(logs), o=1, dist="skewt").fit(disp="off", show_warning=False)
    paths = fit.forecast(
        horizon=int(HORIZONS[-1]), method="bootstrap", simulations=4000, random_state=np.random.RandomState(0)
    ).simulations.values[-1]
    return np.quantile(paths.cumsum(axis=1)[:, HORIZONS - 1] / 100, LEVELS, axis=0).T


def prophet(logs: pd.Series) -> np.ndarray:
    from prophet import Prophet

    logging.getLogger("cmdstanpy").disabled = True
    model = Prophet(daily_seasonality=False).fit(pd.DataFrame({"ds": logs.index, "y": logs.to_numpy()}).iloc[-RECENT:])
    ahead = pd.DataFrame({"ds": pd.bdate_range(logs.index[-1], periods=HORIZONS[-1] + 1)[1:]})
    return np.quantile(model.predictive_samples(ahead)["yhat"][HORIZONS - 1], LEVELS, axis=1).T - logs.iloc[-1]


# Each takes log closes up to an origin, and gives log returns with shape (horizons, levels).
PEERS = {
    "drift": lambda logs: _from_statsforecast("RandomWalkWithDrift", logs.to_numpy()),
    "ets": lambda logs: _from_statsforecast("AutoETS", logs.to_numpy()[-RECENT:]),
    "arima": lambda logs: _from_statsforecast("AutoARIMA", logs.to_numpy()[-RECENT:]),
    "garch": garch,
    "prophet": prophet,
}


def pinball(quantiles: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """By horizon, from shapes (origins, horizons, levels) and (origins, horizons)."""
    miss = actual[..., None] - quantiles
    return np.maximum(LEVELS * miss, (LEVELS - 1) * miss).mean(axis=(0, 2))


def loss_ratios(closes: pd.Series, peers: list[str], step: int, since: str) -> pd.DataFrame:
    logs = np.log(closes)
    origins = np.arange(max(FEWEST, closes.index.searchsorted(since)), len(closes) - HORIZONS[-1], step)
    if not len(origins):
        raise SystemExit(f"A comparison needs more than {FEWEST + HORIZONS[-1]} daily closes.")
    actual = logs.to_numpy()[origins[:, None] + HORIZONS] - logs.to_numpy()[origins, None]
    rows = trendcast.backtest(closes, HORIZONS.tolist()).set_index(["origin", "horizon"])
    rows = rows.loc[pd.MultiIndex.from_product([closes.index[origins], HORIZONS])]
    ours = pinball(np.log(rows[QUANTILES].div(rows.close, axis=0)).to_numpy().reshape(*actual.shape, -1), actual)
    theirs = {peer: np.array([PEERS[peer](logs.iloc[: origin + 1]) for origin in origins]) for peer in peers}
    return pd.DataFrame({peer: ours / pinball(each, actual) for peer, each in theirs.items()}, HORIZONS).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("series", nargs="*")
    parser.add_argument("--step", type=int, default=63)
    parser.add_argument("--since", default="1990-01-01")
    parser.add_argument("--peers", default=",".join(PEERS))
    given = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers warn at most origins
    sources = [{"csv": name} if Path(name).is_file() else {"symbol": name} for name in given.series]
    tables = [
        loss_ratios(trendcast.prices(**source), given.peers.split(","), given.step, given.since)
        for source in sources or [{"sample": True}]
    ]
    mean = sum(tables) / len(tables)
    print("trendcast's pinball loss over each peer's, by horizon. Below 1, trendcast is better.")
    print(mean.assign(mean=mean.mean(axis=1)).round(3).to_string())


if __name__ == "__main__":
    main()
