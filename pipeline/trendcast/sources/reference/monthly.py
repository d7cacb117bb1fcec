"""Monthly figures: a currency's consumer prices and policy rate, and the S&P 500's old dividends."""

from __future__ import annotations

from datetime import date, timedelta

import pandas as pd

from trendcast.options.groups import DownloadOptions
from trendcast.sources.reference.exchange_rates import whole_unit
from trendcast.sources.reference.tables import Table, bis, first_available, fred

USUAL_LAG = timedelta(75)  # from the first of a month until the next month's figure is out
BRIEF_SECONDS = 2  # a page can do without a policy rate

_EURO_PRICES = "https://data-api.ecb.europa.eu/service/data/HICP/M.U2.N.000000.4D0.INX?format=csvdata"
_SECOND_PRICES = {
    "US": [fred("CPIAUCNS", is_index=True)],
    "XM": [Table("ecb_hicp", "the ECB", _EURO_PRICES, ("OBS_VALUE",), is_index=True)],
}
_SHILLER = "https://raw.githubusercontent.com/datasets/s-and-p-500/main/data/data.csv"


def consumer_prices(currency: str, until: date, options: DownloadOptions) -> tuple[pd.Series[float], str]:
    tables = [bis("WS_LONG_CPI", f"M.{_area(currency)}.628", is_index=True), *_SECOND_PRICES.get(_area(currency), [])]
    table, credit = first_available(tables, until - USUAL_LAG, options)
    return table.iloc[:, 0], credit


def policy_rates(currency: str, until: date, options: DownloadOptions) -> tuple[pd.Series[float], str]:
    """In per cent a year. FRED's are those of three-month Treasury bills."""
    tables = [bis("WS_CBPOL", f"M.{_area(currency)}"), *[fred("TB3MS")] * (currency == "USD")]
    table, credit = first_available(tables, until - USUAL_LAG, options, BRIEF_SECONDS)
    return table.iloc[:, 0], credit


def sp500_yields(until: date, options: DownloadOptions) -> pd.Series[float]:
    """Dividends a year, over the month's mean price."""
    table, _ = first_available([Table("shiller", "Robert Shiller", _SHILLER, ("SP500", "Dividend"))], until, options)
    return (table["Dividend"] / table["SP500"])[table["Dividend"] > 0]


def _area(currency: str) -> str:
    """A currency's code starts with its country's."""
    return "XM" if currency == "EUR" else whole_unit(currency)[:2]
