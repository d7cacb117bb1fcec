"""What a table may come wrapped in: archives and workbooks."""

import gzip
import struct
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import trendcast
from made_up import walk

CLOSES = (walk(70, end="2024-01-19").round(2) + 0.125).round(3)  # three decimals could pass for thousands
TEXT = CLOSES.to_csv().replace("\n", "0\n").replace("close0", "close").encode()


def assert_read(name):
    pd.testing.assert_series_equal(trendcast.prices(csv=name), CLOSES, check_exact=True)


def zipped(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def test_an_archive_of_one_table_is_read():
    Path("prices.csv.gz").write_bytes(gzip.compress(TEXT))
    CLOSES.to_excel("book.xlsx")
    assert_read("prices.csv.gz")
    assert_read(zipped("a.zip", {"README.txt": "Hello", "data/a.csv": TEXT, "__MACOSX/._a.csv": "?"}))
    assert_read(zipped("b.zip", {"book.xlsx": Path("book.xlsx").read_bytes()}))


def test_an_archive_that_cannot_serve_is_refused(cli):
    Path("cut.gz").write_bytes(gzip.compress(TEXT)[:-40])
    assert "cannot be unpacked" in cli("prices", "--csv", "cut.gz").refusal
    assert "2 files: a.csv, b.csv" in cli("prices", "--csv", zipped("two.zip", {"a.csv": TEXT, "b.csv": TEXT})).refusal


def test_a_file_past_the_limit_is_refused_packed_or_not(cli, monkeypatch):
    monkeypatch.setattr("trendcast.sources.files.opening.LIMIT_BYTES", 10**6)
    large = b"0" * (10**6 + 1)
    Path("large.csv").write_bytes(large)
    Path("large.gz").write_bytes(gzip.compress(large))
    packed = zipped("large.zip", {"a.csv": large}), zipped("large.xlsx", {"xl/workbook.xml": large})
    for name in ("large.csv", "large.gz", *packed):
        assert "over the limit of 1 MB" in cli("prices", "--csv", name).refusal


@pytest.mark.parametrize(("size", "cause"), [(200_000, "line 2: a value is too long"), (10**7, "a line of over")])
def test_an_endless_line_is_not_blamed_on_a_quotation_mark(cli, size, cause):
    Path("long.csv").write_bytes(b"date,close\n" + b"7" * size)
    assert cause in cli("prices", "--csv", "long.csv").refusal


def test_a_very_wide_table_is_read():
    names = ",".join(f"S{i}" for i in range(10_000))
    Path("wide.csv").write_text(f"date,{names}\n2024-01-02,{names.replace('S', '1')}\n", "utf-8")
    assert trendcast.prices("S9999", csv="wide.csv").tolist() == [19_999]


def test_the_sheet_with_the_prices_is_chosen_over_a_longer_one():
    bonds = walk(300).sample(frac=1, random_state=0).rename("Price").rename_axis("Issued")
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["prices"]}).to_excel(book, sheet_name="Cover")
        bonds.to_excel(book, sheet_name="Holdings")
        CLOSES.to_excel(book, sheet_name="Data", startrow=3, startcol=1)
    assert_read("book.xlsx")


def test_prices_are_chosen_over_half_sorted_holdings_and_a_chart_of_growth():
    bonds = walk(900).iloc[[i * 7 % 19 + 19 * (i // 19) for i in range(893)]].rename("Price")
    with pd.ExcelWriter("book.xlsx") as book:
        bonds.to_excel(book, sheet_name="Holdings")
        walk(98, freq="D").rename("Fund").to_excel(book, sheet_name="Growth")
        CLOSES.to_excel(book, sheet_name="Data")
    assert_read("book.xlsx")


def test_a_far_stray_cell_is_named_before_it_can_take_the_memory(cli):
    CLOSES.to_excel("book.xlsx")
    book = openpyxl.load_workbook("book.xlsx")
    book.active["CV1048576"].number_format = "0.00"  # a format alone fills no cell
    book.save("book.xlsx")
    assert_read("book.xlsx")
    book.active["CV1048576"] = "x"
    book.save("book.xlsx")
    assert "row 1,048,576 and column CV" in cli("prices", "--csv", "book.xlsx").refusal


def test_a_binary_workbook_is_read():
    def record(code, layout, *values):
        return struct.pack(f"<HH{layout}", code, struct.calcsize(f"<{layout}"), *values)

    date_style = record(0xE0, "HH16x", 0, 14)
    head = record(0x809, "HH12x", 0x600, 5) + record(0xE0, "20x") + date_style
    head += record(0x85, "IHBB1s", len(head) + 17, 0, 1, 0, b"A") + record(0x0A, "")
    cells = b"".join(
        record(0x203, "HHHd", row, 0, 1, (day - pd.Timestamp("1899-12-30")).days) + record(0x203, "HHHd", row, 1, 0, p)
        for row, (day, p) in enumerate(CLOSES.items())
    )
    stream = (head + record(0x809, "HH12x", 0x600, 16) + cells + record(0x0A, "")).ljust(4096, b"\0")

    def entry(name, kind, child, start, size):
        spelled = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBxiii36xiI4x", spelled, len(spelled), kind, -1, -1, child, start, size)

    # A compound file: its header, a table of sectors, a directory, and the stream in eight sectors.
    header = struct.pack("<8s16x5H10xII4xIiIiI", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0)  # fmt: skip # noqa: E501
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2).ljust(512, b"\xff")
    directory = (entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)).ljust(512, b"\0")
    Path("book.xls").write_bytes((header + bytes(4)).ljust(512, b"\xff") + sectors + directory + stream)
    assert_read("book.xls")


def test_xml_named_xls_is_read_though_it_is_not_well_formed(cli):
    def cell(kind, value, attributes=""):
        return f'<ss:Cell {attributes}>\n<ss:Data ss:Type="{kind}">{value}</ss:Data>\n</ss:Cell>'

    def sheet(*rows):
        table = "".join(f"<ss:Row>{row}</ss:Row>" for row in rows)
        return f"<ss:Worksheet><ss:Table>{table}</ss:Table></ss:Worksheet>"

    names = cell("String", "As Of") + cell("String", "Notes", 'ss:MergeAcross="1"') + cell("String", "NAV")
    rows = [cell("DateTime", day.isoformat()) + cell("Number", p, 'ss:Index="4"') for day, p in CLOSES.items()]
    holdings = sheet(*[cell("String", "AT&T &euml; <1%", 'ss:HRef="?a=1&b=2"') + cell("Number", 5)] * 99)
    text = f'\ufeff\ufeff<?xml version="1.0"?><ss:Workbook><ss:Style></Style>{holdings}{sheet(names, *rows)}'
    Path("fund.xls").write_text(text + "</ss:Workbook>", "utf-8")
    assert_read("fund.xls")
    Path("fund.xls").write_text(text[:-500], "utf-8")
    assert "cut off" in cli("prices", "--csv", "fund.xls").refusal


def test_a_web_page_named_xls_is_read_if_it_has_a_table(cli):
    Path("page.xls").write_text(CLOSES.reset_index().to_html(index=False, float_format="{:.4f}".format), "utf-8")
    assert_read("page.xls")
    Path("page.xls").write_text("<!DOCTYPE html><p>Please log in", "utf-8")
    assert "web page" in cli("prices", "--csv", "page.xls").refusal
