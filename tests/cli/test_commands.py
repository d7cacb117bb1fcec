import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import trendcast
from made_up import walk
from trendcast.running import batch

PROGRAM = [sys.executable, "-m", "trendcast_flows"]


def test_tables_have_the_promised_columns_at_full_precision(cli):
    forecast = "origin,horizon,target,close,q2.5,q10,q25,q50,q75,q90,q97.5,p_loss"
    assert cli("prices", "--sample").out.startswith("date,close\n1990-01-02,359.69\n")
    assert cli("forecast", "--sample").out.startswith(forecast)
    assert cli("backtest", "--sample", "--rows", "--start", "2018-01-01").out.startswith(forecast)
    printed = cli("trends", "--sample", "--windows", "63, 1Y", "--as-of", "1992-01-01").table
    assert ",".join(printed.columns) == "date,window,start,close,slope,intercept,fitted,r2,sigma"
    assert printed.window.unique().tolist() == ["63", "1Y"]
    expected = trendcast.trends(trendcast.prices(sample=True)[:"1991"], [63, "1y"])
    np.testing.assert_allclose(printed.fitted, expected.fitted, rtol=1e-15)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--csv missing.csv", "missing.csv: No such file"),
        ("--sample --windows 50y", "longer than the history"),
        ("--sample --windows 1yr", "'1yr' is not a window"),
        ("--sample --horizons 0", "'0' is not a horizon"),
        ("--sample --scale logg", "logg"),
        ("--sample --as-of yesterday", "yesterday"),
        ("--sample --as-of 1980-01-01", "leave no prices"),
        ("--sample --prior-growth nan", "in per cent"),
        ("--sample --colour", "--colour"),
        ("--sample ^N225", "only ^GSPC"),
        ("--offline --refresh", "not both"),
        ("--column Open", "needs --csv"),
        ("--sample --reports-dir reports/index.html", "index.html"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(cli, arguments, cause):
    trendcast.report(walk())
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert cause in cli("report", *arguments.split()).refusal
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_one_failed_symbol_does_not_stop_the_others(cli, yahoo):
    yahoo.closes |= {"AAA": walk(), "BBB": walk(seed=1), "TINY": walk(2)}
    Path("symbols.txt").write_bytes(b"Symbol\n# funds\nbbb  # the second\n\nTINY\nAAA\n")
    done = cli("report", "AAA", "NOPE", "--symbols-file", "symbols.txt")
    assert done.status == 1
    assert [line.split()[1:3] for line in done.err.splitlines()[-2:]] == [["NOPE:", "Yahoo"], ["TINY:", "A"]]
    assert sorted(path.name for path in Path("reports").glob("*.html")) == ["aaa.html", "bbb.html", "index.html"]


def test_a_one_letter_symbol_is_named_when_it_fails(cli):
    pd.DataFrame({"T": walk(50), "F": walk()}).to_csv("wide.csv")
    assert "T: The 1y window" in cli("report", "--csv", "wide.csv", "--all-series", "--windows", "1y").err


def test_symbols_typed_on_one_line_are_all_read(cli):
    pd.DataFrame({name: walk() for name in "ABC"}).to_csv("wide.csv")
    Path("symbols.txt").write_bytes(b"A, C  # not B")
    assert cli("report", "--csv", "wide.csv", "--symbols-file", "symbols.txt").status == 0
    assert sorted(path.name[0] for path in Path("reports").glob("*_*.json")) == ["a", "c"]


def test_worker_processes_write_the_same_pages(cli, monkeypatch):
    pd.DataFrame({name: walk(seed=seed) for seed, name in enumerate("ABCD")}).to_csv("wide.csv")
    for folder, workers in (("one", 1), ("two", 2)):
        monkeypatch.setattr(batch, "workers_for", lambda _, workers=workers: workers)
        assert cli("report", "--csv", "wide.csv", "--all-series", "--reports-dir", folder).status == 0
    assert len(list(Path("one").glob("*_*.json"))) == 4
    assert all(path.read_bytes() == Path("two", path.name).read_bytes() for path in Path("one").glob("*_*"))


def test_open_shows_the_page(cli, monkeypatch):
    monkeypatch.setattr("webbrowser.open", (opened := []).append)
    page = Path(cli("report", "--sample", "--open").out.strip())
    assert opened == [page.as_uri()]


def test_an_ascii_locale_is_enough():
    walk().to_frame().assign(ticker="日経€").to_csv("named.csv")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([*PROGRAM, "report", "--csv", "named.csv"], env=ascii_only, capture_output=True, check=True)
    assert "<h1>日経€</h1>" in Path(os.fsdecode(done.stdout.strip())).read_text("utf-8")


def test_a_reader_that_stops_early_causes_no_traceback():
    with subprocess.Popen([*PROGRAM, "trends", "--sample"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (len(process.stderr.readlines()), process.wait()) == (1, 0)  # the one line says that it is the sample


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_table_that_is_cut_short_is_a_failure():
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)); import trendcast_flows.cli as c"
    )
    with Path("out.csv").open("wb") as out:
        command = [sys.executable, "-uBc", f"{limited}; c.main()", "prices", "--sample"]
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE)
    assert (done.returncode, b"File too large" in done.stderr) == (1, True)


@pytest.mark.parametrize("value", [1e-300, 5e-324, 0.1 + 0.2, 1e22, 123456789.125])
def test_printed_numbers_read_back_exactly(value):
    from trendcast.storage.csv_text import csv_chunks

    _, row = csv_chunks(pd.DataFrame({"a": [value], "b": [np.nan]}))
    assert [float(cell) if cell else None for cell in row.strip().split(b",")] == [value, None]
