from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import trendcast
from made_up import walk
from trendcast.sources.files.price_file import PriceFile

CLOSES = walk(70, end="2024-01-19", first=1010).round(2)


def read(text, symbol=None, encoding="utf-8", **options):
    Path("prices.csv").write_bytes(text.encode(encoding))
    return trendcast.prices(symbol, csv="prices.csv", **options)


def assert_same(found, expected=CLOSES):
    pd.testing.assert_series_equal(found, expected, check_exact=True)


def lines(template, closes=CLOSES):
    return "".join(
        template.format(d=day, p=price, low=price - 9, half=price / 2) + "\n" for day, price in closes.items()
    )


DATES = [
    *map(lambda spelling: lambda day: day.strftime(spelling), [
        "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%y-%m-%d", "%d-%b-%y", "%b %d, %Y",
        "%A, %d %B %Y", "%m/%d/%Y 4:00 PM", "%Y-%m-%dT00:00:00+11:00", "%Y-%m-%d 23:00:00-05:00", "%Y. %m. %d.",
        "%A, %B %d, %Y", "%d%b%Y", "%d/%m/%Y 16.00.00", "%Y/%m/%d(月)", "%y%m%d", "%d%m%Y", "'%Y-%m-%d",
        "%Y-%m-%d,三",
    ]),
    lambda day: f"{day.year}年{day.month}月{day.day}日",
    lambda day: f"{day.year - 1911}/{day:%m/%d}",
    lambda day: f"{day:%d.%b%Y}".replace("Dec", "Dez.").replace("Jan", "Jänner"),
    lambda day: f"{day.year - 1911}{day:%m%d}",
    lambda day: str(day.tz_localize("Asia/Tokyo").tz_convert("UTC")),
    lambda day: f"{day.tz_localize('Europe/Berlin').tz_convert('UTC'):%Y-%m-%dT%H:%M:%S.000Z}",
    lambda day: str((day - pd.Timestamp("1899-12-30")).days),
    lambda day: str(int(day.tz_localize("Australia/Sydney").timestamp())),
    lambda day: str(int((day + pd.Timedelta(hours=10)).tz_localize("Australia/Sydney").timestamp())),
    lambda day: str(1000 * int((day + pd.Timedelta(hours=20)).tz_localize("America/New_York").timestamp())),
]  # fmt: skip
NUMBERS = [
    str,
    "{:,.2f}".format,
    "${:,.2f}".format,
    "{:.5E}".format,
    lambda price: f"{price:.2f}".replace(".", ","),
    lambda price: f"{price:,.2f} €".translate(str.maketrans(",.", ".,")),
    lambda price: f"{price:,.2f}".translate(str.maketrans(",.", "\u202f,")),
    lambda price: f"CHF {price:,.2f}".replace(",", "'"),
]


@pytest.mark.parametrize("date", DATES)
@given(
    number=st.sampled_from(NUMBERS),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    header=st.sampled_from(["Close", "CLOSE*", "Último", "Zamknięcie", "終値", "Close (USD)", "4. close"]),
    changes=st.sets(st.sampled_from(["reversed", "title", "footer", "blanks", "date last"])),
)
def test_a_file_reads_the_same_however_it_was_saved(date, number, separator, encoding, ending, header, changes):
    rows = [[date(day), number(price + 1), number(price)] for day, price in CLOSES.items()]
    rows = [["Date", "High", header], *(rows[::-1] if "reversed" in changes else rows)]
    if "date last" in changes:
        rows = [row[::-1] for row in rows]
    if "blanks" in changes:
        rows[9:9] = [[], ["", "", ""]]
    rows = [["Closing prices, daily"], ["As of:", "Jan 19, 2024"], []] * ("title" in changes) + rows
    rows += [[], ["Downloaded on 2024-01-20"]] * ("footer" in changes)
    text = ending.join(separator.join(f'"{cell}"' if separator in cell else cell for cell in row) for row in rows)
    assert_same(read(text, encoding=encoding))


