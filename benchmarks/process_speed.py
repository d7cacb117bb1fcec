"""Whole processes, beside their peers."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import CENTURY, Race, command, python, quietly, race, walk
from providers import funds, stand_in

BARE_CHART = """
import numpy, pandas, plotly.graph_objects, statsmodels.regression.rolling as rolling
close = pandas.read_csv("prices.csv", index_col=0, parse_dates=True).close
x = numpy.vander(numpy.arange(len(close)), 2)
fit = rolling.RollingOLS(numpy.log(close), x, window=252).fit()
line, sigma = (fit.params * x).sum(axis=1), fit.mse_resid ** 0.5
curves = close, *(numpy.exp(y) for y in (line - 2 * sigma, line, line + 2 * sigma))
plotly.graph_objects.Figure([{"x": close.index, "y": y} for y in curves]).write_html("bare.html")
"""
EMPTY_FLOW = "import trendcast_flows, prefect; prefect.flow(lambda: None, name='empty')()"


def processes() -> Iterator[Race]:
    walk(CENTURY, seed=2).to_csv("prices.csv")
    for name, peer, script in [("report", "statsmodels and plotly", BARE_CHART), ("run", "an empty flow", EMPTY_FLOW)]:
        ours, theirs = partial(quietly, command(name, "--csv", "prices.csv")), partial(quietly, python("-c", script))
        yield race(f"`{name}`, a century", ours, peer, theirs, budget=15)

    current = funds(20)
    report = command("report", *current, "--shared-plotly")
    with stand_in({symbol: closes.iloc[:-4] for symbol, closes in current.items()}) as yahoo:
        quietly(report)
        last_week, yahoo.closes = Path("data").rename("last-week"), current

        def update() -> None:
            shutil.rmtree("data", ignore_errors=True)
            shutil.copytree(last_week, "data")
            quietly(report)

        download = python("-c", f"import yfinance; yfinance.download({list(current)}, period='max')")
        yield race("`report`, 20 symbols updated", update, "yfinance, only downloading", partial(quietly, download), 15)
