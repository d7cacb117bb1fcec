"""What vendors and languages call things. Words are in the form that `plain` gives them."""

import re
import unicodedata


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
    stängning stängningskurs slutkurs sluttkurs lukkekurs päätös kapanış закрытие закрытия κλείσιμο prccd
    終値 收盘 收盘价 收盤 收盤價 收市 종가 settle settlement last ltp
""")
_LIKELY_CLOSE = _words("""
    zuletzt letzter último dernier ostatnio laatste senaste viimeisin şimdi terakhir cuối τελευταίο ล่าสุด سعر שער
    nav 基準価額 price prices prc kurs precio preço prix cours prezzo koers cena fiyat цена 価格 价格 현재가
""")
_CLOSE = [*_SURE_CLOSE, *_LIKELY_CLOSE]
NO_RANK = 2 * len(_CLOSE)  # of a label that names no close, plain or adjusted
ADJUSTED = _word_set("adj adjusted adjclose ajustado ajusté bereinigt")
_OTHER_FIELDS = _word_set("""
    open opening high low prev previous prior average avg volume vol tickvol openint turnover trades shares amount
    change chg percent pct return returns yield dividend dividends split splits spread bid ask vwap cap id
    eröffn eröffnung erster hoch tief volumen umsatz stücke apertura máximo mínimo var abertura máxima mínima
    ouverture ouv haut bas massimo minimo otwarcie wolumen объем откр макс мин 出来高 成交量 거래량 time date
""")
_FILLERS = _word_set("price net outstanding daily trading traded stock market in of mln m k ma")
DATE = _word_set("""
    date dates time t timestamp datetime day month period unix epoch datum fecha data dato tarih дата 日付 日期 날짜
""")
SYMBOL = _words("ticker tickers symbol symbols tic permno isin code")  # which may be numbers, as in Tokyo
SERIES_NAME = _words("index instrument security stock asset name")
_SUMMARY = _word_set("total totals sum mean average median sd stdev summe gesamt mittelwert somme moyenne suma")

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
    return found[0] if len(found) == 1 and len(start) >= 3 else 0


def words_of(label: str) -> list[str]:
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)).split()


def close_rank(label: str) -> int:
    """Lower for a likelier name of the close. An adjusted close comes after every plain one."""
    words = words_of(label)
    words = words[:2] if len(words) > 5 else words  # the rest is a footnote
    ranks = [_CLOSE.index(word) for word in words if word in _CLOSE]
    adjusted = not ADJUSTED.isdisjoint(words)
    if not (ranks or adjusted) or not _OTHER_FIELDS.isdisjoint(words):
        return NO_RANK
    return min(ranks, default=0) + len(_CLOSE) * adjusted


def is_sure_close(rank: int) -> bool:
    return rank < NO_RANK and rank % len(_CLOSE) < len(_SURE_CLOSE)


def is_other_field(label: str) -> bool:
    """Like `Daily Volume`, and unlike `MSCI World Small Cap`."""
    words = set(words_of(label)) - _FILLERS
    return bool(words) and words <= _OTHER_FIELDS - DATE


def denies_price(label: str) -> bool:
    words = words_of(label)
    return not _OTHER_FIELDS.isdisjoint(words) and "index" not in words and "total return" not in " ".join(words)


def is_summary(row: list[str]) -> bool:
    """Like `Grand total`, in the first cell that holds anything."""
    words = words_of(next(filter(None, row)))
    return len(words) <= 2 and not _SUMMARY.isdisjoint(words)


def familiarity(text: str) -> int:
    """How many known column names and currency signs a text holds."""
    known = set(words_of(text)) & {*_CLOSE, *DATE, *_OTHER_FIELDS} - {"t"}
    signs = (sign for sign in CURRENCIES if not sign.isascii())
    return len(known) + sum(bool(re.search(rf"\d ?{sign}|{sign} ?\d", text)) for sign in signs)