@pytest.mark.parametrize(
    ("header", "template", "symbol"),
    [
        ("", "{d:%Y-%m-%d},{p}", None),
        ("observation_date,SP500", "{d:%Y-%m-%d},{p}", None),
        ("Date,Adj Close,Close,Prev Close", "{d:%Y-%m-%d},{half},{p},{low}", None),
        ("Date,Price,Open,Change %", "{d:%Y-%m-%d},{p},{low},1.2%", None),
        ("Index,X.Open,X.Close,X.Adjusted", "{d:%Y-%m-%d},{low},{p},{half}", None),
        (",Date,Close", "7,{d:%Y-%m-%d},{p}", None),
        ("<TICKER>,<DATE>,<TIME>,<CLOSE>,<VOL>", "^X,{d:%Y%m%d},000000,{p},1700000000", None),
        ("realtime_start,date,value", "2024-02-01,{d:%Y-%m-%d},{p}", None),
        ("Price,Close,Close,Low,Low\nTicker,A,B,A,B\nDate,,,,", "{d:%Y-%m-%d},{half},{p},1,{low}", "b"),
        ("Ticker,A,A,B,B\nPrice,Low,Close,Low,Close\nDate,,,,", "{d:%Y-%m-%d},1,{half},{low},{p}", "B"),
        ("Date,Close_A,Close_^B,Open_A", "{d:%Y-%m-%d},{half},{p},1", "^B"),
        ("Date,AAPL,LOW,NAV,MSFT,KO", "{d:%Y-%m-%d},1,{p},{half},2,3", "LOW"),
        ("Date,SP500,CPI", "{d:%Y-%m-%d},{p},300", "SP500"),
        ("Index,Date,Close", "GOLD,{d:%Y-%m-%d},{half}\nSP500,{d:%Y-%m-%d},{p}", "SP500"),
        ("Fonds;Datum;Kurs", "Eins;{d:%d.%m.%Y};{half}\nZwei;{d:%d.%m.%Y};{p}", "zwei"),
        ("code,date,close", "7203,{d:%Y-%m-%d},{p}\n6758,{d:%Y-%m-%d},{half}", "7203"),
        ("date,close,name", "{d:%Y-%m-%d},{p},A|B; C", None),
        ("Date,BAS.DE,SAP.DE", "{d:%Y-%m-%d},{p},{half}", "BAS.DE"),
        ("Date,HD,LOW", "{d:%Y-%m-%d},{half},{p}", "LOW"),
        ("Date,Open,High,Low,Price", "{d:%Y-%m-%d},1,2,{low},{p}", "LOW"),
        ("Date,Growth,Value", "{d:%Y-%m-%d},{p},{half}", "Growth"),
        ("Date,World High Dividend,World Small Cap,World", "{d:%Y-%m-%d},1,{p},{half}", "World Small Cap"),
        ("Date,Gold Price,Silver Close", "{d:%Y-%m-%d},{p},{half}", "Gold"),
        ("Field,Last Price,\nDate,SPX,NDX", "{d:%Y-%m-%d},{half},{p}", "NDX"),
        ("Index Level :,Price\nCurrency :,USD\n\nDate,WORLD,EM", "{d:%Y-%m-%d},{half},{p}", "EM"),
        (
            ",SPX Index,NDX Index\n,Last Price,Last Price\nDates,PX_LAST,PX_LAST",
            "{d:%Y-%m-%d},#N/A N/A,{p}",
            "NDX Index",
        ),
        ("Price,Close,,Low,\nTicker,A,B,A,B\nDate,,,,", "{d:%Y-%m-%d},{half},{p},1,{low}", "B"),
        ("Date,Open,High,Low,LTP,Volume,Value", "{d:%Y-%m-%d},1,2,{low},{p},5,9", None),
        ("Date,Last Traded Price,Average Price", "{d:%Y-%m-%d},{p},{half}", None),
        (
            ";KEY;KEY_FLAGS\nEinheit;USD\nKategorie;X\nQuelle;Y\nStand vom;31.01.2024 15:58:03 Uhr",
            "{d:%Y-%m-%d};{p};ok",
            None,
        ),
        ("v,o,c,h,l,t", "5,1,{p},2,{low},{d:%Y-%m-%d}", None),
        ("Date,Total Returns Index", "{d:%Y-%m-%d},{p}", None),
        ("Date,series,close", "{d:%Y-%m-%d},EQ,{p}", "RELIANCE"),
        (
            "Date,Close Close price adjusted for splits.,Adj Close Adjusted close price adjusted for dividends.",
            "{d:%Y-%m-%d},{p},{half}",
            None,
        ),
        ("PERMNO,date,PRC,RET,SHROUT", "10001,{d:%Y-%m-%d},{half},1,2\n10002,{d:%Y-%m-%d},{p},1,2", "10002"),
        ("Date,Index Value,Net Change", "{d:%Y-%m-%d},'{p},1", None),
        ("Ngày,Lần cuối,Mở,Cao,Thấp,% Thay đổi", "{d:%Y-%m-%d},{p},1,2,{low},1%", None),
        *[
            (f"Date,{name}", "{d:%Y-%m-%d},{p}", None)
            for name in (
                "Dow Jones Industrial Average",
                "WORLD Standard (Large+Mid Cap)",
                "Net Return",
                "Absolute Return",
                "World High Dividend Yield",
                "S&P 500 Low Volatility",
            )
        ],
        ("Date,EXI,VIX Close", "{d:%Y-%m-%d},{p},{half}", "EXI"),
        ("Date,EXI,VIX Close", "{d:%Y-%m-%d},{half},{p}", "VIX"),
        ("Date,SPX Close,NYSE Volume", "{d:%Y-%m-%d},{p},5", None),
        ("Date,Open,High,Low,Closing Index Value,P/E", "{d:%Y-%m-%d},1,2,{low},{p},20", None),
        ("Date,Index,Inflation", "{d:%Y-%m-%d},{p},0.3", None),
        ("Date,CPI,Annual inflation rate (%)", "{d:%Y-%m-%d},{p},0.3", None),
        ("As Of,NAV per Share,Ex-Dividends,Shares Outstanding,Non-FV NAV", "{d:%Y-%m-%d},{p},--,9,{low}", None),
        ("As Of,Currency,NAV,Total Net Assets,Fund Return Series", "{d:%d/%b/%Y},USD,{p},9,{low}", None),
        ("日期Date,指数代码Index Code,开盘Open,收盘Close,样本数量ConsNumber", "{d:%Y%m%d},000300,1,{p},300", None),
        ("日期,成交股數,成交金額,發行量加權股價指數,漲跌點數", "{d:%Y/%m/%d},1,2,{p},3", None),
        ("日付,前日終値,調整後終値,終値", "{d:%Y/%m/%d},{low},{half},{p}", None),
        ("FREQ,REF_AREA,UNIT_MULT,TIME_PERIOD,OBS_VALUE,OBS_PRE_BREAK", "D,CH,0,{d:%Y-%m-%d},{p},", None),
        ("REF_AREA,DECIMALS,TIME_PERIOD,OBS_VALUE", "CH,4,{d:%Y-%m-%d},{p}\nGB,4,2001-01-02,5", "CH"),
        *[
            ("ISIN;X1;X2\nSYMBOL;A;B\nNAME;A PR;B TR\nDATE;Close;Close", "{d:%d.%m.%Y};{half};{p}", symbol)
            for symbol in ("B", "X2", "b tr")
        ],
        (",Comp.,,Real\n,Stock,Dividend,Stock\nDate,P,D,Price", "{d:%Y-%m-%d},{p},1,{half}", "Comp. Stock P"),
        ('"X.Open" "X.Close"', '"{d:%Y-%m-%d}" {low} {p}', None),
        ("Open,Close,Volume", "{d:%Y-%m-%d},{low},{p},5", None),
        ("Date\tClose\tVolume", "7\t{d:%Y-%m-%d}\t{p}\t5", None),
        ("Year,Month,Day,Close", "{d.year},{d.month},{d.day},{p}", None),
        ("Kurse\nTag;Monat;Jahr;Kurs", "{d.day};{d:%b};{d.year};{p}", None),
        ("Year,Month,Date,Close", "{d.year},{d.month},{d:%Y-%m-%d},{p}", None),
        ("Date,O,H,L,C", "{d:%Y-%m-%d},1,2,{low},{p}", None),
        ("Date,NAV,Shares Outstanding,NAV per Share", "{d:%Y-%m-%d},9000,5,{p}", None),
        ("Date,NAV,Units,Unit Price", "{d:%Y-%m-%d},9000,5,{p}", None),
        ("Date,Net Asset Value,Value per unit", "{d:%Y-%m-%d},9000,{p}", None),
        ("Fund Code;Net Asset Value;Units;Date", "77;{p};5;{d:%d-%b-%Y}", None),
        ("REF_DATE,UNIT_ID,COORDINATE,VALUE,DECIMALS", "{d:%Y-%m-%d},17,2.2,{p},1", None),
        ("基準日,基準価額(円),分配金再投資基準価額(円),純資産(億円)", "{d:%Y%m%d},{p},{half},5", None),
        ("日期,收盘价(元),成交额(百万)", "{d:%Y-%m-%d},{p},5", None),
        ("指数代码,交易日期,收盘指数", "000001,{d:%Y-%m-%d},{p}", None),
        ("Date;Open;High;Low;Close;Volume", "{d:%Y-%m-%d};1;2;{low};{p};5;{half}", None),
        ("Title: An index\n\nDATE VALUE", "{d:%Y-%m-%d}  {p}", None),
        ("date close", "{d:%Y-%m-%d}   {p}", None),
        ("date,close", "{d:%Y-%m-%d},{p}\n{d:%Y-%m-%d},{p}", None),
    ],
)
def test_vendors_layouts(header, template, symbol):
    assert_same(read(f"{header}\n{lines(template)}", symbol))


