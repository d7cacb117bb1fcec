"""The examples in the README and docs/."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from made_up import walk
from published import bis, ecb
from trendcast.options.declaring import declared
from trendcast.options.groups import AllOptions
from trendcast_flows.cli import full_app

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.S)]


@pytest.fixture(autouse=True)
def _what_the_examples_name(yahoo, clock):
    clock("2024-06-14T22:00Z")
    yahoo.closes |= dict.fromkeys(["^GSPC", "^N225", "^FTSE"], walk(3000))
    yahoo.closes |= {symbol: walk(3000, seed=seed) for seed, symbol in enumerate(["^SP500TR", "SPY", "VT", "BND"])}
    yahoo.meta |= {symbol: {"instrumentType": "ETF"} for symbol in ("SPY", "VT", "BND")}
    yahoo.tables["eurofxref"] = ecb(walk(3000, first=1.1).to_frame("USD"))
    yahoo.tables["WS_LONG_CPI"] = bis(walk(200, freq="MS", volatility=0.01))
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    pd.DataFrame({"SPY": walk(), "QQQ": walk(seed=1)}).to_csv("funds.csv")
    walk(200, freq="MS", volatility=0.01).to_csv("cpi.csv")
    Path("symbols.txt").write_bytes(b"^GSPC\n^N225\n")


@pytest.mark.parametrize("line", [line for block in blocks("sh") for line in re.findall(r"^trendcast .*", block, re.M)])
def test_a_command_runs(cli, line):
    arguments = shlex.split(line, comments=True)[1:]
    if arguments[0] in ("run", "serve"):  # tests/flows runs these
        assert full_app().parse_args(arguments, exit_on_error=False)[0].__name__ == arguments[0]
    else:
        done = cli(*(argument for argument in arguments if argument != "--open"))
        assert done.status == 0, done.err


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_the_worked_regression_prints_what_its_page_shows(cli):
    for term, value in cli("fit", "docs/examples/marks.csv", "--target", "marks").table.to_numpy():
        assert f"{term},{str(value)[:6]}" in PAGES[ROOT / "docs" / "regression.md"]


def test_every_option_is_documented_and_every_link_leads_somewhere():
    assert all("--" + name.replace("_", "-") in PAGES[ROOT / "docs" / "usage.md"] for name in declared(AllOptions))
    for path, text in PAGES.items():
        assert all((path.parent / link).exists() for link in re.findall(r"\]\(([^):#]+)[#)]", text))
