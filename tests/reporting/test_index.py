import re
from pathlib import Path

import trendcast
from made_up import walk


def listed():
    return re.findall(r'<a href="([^"]+)">', Path("reports/index.html").read_text("utf-8"))


def test_the_index_keeps_other_rows_and_leaves_out_replays_and_the_sample(cli):
    sample = Path(cli("report", "--sample").out.strip())
    assert listed() == [sample.name]
    Path("reports/foreign.json").write_bytes(b"[1]")
    pages = [trendcast.report(walk(seed=seed).rename(name)).name for seed, name in enumerate(["A", "index"])]
    trendcast.report(walk(seed=5), as_of="2024-01-01")
    assert listed() == pages


def test_two_files_with_one_name_do_not_share_a_page(cli):
    for folder in ("a", "b"):
        Path(folder).mkdir()
        walk().to_csv(f"{folder}/prices.csv")
        cli("report", "--csv", f"{folder}/prices.csv")
    assert len(set(listed())) == 2


def test_the_index_sorts_by_any_column(visit):
    for name, growth in {"A": 0.1, "B": -0.3, "C": 0.02}.items():
        trendcast.report(walk(growth=growth, volatility=0.01).rename(name), shared_plotly=True)
    page = visit(Path("reports/index.html"))
    for expected in ("BCA", "ACB"):
        page.get_by_role("button", name="Trend a year").click()
        assert "".join(page.locator("tbody a").all_inner_texts()) == expected