@pytest.mark.parametrize(
    ("encoding", "header", "sign"),
    [
        ("cp1252", "Fecha;Último;Máximo", "£"),
        ("cp1251", "Дата;Цена;Объем", ""),
        ("cp932", "日付;終値;出来高", ""),
        ("cp932", "データ日付;終値;安値", ""),
        ("cp1252", "Date;Close;Volume", "€"),
        ("cp1252", "Date;Close;Volume", "£"),
        ("cp1250", "Data;Zamknięcie;Najwyższy", ""),
        ("gbk", "日期;收盘价;最高价;最低价;开盘价;前收盘;涨跌额", ""),
        ("cp950", "日期;收盤指數;最高指數;最低指數;開盤指數", ""),
        ("cp949", "날짜;종가;시가", ""),
    ],
)
def test_windows_encodings(encoding, header, sign):
    assert_same(read(header + "\n" + lines("{d:%Y-%m-%d};" + sign + "{p};5"), encoding=encoding))


@pytest.mark.parametrize("guess", ["cp1250", "cp1251", "cp932"])
@pytest.mark.parametrize(
    ("saved", "december", "number"),
    [("cp1252", "déc.", "£{p}"), ("cp1252", "déc.", "{p} €"), ("utf-8", "Dec", "€{p}")],
)
def test_dates_and_numbers_survive_a_wrongly_guessed_encoding(monkeypatch, guess, saved, december, number):
    monkeypatch.setattr("trendcast.sources.files.opening.ENCODINGS", [guess])
    assert_same(read("Date;Close\n" + lines("{d:%d %b %Y};" + number).replace("Dec", december), encoding=saved))


