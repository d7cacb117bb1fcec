"""What vendors and languages call things. Words are in the form that `plain` gives them."""

import re
import unicodedata
from functools import lru_cache


def plain(text: str) -> str:
    """Lower case, without accents, and with single spaces for all punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i").replace("%", " percent "))
    return " ".join(re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c))))


def _words(text: str) -> list[str]:
    return [plain(word) for word in text.split()]


def _word_set(text: str) -> set[str]:
    return set(_words(text))


# In order of preference: a file with both `Close` and `Last` means the first.
_SURE_CLOSE = _words("""
    close closing closeprice clos schluss schlusskurs cierre clôture fechamento chiusura zamknięcie slot slotkoers
    stängning stängningskurs slutkurs sluttkurs lukkekurs päätös kapanış закрытие закрытия κλείσιμο prccd obsvalue
    終値 收盘 收盘价 收盤 收盤價 收市 종가 settle settlement last ltp
""")
_LIKELY_CLOSE = _words("""
    zuletzt letzter último dernier ostatnio laatste senaste viimeisin şimdi terakhir cuối τελευταίο ล่าสุด سعر שער
    nav nettoinventarwert liquidative liquidativo 基準価額 净值 淨值
    price prices prc kurs precio preço prix cours prezzo koers cena fiyat цена 価格 价格 현재가 netassetvalue
""")
_CLOSE = [*_SURE_CLOSE, *_LIKELY_CLOSE]
NO_RANK = 2 * len(_CLOSE)  # of a label that names no close, plain or adjusted
ADJUSTED = _word_set("adj adjusted adjclose ajustado ajusté bereinigt 調整後 复权 前复权 后复权 分配金再投資")
_OTHER_ADJUSTMENTS = _word_set("seasonally cyclically risk factor")
_OTHER_FIELDS = _word_set("""
    open opening high low prev previous prior average avg volume vol tickvol openint turnover trades shares amount
    change chg percent pct return returns yield dividend dividends split splits spread bid ask offer vwap cap id
    eröffn eröffnung erster hoch tief volumen umsatz stücke apertura máximo mínimo var abertura máxima mínima
    ouverture ouv haut bas massimo minimo otwarcie wolumen объем откр макс мин time date inflation yoy mom
    decimals coordinate
    始値 高値 安値 前日 出来高 开盘 開盤 最高 最低 前收 昨收 涨跌 漲跌 成交 시가 고가 저가 거래량
""")
_AMOUNTS = _word_set("volume turnover percent pct change chg inflation")  # of something, wherever the word stands
# Parts of the names of indices, where they mean no field.
_IN_NAMES = re.compile(
    r"\b(?:(?:total|net|gross|price|excess) returns?|(?:small|mid|large) cap|high (?:dividend yield|dividend|yield))\b"
)
_FILLERS = _word_set("""
    price net outstanding daily monthly annual log rate trading traded stock market in of mln m k ma px ex
    指數 指数 量 股數 金額 筆數 點數
""")
_UNSPECIFIC = _word_set("per share unit value valeur valor level official de di lần fiyatı 单位 單位 价 價 円 元")
DATE = _word_set("""
    date dates time t timestamp datetime day month period unix epoch datum fecha data dato tarih дата 日付 日期 날짜
""")
YEAR = _word_set("year yr yyyy jahr année año ano anno jaar år rok год 年 年份 년")
MONTH = _word_set("month mon mo mm period monat mois mes mese maand månad miesiąc месяц 月 月份 월")
DAY = _word_set("day dd date tag jour día giorno dag dzień день 日 일")
SYMBOL = _words("ticker tickers symbol symbols tic permno code isin")  # which may be numbers, as in Tokyo
SERIES_NAME = _words("index instrument security stock asset name")
SERIES_KEY = ["key", "series key", "series code", "series id", "ref area"]  # of statistics offices
_SUMMARY = _word_set("total totals sum mean average median sd stdev summe gesamt mittelwert somme moyenne suma")

# What Windows saves in the places that these words come from.
ENCODINGS = "ascii utf_8 utf_16 cp1252 cp1250 cp1251 cp1254 cp932 gb18030 cp950 cp949".split()

NO_VALUE = {"", *". - -- --- – — null none nan na n/a n.a. nd #n/a <na>".split()}
CURRENCIES = """
    USD EUR GBP GBX JPY CHF CAD AUD NZD HKD SGD CNY INR KRW BRL MXN ZAR SEK NOK DKK PLN CZK HUF TRY RUB
    US$ CA$ AU$ NZ$ HK$ R$ C$ A$ S$ kr. kr zł Kč Ft Rs. Rs Fr. pts $ € £ ¥ ₹ ₩ ₽ ₺ ₪ 円 元
""".split()

_MONTH_NAMES = """
    january januar jänner janvier enero janeiro gennaio januari styczeń stycznia января
    february februar février febrero fevereiro febbraio februari luty lutego февраля
    march märz mrz mars marzo março maart mrt marzec marca марта
    april avril abril aprile kwiecień kwietnia апреля
    may mai mayo maio maggio mei maj maja мая
    june juni juin junio junho giugno czerwiec czerwca июня
    july juli juillet julio julho luglio lipiec lipca июля
    august août agosto augustus augusti sierpień sierpnia августа
    september septembre septiembre setembro settembre wrzesień września сентября
    october oktober octobre octubre outubro ottobre październik października октября
    november novembre noviembre novembro listopad listopada ноября
    december dezember décembre diciembre dezembro dicembre grudzień grudnia декабря
