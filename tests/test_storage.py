import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trendcast
from trendcast.storage.atomic import locked, write_atomically
from trendcast.storage.slugs import symbol_slug

# Adds one day at a time to the cache and the ledger: days `argv[1]`, `argv[1] + 2`, and so on.
WRITER = """
import sys
from pathlib import Path
import numpy as np
from trendcast.analysis.analysis import Analysis
from trendcast.backtesting import ledger
from trendcast.options.groups import AllOptions
from trendcast.options.signatures import completed
from trendcast.series.history import History, Source
from trendcast.sources.cache import PriceCache
from trendcast.sources.providers import Quotes
for day in range(int(sys.argv[1]), int(sys.argv[2]), 2):
    days = np.append(np.arange(200), day)
    history = History(days, days + 1.0, Source("X", "provider", "x", "X"))
    PriceCache(Path("data"), "X").update(Quotes(history))
    analysis = Analysis(history, completed(AllOptions, {"horizons": 1}))
    ledger.updated(Path("data/forecasts/x.csv"), analysis.forecast, analysis.models.chosen)
    print(day, flush=True)
"""


def writer(first, last, prelude=""):
    command = [sys.executable, "-c", prelude + WRITER, str(first), str(last)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def stored_days():
    cache = trendcast.prices("X", offline=True).index[200:]
    ledger = pd.read_csv("data/forecasts/x.csv", parse_dates=["origin"])
    assert ledger.notna().all(axis=None)
    return [sorted((pd.DatetimeIndex(dates) - pd.Timestamp(0)).days) for dates in (cache, ledger.origin)]


def test_two_runs_at_once_lose_nothing():
    for each in [writer(200, 280), writer(201, 280)]:
        assert each.communicate()[1] == b""
    assert stored_days() == [list(range(200, 280))] * 2


def test_a_kill_at_any_moment_loses_nothing():
    finished = []
    for attempt, delay in enumerate(np.random.default_rng(0).uniform(0, 0.05, 6)):
        with writer(200 + 100 * attempt, 10_000) as process:
            finished.append(int(process.stdout.readline()))
            time.sleep(delay)
            process.kill()
            finished += map(int, process.stdout)
        assert all(set(finished) <= set(days) for days in stored_days())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_leaves_the_files_as_they_were():
    writer(200, 210).communicate()
    before = {path: path.read_bytes() for path in Path("data").rglob("*.*")}
    _, error = writer(210, 220, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))").communicate()
    assert b"x.csv" in error
    assert {path: path.read_bytes() for path in Path("data").rglob("*.*")} == before


def test_a_killed_runs_draft_is_swept_away():
    Path(".page.html.0a1b2c3d.draft").touch()
    with locked(Path()):
        assert not list(Path().glob("*.draft"))


def test_a_file_that_a_reader_holds_open_is_replaced_once_it_lets_go(monkeypatch):
    replace, refusals = Path.replace, iter([PermissionError()])

    def as_on_windows(draft, path):
        for refusal in refusals:
            raise refusal
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_atomically(Path("page.html"), b"new")
    assert Path("page.html").read_bytes() == b"new"


@given(st.sets(st.text("^DJI.-_=/", min_size=1, max_size=4), min_size=30))
def test_distinct_symbols_get_distinct_and_harmless_slugs(symbols):
    symbols |= {"INDEX", "^INDEX", "CON.DE", "DJI", "^DJI", "DJI_INDEX"}
    slugs = {symbol_slug(symbol) for symbol in symbols}
    assert len(slugs) == len(symbols)
    assert all(slug == slug.lower() and slug[0].isalnum() and "/" not in slug for slug in slugs)
    assert not {"index", "con"} & {slug.split(".")[0] for slug in slugs}