@pytest.mark.parametrize("direction", [1, -1])
def test_two_digit_years_unwind_over_more_than_a_century(direction):
    closes = walk(1800, freq="ME").round(2)
    assert_same(read("date,close\n" + lines("{d:%m/%d/%y},{p}", closes.iloc[::direction])), closes)


@pytest.mark.parametrize(
    "spelling", ["%d/%m/%Y", "%m/%d/%Y", "%Y-%m", "%b %Y", "%b-%y", "%Y%m", "%Y.%m", "%Ym%m", "%Y-M%m", "%Y%b"]
)
def test_first_days_of_months_are_not_read_as_days_of_january(spelling):
    closes = walk(40, freq="MS").round(2)
    assert_same(read("date,close\n" + lines("{d:" + spelling + "},{p}", closes)), closes)


@pytest.mark.parametrize(
    ("freq", "header", "template"),
    [
        ("YS", "Year,close", "{d.year}"),
        ("YS", "TIME_PERIOD,close", "{d.year}"),
        ("YS", "", "{d.year}"),
        ("YS", "UPDATED,TIME_PERIOD,close", "15/02/24 23:00:00,{d.year}"),
        ("QS", "period,close", "{d.year}-Q{d.quarter}"),
        ("MS", "year,month,close", "{d.year},{d.month}"),
        ("MS", "Year,Month,Date,SPX", "{d.year},{d.month},{d:%Y %b}"),
    ],
)
def test_years_quarters_and_months_are_dated_at_their_first_day(freq, header, template):
    closes = walk(15, freq=freq).round(2)
    assert_same(read(f"{header}\n" + lines(template + ",{p}", closes)), closes)


