import inspect
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

import trendcast
from made_up import walk
from trendcast.options.declaring import Option, declared, settled
from trendcast.options.groups import AllOptions
from trendcast.series.history import Source
from trendcast.series.key import Key


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("sample", "false", False),
        ("prior_growth", "7%", 7),
        ("prior_growth", "0.07 %", 0.07),
        ("prior_growth", "-2,5", -2.5),
        ("prior_growth", 0, 0),
        ("fee", 0.07, 0.07),
        ("start", 2009, date(2009, 1, 1)),
        ("as_of", "2009", date(2009, 12, 31)),
        ("as_of", "2020-02", date(2020, 2, 29)),
        ("start", "2020/3/5", date(2020, 3, 5)),
        ("start", walk().index[-1], date(2024, 6, 14)),
        ("amount", "1,250,000.50", 1_250_000.5),
        ("csv", "~prices.csv", [Path("~prices.csv")]),
        ("windows", (63, "1y"), [63, "1y"]),
    ],
)
def test_values_are_read_as_people_type_them(name, typed, meant):
    assert settled(AllOptions, {name: typed})[name] == meant


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"prior_growth": 0.07}, "write 7, or 0.07%"),
        ({"prior_groth": 5}, "Did you mean `prior_growth`"),
        ({"reports_dir": "x"}, "no option 'reports_dir' here"),
        ({"scale": "logg"}, "`scale` cannot be 'logg': it must be 'log' or 'linear'"),
        ({"model": "ancored"}, "`model` cannot be"),
        ({"as_of": "2020-13"}, "`as_of` cannot be"),
        ({"currency": 978}, "three letters"),
        ({"cpi": walk().to_frame()}, "cannot be this DataFrame: it must be a file or one Series"),
        ({"weights": pd.Series({"b": 60, "a": 40})}, "in the order of the series"),
        ({"sample": True}, "prices or `sample`"),
    ],
)
def test_errors_name_keywords(options, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        trendcast.forecast(walk(), **options)


def test_each_interface_offers_only_what_it_reads(cli):
    assert "--model" not in cli("prices", "--help").out + cli("trends", "--help").out
    shown = cli("forecast", "--help").out
    assert shown.index("--model") < shown.index("--offline")
    assert {"windows", "currency"} < inspect.signature(trendcast.trends).parameters.keys() - {"horizons"}
    assert "horizons" not in inspect.signature(trendcast.trends).parameters
    assert cli("--version").out.strip() == trendcast.__version__


def test_an_option_that_says_nothing_of_the_ledger_stays_out_of_it(monkeypatch):
    monkeypatch.setitem(declared(AllOptions), "new_thing", Option("Help.", kind=str))
    source = Source("A fund", "provider", "fund")
    assert Key.of(source, settled(AllOptions, {})) == Key("fund", [], has_ledger=True)
    assert Key.of(source, settled(AllOptions, {"new_thing": "x"})) == Key("fund_new-thing-x", ["new thing x"], False)
    assert "/" not in Key.of(source, settled(AllOptions, {"new_thing": "../x"})).slug
