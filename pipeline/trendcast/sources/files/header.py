"""Which of the rows above the data names the columns, and which names the series."""

import re
from itertools import accumulate, takewhile

from trendcast.sources.files.numbers import is_missing
from trendcast.sources.files.vocabulary import (
    NO_RANK,
    SYMBOL,
    close_rank,
    is_adjusted_close,
    is_sure_close,
    names_dates,
    plain,
    subject_of,
)

_CLOSE = r"(?:[Aa]dj(?:usted)?[ ._]*)?[Cc]lose|Adjusted"
_TICKER_IN_LABEL = re.compile(rf"(\^?[A-Z0-9.=-]+?)[._](?:{_CLOSE})|(?:{_CLOSE})_(\^?[A-Z0-9.=-]+)")
_CLOSE_IN_LABEL = re.compile(rf"(?<![a-z])(?:{_CLOSE})(?![a-z])", re.IGNORECASE)


def cell_at(row: list[str], position: int) -> str:
    return row[position] if position < len(row) else ""


def unstacked(header: list[list[str]], date_column: int, numeric: set[int]) -> list[list[str]]:
    """Names that run down several rows, `Real` above `Price`, become one more row, nearest to the data."""
    above = list(takewhile(lambda row: not cell_at(row, date_column), header[1:]))
    filled = [sum(bool(cell_at(row, i)) for i in numeric) for row in above]
    is_ragged = len(above) > 1 and filled[0] > 1 and min(filled) < len(numeric)
    if not is_ragged or any(is_sure_close(close_rank(label)) for label in header[0]):
        return header
    rows = [*above[::-1], header[0]]
    return [[" ".join(filter(None, (cell_at(row, i) for row in rows))) for i in range(len(header[0]))], *header]


def unmerged(header: list[list[str]]) -> list[list[str]]:
    """In a header with a row of tickers, a merged cell has its text only in its first column."""
    if not any(plain(row[0]) in SYMBOL for row in header[:3]):
        return header
    return [row[:1] + list(accumulate(row[1:], _own_or_left)) for row in header]


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def naming_row(header: list[list[str]], date_column: int, numeric: set[int], asked: str | None) -> list[str]:
    """Rather than a title, a setting, units or tickers. Of equals, the nearest to the data."""

    def fitness(row: list[str]) -> tuple[bool, int, int, bool]:
        labels = [row[i] for i in numeric if i < len(row) and not is_missing(row[i])]
        has_asked = asked is not None and plain(asked) in map(plain, labels)
        is_dated = names_dates(cell_at(row, date_column))
        # One column, such as a saved row number, may go without a name.
        named = min(len(labels), max(len(numeric) - 1, min(len(numeric), 2)))
        return not has_asked, -named, min(map(close_rank, labels), default=NO_RANK), not is_dated

    return min(header, key=fitness)


def series_names(header: list[list[str]], labels: list[str], chosen: list[int]) -> list[str]:
    """A name for each chosen column, or "" for a lone one that the header does not name."""
    repeated = len({labels[i] for i in chosen}) < len(chosen)
    tickers = [row for word in SYMBOL for row in header if plain(row[0]) == word]
    for row in tickers + header * repeated:
        names = [row[i] for i in chosen if cell_at(row, i)]
        if row is not labels and len(set(names)) == len(chosen):
            return names
    if len(chosen) == 1:
        if match := _TICKER_IN_LABEL.fullmatch(labels[chosen[0]]):
            return [match[1] or match[2]]
        subjects = {subject_of(label) for label in labels if is_sure_close(close_rank(label))}
        if len(subjects) < 2 or not is_adjusted_close(labels[chosen[0]]) or not subject_of(labels[chosen[0]]):
            return [""]  # else the name keeps one series' adjusted close from being given for another
    names = [
        _CLOSE_IN_LABEL.sub("", labels[i]).strip(" ._-,'()") if _CLOSE_IN_LABEL.search(labels[i]) else labels[i]
        for i in chosen
    ]
    return names if len(set(names)) == len(chosen) and all(names) else [labels[i] for i in chosen]
