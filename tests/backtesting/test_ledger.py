import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from made_up import walk
from trendcast.backtesting import live
from trendcast.backtesting.ledger import Entry
from trendcast.dates.spans import Span
from trendcast.sources.frames import series_history

LEDGER = Path("data/forecasts/spy.csv")
CLOSES = walk(1000)
FIRST_FORMAT = (
    "origin,horizon,target,close,q2.5,q10,q25,q50,q75,q90,q97.5,p_loss,p_fall10,p_fall20,target_basis,made_at,"
    "model,model_version\n"
    "2024-05-01,1m,2024-06-03,100,1,2,3,100,998,999,1000,0.4,0.03,0.001,calendar,2024-05-01T22:00:00Z,anchored,1\n"
)


@pytest.fixture
def run_on(cli, yahoo, clock):
    def run(day, *options, closes=CLOSES):
        clock(f"{day}T23:00Z")
        yahoo.closes["SPY"] = closes[:day]
        done = cli("report", "SPY", *options)
        assert done.status == 0, done.err
        return json.loads(Path(done.out.strip()).with_suffix(".json").read_bytes())

    return run


def test_rows_are_added_once_and_never_rewritten(run_on, cli):
    run_on("2024-05-01")
    first = LEDGER.read_bytes()
    printed = cli("forecast", "SPY").table
    pd.testing.assert_frame_equal(pd.read_csv(LEDGER)[printed.columns], printed)
    run_on("2024-05-01", "--refresh", "--horizons", "1M,12m")
    assert LEDGER.read_bytes() == first
    run_on("2024-05-02")
    assert LEDGER.read_bytes().startswith(first)
    assert len(pd.read_csv(LEDGER)) == 8


def test_rows_are_scored_on_their_own_basis_after_a_split(run_on):
    run_on("2024-05-01")
    figures = run_on("2024-06-14", closes=CLOSES / 4)
    (matured,) = figures["live_forecasts"]
    assert (matured["target"], matured["actual"]) == ("2024-06-03", pytest.approx(CLOSES["2024-06-03"]))
    assert [(each["made"], each["matured"]) for each in figures["live_records"]] == [(2, 1), (2, 0), (2, 0), (2, 0)]


@pytest.mark.parametrize(
    "options",
    ["--as-of 2024-04-01", "--start 2022-01-01", "--scale linear", "--model drift", "--prior-growth 3"],
)
def test_a_variant_has_its_own_page_and_no_ledger(run_on, options):
    assert run_on("2024-05-01", *options.split())["slug"].startswith("spy_")
    assert not LEDGER.exists()


def test_stale_prices_are_not_recorded(run_on):
    assert run_on("2024-05-01", closes=CLOSES[:"2024-04-29"])["stale"]
    assert not LEDGER.exists()


def test_a_ledger_in_the_first_format_opens_whole(run_on):
    LEDGER.parent.mkdir(parents=True)
    LEDGER.write_bytes(FIRST_FORMAT.encode())
    (matured,) = run_on("2024-06-14")["live_forecasts"]
    assert matured["actual"] == pytest.approx(100 * CLOSES["2024-06-03"] / CLOSES["2024-05-01"])
    assert LEDGER.read_bytes().startswith(FIRST_FORMAT.encode())


def test_an_unreadable_ledger_is_named_and_left_alone(run_on, cli):
    run_on("2024-05-01")
    LEDGER.write_bytes(damaged := LEDGER.read_bytes()[:-90])
    assert "spy.csv cannot be read" in cli("report", "SPY").refusal
    assert LEDGER.read_bytes() == damaged


def test_a_corrected_close_is_not_taken_for_a_split(run_on):
    run_on("2024-05-01")
    run_on("2024-05-02", closes=CLOSES.mask(CLOSES.index == "2024-05-02", CLOSES * 0.9))
    matured = run_on("2024-06-14")["live_forecasts"]
    assert [row["actual"] for row in matured] == pytest.approx([CLOSES["2024-06-03"]] * 2)