def test_months_are_read_without_the_years_and_quarters_that_sum_them_up():
    closes = walk(40, freq="MS").round(2)
    summaries = "Title,Prices\nReleased,20-03-2024\n2021,5\n2022,6\n2022 Q1,7\n2022 Q2,8\n"
    assert len(read("date,close\n2019-Q4,5\n" + lines("{d:%Y-%m},{p}", closes))) == 41
    assert_same(read(summaries + lines("{d:%Y %b},{p}", closes)), closes)


def test_taiwanese_years_run_on_from_two_digits_to_three():
    assert read("date,close\n99/12/31,5\n100/01/03,6\n").index.year.tolist() == [2010, 2011]
    assert read("日期,收盤指數\n97/02/29,5\n").index.tolist() == [pd.Timestamp("2008-02-29")]


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "America/New_York"])
def test_each_series_stamped_in_utc_has_its_own_zone(zone):
    stamped = {each: CLOSES.tz_localize(each).tz_convert("UTC") for each in ("Asia/Tokyo", "America/New_York")}
    assert_same(read(pd.DataFrame(stamped).to_csv(), zone))


def test_three_decimals_beside_american_dates_are_a_fraction():
    assert read("Date\tWORLD\nDec 31, 1969\t100.000\nJan 30, 1970\t94.455\n").tolist() == [100, 94.455]


@pytest.mark.parametrize(
    ("freq", "zone"), [("MS", "Europe/Berlin"), ("W-FRI", "Asia/Tokyo"), ("BME", "America/New_York")]
)
def test_unix_times_at_local_midnight_keep_their_dates_in_sparse_files(freq, zone):
    closes = walk(40, freq=freq).round(2)
    stamps = closes.index.tz_localize(zone).as_unit("ms").asi8 * ([1] * 20 + [1000] * 20)  # the unit may change
    assert_same(read(closes.set_axis(pd.Index(stamps, name="time")).to_csv()), closes)


@pytest.mark.parametrize(
    ("header", "row", "cause"), [("Date,AAA,BBB", "5,", "is empty"), ("Date,A.Open,A.Close", "5,6", "holds A")]
)
def test_a_symbol_is_never_given_another_series_prices(header, row, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        read(f"{header}\n2024-01-30,{row}\n", "BBB")


def test_what_the_data_cannot_settle_needs_an_option():
    text = "date;close\n01/02/2024;1.234\n01/03/2024;1.240\n"
    with pytest.raises(trendcast.TrendcastError, match="`day_first` or `month_first`"):
        read(text, decimal=".")
    with pytest.raises(trendcast.TrendcastError, match="`decimal"):
        read(text, day_first=True)
    assert read(text, day_first=True, decimal=",").to_dict()[pd.Timestamp("2024-03-01")] == 1240
    assert read(text, month_first=True, decimal=".").to_dict()[pd.Timestamp("2024-01-03")] == 1.24


@pytest.mark.parametrize("level", [1.19, 10.2, 17.6])
def test_prices_with_four_decimals_are_not_months(level):
    closes = (level + CLOSES / 1e5).round(4)
    assert_same(read("date,close\n" + lines("{d:%Y-%m-%d},{p:.4f}", closes)), closes)


def test_a_stray_run_of_separators_adds_no_columns():
    assert_same(read("date,close\n" + lines("{d:%Y-%m-%d},{p}").rstrip() + "," * 200_000 + "\n"))


def test_a_number_in_another_column_settles_the_decimal_mark():
    assert read('Data,Último,Vol.\n13.08.2023,119.380,"8,73M"\n').tolist() == [119_380]


def test_rows_with_no_price_are_skipped_and_dated(cli):
    cells = ["null", "10", "", ".", "0", "#N/A", "11"]
    assert read("date,close\n" + "".join(f"2024-01-1{i},{cell}\n" for i, cell in enumerate(cells))).tolist() == [10, 11]
    assert "no price are skipped: 2024-01-10, 2024-01-12 to 2024-01-15." in cli("prices", "--csv", "prices.csv").err


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("Date,Close,Adj Close,Volume", "{half},{p},5"),
        ("timestamp,4. close,5. adjusted close,7. dividend amount", "{half},{p},0"),
        ("Price,Adj Close,Adj Close,Close,Close\nTicker,A,B,A,B\nDate,,,,", "1,{p},2,{half}"),
        ("Ticker,A,A,B,B\nPrice,Close,Adj Close,Close,Adj Close\nDate,,,,", "1,2,{half},{p}"),
        ("Date,Close_A,Close_B,Adj Close_A,Adj Close_B", "1,{half},2,{p}"),
        ("基準日,基準価額(円),分配金再投資基準価額(円)", "{half},{p}"),
        ("Index,A.Close,A.Adjusted,B.Close,B.Adjusted", "1,2,{half},{p}"),
        ("date,ticker,close,adjOpen,adjClose", "B,{half},1,{p}\n{d:%Y-%m-%d},A,1,2,3"),
    ],
)
def test_dividends_come_from_the_adjusted_close(header, template):
    assert_same(read(f"{header}\n" + lines("{d:%Y-%m-%d}," + template), "B"), CLOSES / 2)
    plain, adjusted = (PriceFile(Path("prices.csv"), adjusted=each).history("B") for each in (False, True))
    assert adjusted.closes.tolist() == CLOSES.tolist()
    assert (plain.source.dividends, adjusted.source.dividends) == (None, True)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Date,Close,Adj Open,Adj Factor", "no adjusted close"),
        ("Date,A,B,Split Adjusted Price", "no adjusted close"),
        ("Date,A Close,A Adj Close,B Close", "no series B"),
    ],
)
def test_dividends_are_refused_without_an_adjusted_close(header, cause):
    with pytest.raises(trendcast.TrendcastError, match=cause):
        read(f"{header}\n2024-01-02,5,6,7\n", "B", dividends=True)


