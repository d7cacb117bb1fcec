"""Reference rates between currencies: the European Central Bank's, or else the Federal Reserve's."""

from __future__ import annotations

from dataclasses import replace
from datetime import date

import pandas as pd

from trendcast.errors import SourceUnavailable, TrendcastError
from trendcast.options.groups import DownloadOptions
from trendcast.sources.reference.tables import Table, first_available, fred

LONGEST_WAIT_DAYS = 7  # for the next rate, as over Easter or Christmas
HUNDREDTHS = {"GBp": "GBP", "GBX": "GBP", "ZAc": "ZAR", "ZAC": "ZAR", "ILA": "ILS", "USX": "USD"}

_ECB = Table("ecb_rates", "the ECB", "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-hist.zip", good_for_hours=0)
# FRED's DEXUSxx are dollars for one unit, and its DEXxxUS units for one dollar.
_FRED = {
    "EUR": "USEU", "GBP": "USUK", "AUD": "USAL", "NZD": "USNZ", "JPY": "JPUS", "CAD": "CAUS", "CHF": "SZUS",
    "SEK": "SDUS", "NOK": "NOUS", "DKK": "DNUS", "CNY": "CHUS", "HKD": "HKUS", "INR": "INUS", "KRW": "KOUS",
    "MXN": "MXUS", "BRL": "BZUS", "SGD": "SIUS", "ZAR": "SFUS", "TWD": "TAUS", "THB": "THUS", "MYR": "MAUS",
}  # fmt: skip


def whole_unit(currency: str) -> str:
    return HUNDREDTHS.get(currency, currency)


def exchange_rates(quoted: str, wanted: str, until: date, options: DownloadOptions) -> tuple[pd.Series[float], str]:
    """Units of `wanted` for one of `quoted`, by date; and who published them."""
    found, failures = [], []
    for publisher in (_from_ecb, _from_fred):
        try:
            rates, credit = publisher(quoted, wanted, until, options)
        except SourceUnavailable as error:
            failures.append(str(error))
        except KeyError:  # it has no rate for one of the two
            continue
        else:
            found += [(rates[rates > 0], credit)] * bool((rates > 0).any())
            if found and (until - found[-1][0].index[-1].date()).days <= LONGEST_WAIT_DAYS:
                break
    if found:
        return max(found, key=lambda each: each[0].index[-1])
    if failures:
        raise SourceUnavailable(f"No rates from {quoted} to {wanted}: {failures[0]}. Try again later, online.")
    raise TrendcastError(f"Neither the ECB nor FRED has rates from {quoted} to {wanted}. Choose another `currency`.")


def _from_ecb(quoted: str, wanted: str, until: date, options: DownloadOptions) -> tuple[pd.Series[float], str]:
    table, credit = first_available([_ECB], until, options)
    per_euro = table.assign(EUR=1.0)
    return per_euro[wanted] / per_euro[quoted], credit


def _from_fred(quoted: str, wanted: str, until: date, options: DownloadOptions) -> tuple[pd.Series[float], str]:
    legs = []
    for code, power in [(_FRED[each], power) for each, power in ((wanted, 1), (quoted, -1)) if each != "USD"]:
        table, _ = first_available([replace(fred(f"DEX{code}"), good_for_hours=0)], until, options)
        legs.append(table.iloc[:, 0] ** (-power if code.startswith("US") else power))
    return pd.concat(legs, axis=1, sort=True).prod(axis=1, skipna=False), "FRED"