@pytest.mark.parametrize("split", [1, 4, 1.05])
@pytest.mark.parametrize("corrected", [[], [0], [0, 1], [3, 4], [7]], ids=str)
@pytest.mark.parametrize("error", [1.04, 1.3])
def test_corrections_and_splits_are_told_apart(error, corrected, split):
    origins = CLOSES["2024-03-01":].index[:8]
    seen, month = CLOSES[origins] * np.where(np.isin(range(8), corrected), error, 1), Span.parse("1m", "horizon")
    entries = [Entry(day.date(), month, day.date(), close, 1, 2, 3, 4) for day, close in seen.items()]
    found = live.scored(entries, series_history(CLOSES / split))
    np.testing.assert_allclose([each.actual for each in found], CLOSES[[str(each.target) for each in found]])


@pytest.mark.parametrize("split", [1.5, 2, 0.1, 1.95583])
def test_a_split_on_a_ledgers_second_day_is_undone(split):
    day = CLOSES["2024-03-01":].index[0]
    entry = Entry(day.date(), Span.parse("1m", "horizon"), day.date(), CLOSES[day], 1, 2, 3, 4)
    assert live.scored([entry], series_history(CLOSES / split))[0].actual == pytest.approx(CLOSES["2024-04-01"])


@pytest.mark.parametrize("spelled", ["45413", "24-05-01", "5/1/2024", "01/05/2024"])
def test_dates_that_a_spreadsheet_changed_are_refused(run_on, cli, spelled):
    run_on("2024-05-01")
    LEDGER.write_bytes(changed := LEDGER.read_bytes().replace(b"\n2024-05-01", b"\n" + spelled.encode()))
    assert f"'{spelled}' is not a date" in cli("report", "SPY").refusal
    assert LEDGER.read_bytes() == changed


def test_a_ledger_saved_by_an_editor_is_still_the_ledger(run_on):
    run_on("2024-05-01")
    LEDGER.write_text(LEDGER.read_text("utf-8") + "," * 17 + "\n\n", "utf-8-sig", newline="\r\n")
    for _ in range(2):
        assert [record["made"] for record in run_on("2024-05-02")["live_records"]] == [2] * 4


def test_a_vanished_ledger_is_told_until_it_is_restored(run_on):
    run_on("2024-05-01")
    backup = LEDGER.read_bytes()
    LEDGER.unlink()
    for day in ("2024-05-02", "2024-05-03"):
        assert "lost its rows from 2024-05-01" in run_on(day)["notes"][-1]
    LEDGER.write_bytes(backup)
    assert "lost" not in str(run_on("2024-05-06")["notes"])


def test_the_live_record_joins_equal_horizons_and_sorts_them(run_on):
    run_on("2024-05-01", "--horizons", "1y")
    records = run_on("2024-05-02", "--horizons", "12m,1w")["live_records"]
    assert [(record["horizon"], record["made"]) for record in records] == [("1w", 1), ("1y", 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a column or a value is missing"),
        (FIRST_FORMAT.replace("03,100,", "03,0,"), "of 2024-05-01 are impossible"),
        (FIRST_FORMAT.replace(",1,2,", ",1,nan,"), "of 2024-05-01 are impossible"),
        (FIRST_FORMAT.replace(",1000,", ",1,"), "of 2024-05-01 are impossible"),
    ],
    ids=["empty", "no close", "no bound", "crossed"],
)
def test_figures_that_cannot_be_a_forecast_are_not_scored(run_on, cli, text, cause):
    run_on("2024-06-14")
    LEDGER.write_bytes(text.encode())
    assert cause in cli("report", "SPY").refusal


def test_a_row_that_is_there_twice_counts_once(run_on):
    run_on("2024-05-01", "--horizons", "1m")
    LEDGER.write_bytes(LEDGER.read_bytes() + LEDGER.read_bytes().partition(b"\n")[2])
    (record,) = run_on("2024-06-14", "--horizons", "1m")["live_records"]
    assert (record["made"], record["matured"]) == (2, 1)
