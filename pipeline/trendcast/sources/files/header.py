"""Which of the rows above the data names the columns, and which names the series."""

import re
from itertools import accumulate

from trendcast.sources.files.numbers import is_missing
from trendcast.sources.files.vocabulary import DATE, NO_RANK, SYMBOL, close_rank, plain, words_of

_TICKER_IN_LABEL = re.compile(r"(\^?[A-Z0-9.=-]+)[._]Close|Close_(\^?[A-Z0-9.=-]+)")


def unmerged(header: list[list[str]]) -> list[list[str]]:
    """In a header with a row of tickers, a merged cell has its text only in its first column."""
    if not any(plain(row[0]) in SYMBOL for row in header[:3]):
        return header
    return [row[:1] + list(accumulate(row[1:], _own_or_left)) for row in header]


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def naming_row(header: list[list[str]], date_column: int, numeric: list[int], asked: str | None) -> list[str]:
    """Rather than a title, a setting, units or tickers. Of equals, the nearest to the data."""

    def fitness(row: list[str]) -> tuple[bool, int, int, bool]:
        labels = [row[i] for i in numeric if i < len(row) and not is_missing(row[i])]
        has_asked = asked is not None and plain(asked) in map(plain, labels)
        names_dates = date_column < len(row) and not DATE.isdisjoint(words_of(row[date_column]))
        # One column, such as a saved row number, may go without a name.
        named = min(len(labels), max(len(numeric) - 1, min(len(numeric), 2)))
        return not has_asked, -named, min(map(close_rank, labels), default=NO_RANK), not names_dates

    return min(header, key=fitness)


def series_names(header: list[list[str]], labels: list[str], chosen: list[int]) -> list[str]:
    """A name for each chosen column, or "" for a lone one that the header does not name."""
    repeated = len({labels[i] for i in chosen}) < len(chosen)
    for row in header:
        names = [row[i] for i in chosen if i < len(row) and row[i]]
        if row is not labels and len(set(names)) == len(chosen) and (repeated or plain(row[0]) in SYMBOL):
            return names
    if len(chosen) == 1:
        match = _TICKER_IN_LABEL.fullmatch(labels[chosen[0]])
        return [match[1] or match[2] if match else ""]
    shortened = [re.subn(r"(?i)(?<![a-z])close(?![a-z])", "", labels[i]) for i in chosen]
    names = [name.strip(" ._-,'()") for name, found in shortened if found]
    return names if len(names) == len(chosen) and all(names) else [labels[i] for i in chosen]
