import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from loopback import Webhook
from made_up import walk
from trendcast.analysis.analysis import Analysis
from trendcast.backtesting.ledger import Entry
from trendcast.dates.spans import Span
from trendcast.options.groups import AllOptions
from trendcast.options.signatures import completed
from trendcast.reporting.index.cards import Change
from trendcast.running.changes import recent_changes
from trendcast.running.daily import LAST_KNOWN_ADDRESS
from trendcast.running.notifying import Audience
from trendcast.running.steps import Page
from trendcast.sources.frames import series_history


@pytest.fixture(autouse=True)
def _today(clock):
    clock("2024-06-14T22:00Z")


def ending_in(*last):
    """A rise to 100, and then these closes."""
    return pd.Series([*np.linspace(40, 100, 600 - len(last)), *last], walk().index)


def changes(closes, scored=(), kind=None, **options):
    history = series_history(closes).described(kind=kind)
    found = recent_changes(Analysis(history, completed(AllOptions, options)), "A", scored)
    return [(change.event, closes.index.get_loc(change.date) - len(closes)) for change in found]


def test_a_series_that_hovers_at_a_threshold_gives_one_change():
    closes = ending_in(90, 91, 89, 95, 79, 81, 78, 100, 99, 101, 95, 70)
    assert changes(closes) == [("fall-10", -12), ("fall-20", -8), ("recovered", -5), ("fall-10", -1), ("fall-20", -1)]


def test_a_level_has_no_falls_or_turns():
    assert changes(ending_in(*np.linspace(99, 70, 35)), window="1m", kind="volatility") == []


def test_changes_are_kept_for_90_days(clock):
    clock("2024-09-12T22:00Z")
    assert changes(ending_in(85, 75)) == [("fall-20", -1)]


def test_the_trend_turns_at_the_close_after_a_months_last():
    closes = ending_in(*np.linspace(99.9, 97, 35))  # from 29 April
    assert changes(closes, window="1m") == [("trend-turned", -10)]
    assert closes.index[-10] == pd.Timestamp("2024-06-03")


def test_overlapping_forecasts_that_miss_together_give_one_change():
    days, week = walk().index.date, Span.parse("1w", "horizon")
    actuals = {-40: 1, -39: 1, -38: 5, -37: 1, -36: 9, -20: np.nan, -10: 1}
    scored = [Entry(days[at], week, days[at + 5], 5, 2, 3, 7, 8, actual) for at, actual in actuals.items()]
    assert changes(ending_in(), scored) == [("band-left", -35), ("band-left", -31), ("band-left", -5)]


@pytest.fixture
def hook():
    with Webhook() as hook:
        yield hook


def taken(hook):
    messages = [json.loads(body)["message"] for _, body in hook.received]
    hook.received.clear()
    return messages


def test_what_was_not_delivered_goes_with_the_next_run_and_then_never_again(cli, yahoo, clock, hook):
    closes = ending_in(85, 84, 83, 82)

    def run(day, *more):
        clock(f"2024-06-{day}T22:00Z")
        yahoo.closes["A"] = closes[: f"2024-06-{day}"]
        return cli("report", "A", *more, "--shared-plotly", "--notify", f"{hook.address}/SECRET"), taken(hook)

    assert run(10)[1] == []
    hook.status = 500
    done, _ = run(11, "NOPE")
    assert "could not be delivered" in done.err
    assert "SECRET" not in done.err
    hook.status = 200
    done, (message,) = run(12)
    assert done.status == 0
    news, failure = message.splitlines()
    assert news == "11 Jun 2024: The A index fell 15.0% and is now 15% below its peak."
    assert failure.startswith("Failed on 11 Jun 2024: NOPE")
    assert run(13)[1] == run(13, "--start", "2023")[1] == []
    assert len(json.loads(Path("reports/changes.json").read_bytes())["changes"]) == 1


def test_a_file_has_changes_only_as_an_entry(cli):
    def events(*arguments):
        assert cli("report", "--shared-plotly", *arguments).status == 0
        return [change["event"] for change in json.loads(Path("reports/changes.json").read_bytes())["changes"]]

    ending_in(85).rename("close").to_csv("a.csv")
    Path("trendcast.toml").write_bytes(b'csv = "a.csv"')
    assert events("--csv", "a.csv") == []
    assert events() == events("--csv", "a.csv") == events("--as-of", "2024-06-14") == ["fall-10"]


def test_a_watchlist_with_a_bad_key_still_says_whom_to_tell(cli, hook):
    Path("trendcast.toml").write_text(f'notify = "{hook.address}"\ncurency = "EUR"', "utf-8")
    assert cli("report").status == 1
    assert taken(hook) == ["Failed: trendcast.toml: There is no key 'curency'. Did you mean 'currency'?"]


@pytest.mark.parametrize("edit", ["", "oops", 'notfy = "URL"', '[[series]]\nsample = true\nnotify = "URL"'])
def test_an_edit_that_loses_the_address_is_told_to_the_one_that_serve_started_with(cli, hook, monkeypatch, edit):
    monkeypatch.setenv(LAST_KNOWN_ADDRESS, hook.address)
    Path("trendcast.toml").write_text(edit, "utf-8")
    assert cli("report").status == 1
    (message,) = taken(hook)
    assert message.startswith("Failed: trendcast.toml")
    Path("trendcast.toml").write_bytes(b'csv = "lost.csv"')  # a sound file without an address means silence
    assert (cli("report").status, taken(hook)) == (1, [])


def test_a_series_that_is_listed_under_two_names_is_told_once(cli, yahoo, clock, hook):
    for day in ("2024-06-13", "2024-06-14"):
        clock(f"{day}T22:00Z")
        yahoo.closes["^GSPC"] = ending_in(85)[:day]
        cli("report", "^GSPC", "S&P 500", "--shared-plotly", "--notify", hook.address)
    assert taken(hook) == ["The ^GSPC index fell 15.0% and is now 15% below its peak."]


def test_names_stay_text_and_a_long_message_is_cut(hook):
    name = "<!channel> @everyone [here](https://a.example) www.a.example **S&P**"
    audience = Audience(hook.address, Path("data"), None)
    audience.tell([Page(Path(f"{k}.html"), changes=[]) for k in range(100)], [])
    fallen = [Page(Path(f"{k}.html"), changes=[Change("", "2024-06-14", "fall-10", name)]) for k in range(100)]
    audience.tell(fallen, [f"{name}: " + "long " * 1000] * 100)
    (message,) = taken(hook)
    assert len(message) < 1900
    assert not re.search(r"<|@\w|://|\]\(|\.example|\*", message)
    assert "@everyone [here](https://a.example) www.a.example" in message.replace("\u200b", "")
    shown = message.count("everyone")
    assert shown + sum(map(int, re.findall(r"And (\d+) more", message))) == 200