"""
_MONTHS = [_words(line) for line in _MONTH_NAMES.strip().splitlines()]


def month_number(word: str) -> int:
    """From a month's name, or three letters or more of it. 0 if it names no one month."""
    start = plain(word)
    found = [number for number, names in enumerate(_MONTHS, 1) if any(name.startswith(start) for name in names)]
    if not found and word[0].isascii():  # a wrongly guessed encoding garbles an accented letter, and maybe the next
        garbled = re.compile(r"\b" + re.sub("[^a-z]+", "[äéû].?", word.lower()))
        found = [number for number, line in enumerate(_MONTH_NAMES.strip().splitlines(), 1) if garbled.search(line)]
    return found[0] if len(found) == 1 and len(word.encode()) >= 3 else 0


_CURRENCY_WORDS = {plain(sign) for sign in CURRENCIES if len(sign) == 3}
_KNOWN = {*_CLOSE, *ADJUSTED, *_OTHER_FIELDS, *_FILLERS, *_UNSPECIFIC, *_CURRENCY_WORDS}
# Chinese and Japanese put no spaces between words, nor before a translation.
_UNSPACED = sorted((word for word in _KNOWN | DATE if "\u3040" < word < "\ua000"), key=len, reverse=True)
_WORD_IN_SCRIPT = "(" + "|".join(_UNSPACED) + "|[0-9a-z\u00df-\u024f]+)"


@lru_cache(maxsize=100_000)
def words_of(label: str) -> tuple[str, ...]:
    text = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label[:200]))
    text = text.replace("obs value", "obsvalue").replace("net asset value", "netassetvalue")
    text = text.replace("dividend adj", "adj")
    return tuple((text if text.isascii() else re.sub(_WORD_IN_SCRIPT, r" \1 ", text)).split())


def _name_of(label: str) -> tuple[str, ...]:
    """The words, without a footnote."""
    words = words_of(label)
    return words[:2] if len(words) > 5 else words


def close_rank(label: str) -> int:
    """Lower for a likelier name of the close. An adjusted close comes after every plain one."""
    words = _name_of(label)
    ranks = [_CLOSE.index(word) for word in words if word in _KNOWN and word in _CLOSE]
    adjusted = not ADJUSTED.isdisjoint(words) and _OTHER_ADJUSTMENTS.isdisjoint(words)
    if not (ranks or adjusted) or not _OTHER_FIELDS.isdisjoint(words):
        return NO_RANK
    return min(ranks, default=0) + len(_CLOSE) * adjusted


def is_adjusted_close(label: str) -> bool:
    return len(_CLOSE) <= close_rank(label) < NO_RANK


def subject_of(label: str) -> frozenset[str]:
    """What a column is about: the VIX in `VIX Close`, and nothing in `4. Close Price (USD)`."""
    words = _name_of(label)
    leading = {*words[:1]} & {"stock", "market", *_CURRENCY_WORDS}
    return frozenset(leading | {word for word in words if word not in _KNOWN and (len(word) > 1 or word.isalpha())})


def is_unit_price(label: str) -> bool:
    words = {*words_of(label)}
    return len(words) > 1 and bool(words & {"per", "unit"}) and words <= _KNOWN - _OTHER_FIELDS - ADJUSTED


def is_sure_close(rank: int) -> bool:
    return rank < NO_RANK and rank % len(_CLOSE) < len(_SURE_CLOSE)


def _field_words(label: str) -> list[str]:
    return [word for word in _IN_NAMES.sub("name", " ".join(words_of(label))).split() if word not in _FILLERS]


def is_other_field(label: str) -> bool:
    """Like `Daily Volume` and `Fund Code`, and unlike `MSCI World Small Cap`."""
    words = _field_words(label)
    if len(words) > 1 and words[-1] in ("id", "code"):
        return True
    if len(words) == 1 and len(words[0]) > 3 and (words[0] in YEAR or words[0] in MONTH):
        return True
    return bool(words) and _OTHER_FIELDS.issuperset(words) and DATE.isdisjoint(words)


def denies_price(label: str) -> bool:
    """Like `AAPL.Open` and `Volume of SPX`, and unlike `Nikkei Average` and `S&P 500 Low Volatility`."""
    words = [word for word in _field_words(label) if word not in _CURRENCY_WORDS]
    if not words or "index" in words:
        return False
    ends = {words[-1], words[0]} if len(words) == 2 else {words[-1]}
    named_field = ends & _OTHER_FIELDS - {"average", "cap", "return"} or "market cap" in plain(label)
    return bool(named_field) or is_other_field(label) or not _AMOUNTS.isdisjoint(words)


def names_dates(label: str) -> bool:
    return not DATE.isdisjoint(words_of(label)) or plain(label) in YEAR


def is_summary(row: list[str]) -> bool:
    """Like `Grand total`, in the first cell that holds anything."""
    words = words_of(next(filter(None, row)))
    return len(words) <= 2 and not _SUMMARY.isdisjoint(words)
