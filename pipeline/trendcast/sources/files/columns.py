"""Which columns of a price table hold the closes, and which one names the series."""

from collections import Counter
from dataclasses import dataclass

from trendcast.errors import TrendcastError, listing
from trendcast.sources.files.layout import Layout
from trendcast.sources.files.numbers import is_missing, looks_like_number
from trendcast.sources.files.sheet import Sheet, spread_sample
from trendcast.sources.files.vocabulary import ADJUSTED, CLOSE, NOT_THE_CLOSE, TICKER, plain, words_of

_NO_RANK = 2 * len(CLOSE)


@dataclass(frozen=True)
class Columns:
    labels: list[str]
    closes: dict[str, int]  # by the name of the series; "" where the header gives none
    ticker: int | None  # in a long table, the column that names each row's series


def find_columns(sheet: Sheet, layout: Layout, asked: str | None) -> Columns:
    sample = spread_sample(layout.rows)
    if not layout.header:
        if max(sum(map(bool, sheet.row(row))) for row in sample) > 2 or asked:
            raise TrendcastError(f"{sheet.name} has no header. Add a first line that names its columns.")
        width = int(sheet.widths(sample).max())
        return Columns([""] * width, {"": max(set(range(min(width, 2))) - {layout.date_column})}, None)

    labels = min(layout.header, key=lambda row: _fitness(row, asked))
    sheet.refuse_overflow(layout.rows, _width(sheet, layout, labels))
    others = [i for i in range(len(labels)) if i != layout.date_column]
    filled = {i: [cell for cell in sheet.column(i, sample) if not is_missing(cell)] for i in others}
    numeric = [i for i in others if 2 * sum(map(looks_like_number, filled[i][:20])) >= len(filled[i][:20])]
    ticker = _ticker_column(sheet, layout, labels, [i for i in others if filled[i]], numeric)

    candidates = [i for i in others if i != ticker]
    numeric = [i for i in numeric if i != ticker]
    chosen = _named(labels, candidates, asked) if asked else _closes(labels, candidates, numeric, filled)
    if not chosen:
        problem = f"no column {asked!r}" if asked else "no close column"
        raise TrendcastError(f"{sheet.name} has {problem}. Its columns are {listing(labels)}; pick one with --column.")
    names = _series_names(layout, labels, chosen)
    if len(set(names)) < len(names):
        raise TrendcastError(f"{sheet.name} has several columns named {labels[chosen[0]]!r}. Rename all but one.")
    return Columns(labels, dict(zip(names, chosen, strict=True)), ticker)


def _width(sheet: Sheet, layout: Layout, labels: list[str]) -> int:
    """The header's width. Blank names at its end count only if nearly every row has a value there."""
    width = len(labels)
    while width > 2 and not labels[width - 1]:
        cells = sheet.column(width - 1, layout.rows)
        if cells.count("") < len(cells) / 10:
            break
        width -= 1
    return width


def _rank(label: str) -> int:
    """Lower for a likelier name of the close; an adjusted close comes after every plain one."""
    words = words_of(label)
    ranks = [CLOSE.index(word) for word in words if word in CLOSE]
    adjusted = not ADJUSTED.isdisjoint(words)
    if not (ranks or adjusted) or not NOT_THE_CLOSE.isdisjoint(words):
        return _NO_RANK
    return min(ranks, default=0) + len(CLOSE) * adjusted


def _fitness(row: list[str], asked: str | None) -> tuple[bool, int, int]:
    """Lowest for the header row that names the columns, rather than a title, units or tickers."""
    labels = [label for label in row if not is_missing(label)]
    if len(labels) < 2 and len(row) < 2:
        return True, _NO_RANK, 0
    has_asked = asked is not None and plain(asked) in map(plain, labels)
    best = min(map(_rank, labels[len(labels) == 1 and bool(row[0]) :]), default=_NO_RANK)
    return not has_asked, best, -len(labels)


def _named(labels: list[str], candidates: list[int], asked: str) -> list[int]:
    exact = [i for i in candidates if labels[i] == asked.strip()]
    return exact or [i for i in candidates if plain(labels[i]) == plain(asked)]


def _closes(labels: list[str], candidates: list[int], numeric: list[int], filled: dict[int, list[str]]) -> list[int]:
    ranks = {i: _rank(labels[i]) for i in candidates}
    unknown = [
        i
        for i in numeric
        if ranks[i] == _NO_RANK and labels[i] and filled[i] and NOT_THE_CLOSE.isdisjoint(words_of(labels[i]))
    ]
    best = min(ranks.values(), default=_NO_RANK)
    vague = best > CLOSE.index("last")
    if vague and len(unknown) > 2 and all(labels[i].isupper() for i in numeric):
        return numeric  # among tickers, LOW and NAV are companies
    if best == _NO_RANK:
        return numeric if len(numeric) == 1 and not labels[numeric[0]] else unknown
    found = [i for i in candidates if ranks[i] == best]
    bare = [i for i in found if len(words_of(labels[i])) == 1]
    if vague and unknown and not bare:
        return sorted(unknown + found)  # `Real Price` beside `SP500` and `Earnings` is one series among several
    return bare or found


def _series_names(layout: Layout, names_row: list[str], chosen: list[int]) -> list[str]:
    for row in layout.header:
        cells = row + [""] * len(names_row)
        # A merged cell has its text only in its first column.
        names = [next((cell for cell in cells[i:0:-1] if cell), "") for i in chosen]
        repeated = len(chosen) > 1 and len({names_row[i] for i in chosen}) == 1
        if row is not names_row and all(names) and (plain(cells[0]) in TICKER[:4] or repeated):
            return names
    labels = [names_row[i] for i in chosen]
    if len(chosen) == 1:
        return [""]
    # GSPC.Close and Close_GSPC name GSPC.
    shortened = [_without_close(label) for label in labels]
    return shortened if all(shortened) and all(_rank(label) < _NO_RANK for label in labels) else labels


def _without_close(label: str) -> str:
    start = label.casefold().find("close")
    return label if start < 0 else (label[:start] + label[start + len("close") :]).strip(" ._-,'()")


def _ticker_column(
    sheet: Sheet, layout: Layout, labels: list[str], filled: list[int], numeric: list[int]
) -> int | None:
    for word in TICKER:
        for i in filled:
            is_code = word in TICKER[:4] or word == "code"  # Tokyo's tickers are numbers
            if plain(labels[i]) == word and (is_code or i not in numeric):
                return i
    days = layout.days.tolist()
    if len(set(days)) < len(days):
        for i in filled:
            if i not in numeric and NOT_THE_CLOSE.isdisjoint(words_of(labels[i])):
                cells = sheet.column(i, layout.rows)
                is_clock = ":" in cells[0] and cells[0][0].isdigit()
                if not is_clock and len(set(zip(cells, days, strict=True))) > 0.99 * len(days):
                    return i if max(Counter(cells).values()) > 1 else None
    return None
