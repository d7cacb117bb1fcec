"""Whole processes: the commands, the flow, and many series."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from measuring import CENTURY, SIZES, Row, process, python, trendcast, walk, watched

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


def commands() -> Iterator[Row]:
    yield process("--help", trendcast("--help"))
    for size, rows in SIZES.items():
        walk(rows, seed=2).to_csv("prices.csv")
        peer = ("statsmodels and plotly", python("-c", BARE_CHART)) if rows == CENTURY else ()
        yield process(f"report, {size}", trendcast("report", "--csv", "prices.csv"), *peer)
        for command in ("prices", "trends", "forecast", "backtest", "backtest --rows"):
            yield process(f"{command}, {size}", trendcast(*command.split(), "--csv", "prices.csv"))

    messy = (f'"{day:%d.%m.%Y}";"{price:_.2f} €"' for day, price in walk(CENTURY).iloc[::-1].items())
    lines = (row[:12] + row[12:].replace(".", ",").replace("_", ".") for row in messy)
    Path("messy.csv").write_text("\n".join(["Kurse", "Datum;Schlusskurs", *lines]), encoding="utf-16")
    yield process("prices, a century in German and UTF-16", trendcast("prices", "--csv", "messy.csv"))
    tall = pd.concat({f"S{seed}": walk(5000, seed) for seed in range(200)}, names=["ticker"]).to_frame()
    tall.assign(open=tall.close, volume=10**6).to_csv("tall.csv")
    yield process("prices, one of 200 series in a million rows", trendcast("prices", "S7", "--csv", "tall.csv"))
    tall.assign(x=range(10**6), y=tall.close**0.5).to_csv("table.csv", index=False)
    yield process("fit, a million rows by 2", trendcast("fit", "table.csv", "--target", "y"))


def flow() -> Iterator[Row]:
    os.environ["PREFECT_HOME"] = str(Path("prefect").resolve())
    walk(CENTURY).to_csv("prices.csv")
    yield process("run, a century", trendcast("run", "--csv", "prices.csv"), "an empty flow", python("-c", EMPTY_FLOW))


def many() -> Iterator[Row]:
    os.environ["PREFECT_HOME"] = str(Path("prefect").resolve())
    for count in (50, 500):
        pd.DataFrame({f"S{seed}": walk(7560, seed) for seed in range(count)}).to_csv("wide.csv")
        for command in ("report", "run"):
            options = "--csv", "wide.csv", "--all-series", "--reports-dir", f"{command}-{count}"
            yield watched(f"{command}, {count} series of 30 years", trendcast(command, *options))
