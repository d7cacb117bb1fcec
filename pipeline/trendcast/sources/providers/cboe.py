"""Closes of the S&P 500 and the VIX from Cboe, which publishes each one's whole history as a table."""

from trendcast.sources.providers import Quotes, UnknownSymbol, published_closes

_NAMES = {"^GSPC": "SPX", "^SPX": "SPX", "^VIX": "VIX"}


def download(symbol: str, since: int | None) -> Quotes:
    if symbol not in _NAMES:
        raise UnknownSymbol(symbol)
    url = f"https://cdn.cboe.com/api/global/us_indices/daily_prices/{_NAMES[symbol]}_History.csv"
    return published_closes(url, "%m/%d/%Y", "Cboe", since)
