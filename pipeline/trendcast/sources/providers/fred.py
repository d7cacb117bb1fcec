"""Closes of a few main indices from FRED, the database of the Federal Reserve Bank of St. Louis."""

from trendcast.dates.days import to_date
from trendcast.sources.providers import Quotes, UnknownSymbol, published_closes

_NAMES = {
    "^GSPC": "SP500", "^SPX": "SP500", "^DJI": "DJIA", "^IXIC": "NASDAQCOM", "^NDX": "NASDAQ100",
    "^N225": "NIKKEI225", "^VIX": "VIXCLS",
}  # fmt: skip


def download(symbol: str, since: int | None) -> Quotes:
    if symbol not in _NAMES:
        raise UnknownSymbol(symbol)
    url = f"https://fred.stlouisfed.org/graph/fredgraph.csv?id={_NAMES[symbol]}"
    return published_closes(url if since is None else f"{url}&cosd={to_date(since)}", "%Y-%m-%d", "FRED", since)