@pytest.mark.parametrize(("header", "column"), [("Date,Open,Adj Close", None), ("Date,Close,Adj Close", "adj close")])
def test_an_adjusted_close_is_known_to_hold_dividends_however_it_was_chosen(header, column):
    Path("prices.csv").write_text(f"{header}\n2024-01-02,5,6\n", "utf-8")
    assert PriceFile(Path("prices.csv"), column).history().source.dividends is True


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\n", "is empty"),
        ("date,close\n", "no rows"),
        ("date,volume\n2024-01-02,5\n", "no close column"),
        ("date,AAPL.Open\n2024-01-02,5\n", "no close column"),
        ("date,AAPL Market Cap\n2024-01-02,5\n", "no close column"),
        ("date,Daily Return\n2024-01-02,5\n", "no close column"),
        ("Date,EXI,VIX Close\n2024-01-02,5,6\n", "2 series: EXI, VIX"),
        ("Date,Nikkei Average,VIX Open,VIX High,VIX Low,VIX Close\n2024-01-02,5,6,6,6,6\n", "2 series"),
        ("Date,SPX,Stock Price\n2024-01-02,5,6\n", "2 series"),
        ("Date,SPX,EUR Close\n2024-01-02,5,6\n", "2 series"),
        ("Date,SPX,SPX %,NKY,Gold Price\n2024-01-02,5,1,6,7\n", "Gold Price"),
        ("Date,Open,High,Low,Price,VIX Close\n2024-01-02,5,5,5,5,6\n", "2 series"),
        (",S&P,,\n,Comp.,Dividend,Real\nDate,P,D,Price\n2024.01,5,1,6\n", "S&P Comp. P, Dividend D, Real Price"),
        ("Tag,Close\n2024-01-02,1,234.5\n2024-01-03,1,235.5\n", "line 2: there are more values"),
        ("date,open,high\n2024-01-02,5,6\n", "no close column"),
        ("2024-01-02,5,6\n2024-01-03,5,6\n", "no header"),
        ("name,close\nAnn,5000\nBob,6000\n", "no column of dates"),
        ("Date,Index Level,Market Value\n2024-01-02,5,6\n", "2 series"),
        ("Date,SPX,Date,NKY\n2024-01-02,5,2024-01-04,6\n2024-01-03,5,2024-01-05,6\n", "different date columns"),
        ("Date Adj Close Volume\n2024-01-30 4924.97 500\n", "line 2: there are fewer values"),
        ("Date,Close,Volume\n2024-01-30,4924.97,5\n2024-01-31,48", "line 3: the file is cut off"),
        (",Close\n3000,104.5\n3001,105.5\n3002,106.5\n", "no column of dates"),
        ("date,close\n2023-12-15,5\n1023-12-18,6\n", "line 3: 1023-12-18 is over a century"),
        ("date,close\n2023-12-15,5\n0001-01-01,6\n", "line 3"),
        ("date,close\n2023-11-01,5\n2023-12-01,5\n13/01/2023,6\n", "swapped by a spreadsheet"),
        ("Date,Bid Price,Offer Price\n2024-01-02,5,6\n", "no close column"),
        ("Date,C,GE,H,L,O\n2024-01-02,5,6,7,8,9\n", "5 series"),
        ("Date,P,D,Rate,Price\n2024.01,5,1,2,6\n", "series: P, D"),
        ("Date,A,B,B\n2024-01-02,5,6,7\n", "several columns named 'B'"),
        ("Date;Close\n2024-01-02;5;6\n", "line 2: there are more values"),
        ("Date,Open,High,Low,Close,Volume\n2024-01-02,1,005,6,4,5,9\n", "line 2: there are more values"),
        ("date,A,B\n2024-01-02,5,6\n", "2 series: A, B"),
        ("date,close,close\n2024-01-02,5,6\n", "several columns named 'close'"),
        (
            "date,close\n2024-01-02,10\n\n2024-01-02,11\n",
            "line 4: 2024-01-02 has the price 11.0 here and 10.0 on line 2",
        ),
        ("date,close\n2024-01-02,10\n2024-01-03,1O.5\n", "line 3: '1O.5' is not a number"),
        ("date,close\n2024-01-02,10.5\n2024-01-03,10.5.1\n", "line 3: '10.5.1' is not a number"),
        ("date;close\n2024-01-02;10.5\n2024-01-03;10,5\n2024-01-04;10.6\n", "line 3: '10,5'"),
        ("date,close\n2024-01-02,10\n2024-01-03,(11)\n", "line 3: the price -11.0 is negative"),
        ("date,close\n2024-01-02,999.5\n2024-01-03,1,001.5\n", "line 3: there are more values"),
        ("date,close\n2024-01-02,998\n2024-01-03,1.002\n", "line 3: '1.002' could be two"),
        ("date,close\n2024-01-02,10\n2024-02-30,11\n", "line 3: '2024-02-30' is not a date"),
        ("date,close\n2O24-01-02,10\n2024-01-03,11\n", "line 2: '2O24-01-02' is not a date"),
        ("date,close\n2024-01-02,10\n,11\n2024-01-04,12\n", "line 3: '' is not a date"),
        ("date,close\n2024-01-02,10\n2024-01-03,11\n2024-1O-04,12\n", "line 4"),
        ("date,close\n13/01/2024,10\n14/01/2024,10\n01/15/2024,11\n", "line 4: '01/15/2024' is not a date"),
        ("date,close\n2024-01-02,10\n2024-07-03,11\n", "line 3: 2024-07-03 is in the future"),
        ("date,close\n06/13/24,10\n06/14/24,10\n06/28/24,11\n", "line 4: 2024-06-28 is in the future"),
        ('date,close\n2024-01-02,"10\n2024-01-03,11\n', "line 2: a quotation mark"),
        ("time,close\n" + "".join(f"2024-01-02 1{hour}:00,1{hour}\n" for hour in range(6)), "intraday"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, clock, text, cause):
    clock("2024-06-14T22:00Z")
    Path("bad.csv").write_bytes(text.encode())
    assert cause in cli("prices", "--csv", "bad.csv").refusal


def test_gaps_and_small_spikes_are_reported_and_left_as_they_are(cli):
    closes = CLOSES.drop(CLOSES.index[10:30])
    closes.iloc[30] *= 2
    closes.iloc[40:] *= 0.67  # a real crash does not reverse
    closes.to_csv("odd.csv")
    done = cli("prices", "--csv", "odd.csv")
    assert done.table.close.tolist() == closes.tolist()
    assert f"these dates: {closes.index[9]:%Y-%m-%d} to {closes.index[10]:%Y-%m-%d}" in done.err
    assert f"kept: {closes.index[30]:%Y-%m-%d} ({closes.iloc[30]:.6g})." in done.err
