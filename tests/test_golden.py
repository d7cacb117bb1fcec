"""The sample's tables and JSON, pinned. After a change that is meant, rewrite them: `REWRITE=1 pytest -k golden`."""

import io
import json
import os
from pathlib import Path

import pandas as pd
import pytest

GOLDEN = Path(__file__).parent / "golden"
TABLES = {
    "trends": "trends --windows 3m,252,10y,all",
    "forecast": "forecast --horizons 5,1m,1y,10y",
    "rows": "backtest --rows",
    "scores": "backtest --windows 1y,all --horizons 1m,1y",
}


def pinned(name, text):
    if os.environ.get("REWRITE"):
        (GOLDEN / name).write_text(text, "utf-8")
    return (GOLDEN / name).read_text("utf-8")


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {where: leaf for name, part in parts for where, leaf in leaves(part, f"{path}/{name}").items()}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_is_as_pinned(cli, name):
    table = cli(*TABLES[name].split(), "--sample").table
    text = table.iloc[:: len(table) // 25 + 1].to_csv(index=False, float_format="%.10g", lineterminator="\n")
    got, expected = (pd.read_csv(io.StringIO(each)) for each in (text, pinned(f"{name}.csv", text)))
    pd.testing.assert_frame_equal(got, expected, rtol=1e-8)


def test_the_json_keeps_every_pinned_key_and_figure(cli):
    page = Path(cli("report", "--sample", "--windows", "1y", "--horizons", "1y").out.strip())
    text = page.with_suffix(".json").read_text("utf-8")
    got, expected = leaves(json.loads(text)), leaves(json.loads(pinned("report.json", text)))
    for where, leaf in expected.items():
        assert got[where] == (pytest.approx(leaf, rel=1e-8) if isinstance(leaf, float) else leaf), where
