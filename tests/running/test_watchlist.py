import json
from pathlib import Path

import pytest

import trendcast
from made_up import walk
from trendcast import TrendcastError
from trendcast.running.daily import Run


def write(text, name="trendcast.toml", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding)


def options(*names, symbols=(), **given):
    return [tuple(job.options[name] for name in names) for job in Run.of(symbols, given).jobs]


def test_the_command_line_beats_the_entry_which_beats_the_top():
    write(
        'currency = "eur"\noffline = true\nrebalance = "3m"\nmonthly = 5\n[[series]]\nsymbol = "A"\n'
        '[[series]]\nsymbols = ["B", 7203]\nweights = [60, 40]\nCurrency = "GBP"\nplan = {amount = 9, withdraw = 1}\n',
        encoding="utf-8-sig",
    )
    assert options("currency", "rebalance", "monthly", "withdraw") == [("EUR", "1y", 5, None), ("GBP", "3m", None, 1)]
    assert options("currency", "offline", currency="JPY", refresh=True, start=None) == [("JPY", False)] * 2
    assert options("currency", symbols=["C"]) == [(None,)]
    assert options("currency", "weights", symbols=["C"], config="trendcast.toml") == [("EUR", None)]


def test_paths_count_from_the_files_folder(monkeypatch):
    write('cpi = "cpi.csv"\nreports-dir = "site"\nsymbol = "A"\n', "home/list.toml")
    monkeypatch.setenv("TRENDCAST_CONFIG", "home/list.toml")
    expected = tuple(Path("home", name).resolve() for name in ("cpi.csv", "data", "site"))
    assert options("cpi", "data_dir", "reports_dir") == options("cpi", "data_dir", "reports_dir", symbols=["B"])
    assert options("cpi", "data_dir", "reports_dir") == [expected]
    assert options("data_dir", data_dir="here") == [(Path("here").resolve(),)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[series]]\nsymbol = "A"\n[[series]]\nsymbol = "B"\ncurency = "EUR"', "series 2: .*'curency'.*'currency'"),
        ('[[serie]]\nsymbol = "A"', "'serie'.*'series'"),
        ('[[series]]\nsymbol = "A"\nnotify = "SECRET"', "'notify' belongs at the top"),
        ("notify = SECRET", "line 1"),
        ("", "is empty"),
        ('[[series]]\nname = "A"', "needs a 'symbol'"),
        ('[[series]]\nsymbol = ""', "names no symbol"),
        ('symbol = "A"\nstart = true', "'start' cannot be True"),
        ('symbol = "A"\nplan = 3', "must be a table"),
        ('symbol = "A"\nbase-url = "pages"', "trendcast.toml: 'base_url' cannot be 'pages'"),
    ],
)
def test_a_fault_is_named_with_its_place(text, cause):
    write(text)
    with pytest.raises(TrendcastError, match=cause) as refusal:
        Run.of([], {})
    assert "SECRET" not in str(refusal.value)


def test_a_bad_option_of_the_run_is_not_blamed_on_the_file():
    write('symbol = "A"')
    with pytest.raises(TrendcastError, match=r"^`start` cannot be 'never'"):
        Run.of([], {"start": "never"})


@pytest.fixture
def prices():
    for seed, name in enumerate("ab"):
        walk(300, seed=seed).to_csv(f"{name}.csv")


def index():
    return Path("reports/index.html").read_text("utf-8")


def test_a_failure_names_its_file_once(cli):
    Path("a.csv").write_text("date,close\n2024-01-02,1\n2024-01-03,-2\n", "utf-8")
    assert cli("report", "--csv", "a.csv").refusal.startswith("trendcast: a.csv, line 3")


def test_a_one_off_view_leaves_the_entrys_page_alone(cli, prices):
    write('shared-plotly = true\n[[series]]\ncsv = "a.csv"\nwindows = "6m"\n')
    page = Path(cli("report").out.strip())
    written = page.read_bytes()
    others = {Path(cli("report", *more).out.strip()) for more in (["--horizons", "1w"], ["--csv", "a.csv"])}
    assert len(others | {trendcast.report(csv="a.csv", windows="3m"), page}) == 4
    assert page.read_bytes() == written
    write('[[series]]\ncsv = "a.csv"\nwindows = "3m"\n')
    assert Path(cli("report").out.strip()) == page
    assert [trend["window"] for trend in json.loads(page.with_suffix(".json").read_bytes())["trends"]] == ["3m"]


def test_a_failed_entry_stays_on_the_index_until_it_leaves_the_watchlist(cli, prices, tmp_path):
    first = 'shared-plotly = true\n[[series]]\ncsv = "a.csv"\nname = "Kept"\n'
    write(first + '[[series]]\ncsv = "b.csv"\nname = "Gone"\n[[series]]\ncsv = "lost.csv"\n')
    assert "trendcast: lost.csv" in cli("report").err
    cli("report", "--csv", "a.csv", "--shared-plotly")
    assert "<b>lost.csv</b> failed." in index()
    assert "Gone" in index()
    assert tmp_path.name not in index()
    files = set(Path().rglob("*"))
    write(first)
    assert cli("report").status == 0
    assert "Kept" in index()
    assert "Gone" not in index()
    assert "lost.csv" not in index()
    assert files <= set(Path().rglob("*"))


def test_entries_of_one_series_keep_a_page_and_a_plan_each(cli):
    write("sample = true\nshared-plotly = true\nstart = 2010\n[[series]]\nmonthly = 1\n[[series]]\nmonthly = 2\n")
    assert cli("report").status == 0
    plans = list(Path("reports").glob("*_plan-*.html"))
    assert [f'href="{plan.name}"' in index() for plan in plans] == [True, True]
