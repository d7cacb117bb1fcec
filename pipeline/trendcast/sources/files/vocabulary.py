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
CLOSE = _words("""
    close closing closeprice clos schluss schlusskurs cierre clôture fechamento chiusura zamknięcie zamkniêcie
    slot slotkoers stängning slutkurs sluttkurs lukkekurs päätös kapanış закрытие закрытия
    終値 收盘 收盘价 收盤 收盤價 종가
    settle settlement last zuletzt letzter último dernier ultimo ostatnio laatste senaste viimeisin şimdi
    terakhir nav price prices prc kurs precio preço prix cours prezzo koers cena fiyat цена 価格 价格 현재가
    value values level wert valor valeur
""")
ADJUSTED = _word_set("adj adjusted adjclose ajustado ajusté bereinigt")
NOT_THE_CLOSE = _word_set("""
    open opening high low prev previous prior volume vol tickvol openint turnover traded trades shares amount
    change chg percent pct return returns yield dividend dividends split splits spread bid ask vwap cap
    date time id eröffn eröffnung erster hoch tief volumen umsatz stücke apertura máximo mínimo var abertura
    máxima mínima ouverture ouv haut bas otwarcie wolumen объем 出来高 成交量 거래량
""")
DATE = _word_set("""
    date dates time timestamp datetime day month period unix epoch datum fecha data dato tarih дата 日付 日期 날짜
""")
TICKER = _words("ticker tickers symbol symbols tic isin code index instrument security stock asset name series")
_TOTAL = _word_set("total totals sum mean average summe gesamt somme suma")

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


def is_total(row: list[str]) -> bool:
    return any(plain(cell) in _TOTAL for cell in row)
