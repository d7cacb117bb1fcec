"""What is known of Yahoo's symbols: their shape, the names that people use for them, and what their closes include."""

import re

from trendcast.errors import TrendcastError
from trendcast.series.history import Source
from trendcast.series.quality import SHARES
from trendcast.storage.slugs import symbol_slug

_SYMBOL = re.compile(r"[A-Z0-9^][A-Z0-9^.=&_-]{0,31}")
_ISIN = re.compile(r"[A-Z]{2}[A-Z0-9]{9}[0-9]")
_MAYBE_TICKER = re.compile(r"[A-Z]{1,5}|.*[.=^].*|.*-[A-Z]+")  # a ticker without a suffix has five letters at most

_NAMES = {
    "^GSPC": "S&P 500, S&P, SP500, S and P 500, SPX, GSPC",
    "^DJI": "Dow Jones, Dow, Dow 30, Dow Jones Industrial Average, DJIA, DJI",
    "^IXIC": "Nasdaq, Nasdaq Composite, IXIC", "^NDX": "Nasdaq 100, NDX", "^RUT": "Russell 2000, RUT", "^VIX": "VIX",
    "^GSPTSE": "TSX, TSX Composite, S&P/TSX, S&P/TSX Composite", "^BVSP": "Bovespa, Ibovespa",
    "^FTSE": "FTSE 100, FTSE, Footsie", "^FTMC": "FTSE 250", "^GDAXI": "DAX, DAX 40, DAX 30", "^MDAXI": "MDAX",
    "^FCHI": "CAC 40, CAC", "^STOXX50E": "Euro Stoxx 50, Euro Stoxx", "^STOXX": "Stoxx 600, Stoxx Europe 600",
    "^SSMI": "SMI", "^AEX": "AEX", "^IBEX": "IBEX 35, IBEX", "FTSEMIB.MI": "FTSE MIB",
    "^N225": "Nikkei, Nikkei 225", "^HSI": "Hang Seng, HSI", "000001.SS": "Shanghai Composite", "^KS11": "Kospi",
    "^NSEI": "Nifty, Nifty 50", "^BSESN": "Sensex", "^AXJO": "ASX 200, S&P/ASX 200",
}  # fmt: skip
_WITH_DIVIDENDS = "^GDAXI ^MDAXI ^SDAXI ^TECDAX ^CDAXX ^SP500TR ^RUTTR ^XNDX ^XCMP ^DJITR ^BVSP ^NZ50 ^SSHI".split()
_WITHOUT_DIVIDENDS = {*_NAMES, *"^GDAXIP ^NYA ^OEX ^MID ^RUI ^RUA ^FTAS ^TWII ^STI ^OMX ^MXX ^BFX ^ATX".split()} - {
    "^VIX"
}
_SAYS_TOTAL_RETURN = re.compile(r"(?i:\b(total|net|gross) ret(urn)?\b|performance.?index)|\b(TR|NR|GR|NTR|TRI)\b")


def _letters(name: str) -> str:
    return re.sub(r"\W|^THE | INDEX$", "", name.upper())


_SYMBOLS = {_letters(name): symbol for symbol, names in _NAMES.items() for name in names.split(",")}


def index_called(name: str) -> str | None:
    """The symbol of a well-known index, however its name is spaced."""
    return None if re.search(r"[.=^]", name) else _SYMBOLS.get(_letters(name))


def may_be_ticker(name: str) -> bool:
    return bool(_MAYBE_TICKER.fullmatch(name))


def require_symbol(text: str) -> None:
    if _ISIN.fullmatch(text):
        raise TrendcastError(f"{text} is an ISIN, and a ticker is needed. Search Yahoo Finance for it to find one.")
    if not _SYMBOL.fullmatch(text):
        raise TrendcastError(f"{text!r} is not a Yahoo symbol, such as ^GSPC. To read a file, use `csv`.")


def yahoo_source(symbol: str, name: object, currency: object, exchange: object, instrument: object) -> Source:
    """From the fields of a reply or a cache, any of which may be missing."""
    return Source(
        str(name or symbol),
        "provider",
        symbol_slug(symbol),
        symbol,
        credit="Yahoo Finance",
        currency=str(currency or ""),
        exchange=str(exchange or ""),
        instrument=str(instrument or ""),
        dividends=_includes_dividends(symbol, str(name), instrument),
        real=False,
    )


def _includes_dividends(symbol: str, name: str, instrument: object) -> bool | None:
    if instrument in SHARES:
        return False
    if symbol in _WITH_DIVIDENDS or (instrument == "INDEX" and _SAYS_TOTAL_RETURN.search(name)):
        return True
    return False if symbol in _WITHOUT_DIVIDENDS else None
