import json
from pathlib import Path

import pandas as pd
import pytest

from made_up import walk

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
