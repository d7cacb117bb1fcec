"""Which columns of a price table hold the closes, and which one names each row's series."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from trendcast.errors import TrendcastError, listing
from trendcast.sources.files import vocabulary
from trendcast.sources.files.dates import is_unmistakable_date
from trendcast.sources.files.header import cell_at, naming_row, series_names, unmerged, unstacked
from trendcast.sources.files.layout import Layout
from trendcast.sources.files.numbers import is_missing, looks_like_number
from trendcast.sources.files.sheet import Sheet, spread_sample
from trendcast.sources.files.vocabulary import NO_RANK, close_rank, plain, subject_of, words_of


@dataclass(frozen=True)
class Columns:
    labels: list[str]
    closes: dict[str, int]  # by the name of the series; "" where the header gives none
    others: dict[str, int]  # by label: columns that a symbol could still mean
    ticker: int | None  # in a long table, the column that names each row's series
    header: list[list[str]]

    def titles(self, column: int) -> set[str]:
        """All that the header says of a column, such as its ticker, its name and its ISIN."""
        return {plain(cell_at(row, column)) for row in self.header} - {""}


def find_columns(sheet: Sheet, layout: Layout, asked: str | None, adjusted: bool) -> Columns:
    values = _some_values(sheet, layout)
    dated = {i for i, cells in values.items() if 2 * sum(map(is_unmistakable_date, cells)) > len(cells)}
    numeric = {i for i, cells in values.items() if 2 * sum(map(looks_like_number, cells)) >= len(cells) > 0} - dated
    _refuse_other_timelines(sheet, layout, dated, numeric)
    if not layout.header:
        if len(numeric) != 1 or asked or adjusted:
            raise TrendcastError(f"{sheet.name} has no header. Add a first line that names its columns.")
        (only,) = numeric
        sheet.refuse_slipped(layout.rows, max(only, layout.date_column) + 1)
        return Columns([""] * (only + 1), {"": only}, {}, None, [])

    header = unstacked(unmerged(layout.header), layout.date_column, numeric)
    labels = naming_row(header, layout.date_column, numeric, asked)
    sheet.refuse_slipped(layout.rows, _width(sheet, layout, labels, numeric))
    filled = [i for i in values if values[i] and i < len(labels) and i not in dated]
    ticker = _ticker_column(sheet, layout, labels, filled, numeric)
    candidates = [i for i in range(len(labels)) if i not in dated and i not in (layout.date_column, ticker)]
    if adjusted:
        candidates = [i for i in candidates if vocabulary.is_adjusted_close(labels[i])]
    series = _possible_series(labels, [i for i in candidates if i in numeric or not values.get(i)])

    chosen = (
        _named(labels, candidates, asked)
        if asked
        else _closes(labels, candidates, [i for i in series if values.get(i)], ticker is not None)
    )
    if not chosen and adjusted:
        problem = f"no adjusted close{f' named {asked!r}' if asked else ''}, which is what would hold the dividends"
        raise TrendcastError(f"{sheet.name} has {problem}. Export it with one, or use `dividends=False`.")
    if not chosen:
        problem = f"no column {asked!r}" if asked else "no close column"
        raise TrendcastError(f"{sheet.name} has {problem}. Its columns are {listing(labels)}; pick one with `column`.")
    names = series_names(header, labels, chosen)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise TrendcastError(f"{sheet.name} has several columns named {repeated[0]!r}. Rename all but one.")
    others = {} if asked else {labels[i]: i for i in sorted({*series} - {*chosen})}
    return Columns(labels, dict(zip(names, chosen, strict=True)), others, ticker, header)


def _some_values(sheet: Sheet, layout: Layout) -> dict[int, list[str]]:
    """Up to twenty from each column but the dates'. None only if the whole column is empty."""
    sample, values = spread_sample(layout.rows), {}
    widths = sheet.widths(sample)
    # A stray row of separators adds no columns.
    named = max((i for row in layout.header for i, label in enumerate(row) if label), default=0)
    for position in range(min(widths.max(), max(named + 2, int(np.median(widths))))):
        for rows in (sample, layout.rows):
            values[position] = [cell for cell in sheet.column(position, rows) if not is_missing(cell)][:20]
            if values[position]:
                break
    return {position: cells for position, cells in values.items() if position != layout.date_column}


def _refuse_other_timelines(sheet: Sheet, layout: Layout, dated: set[int], numeric: set[int]) -> None:
    """Pairs of dates and prices side by side, as spreadsheet functions fetch them."""
    for other in dated:
        left, right = sorted((other, layout.date_column))
        paired = left + 1 in numeric and right + 1 in numeric
        if paired and sheet.column(left, layout.rows) != sheet.column(right, layout.rows):
            raise TrendcastError(f"{sheet.name} has series with different date columns. Save each in its own file.")


def _width(sheet: Sheet, layout: Layout, labels: list[str], numeric: set[int]) -> int:
    """The header's. Blank names at its end count only over words, or over a column that is nearly full."""
    width = len(labels)
    while width > 2 and not labels[width - 1] and width - 1 in numeric:
        if sheet.column(width - 1, layout.rows).count("") < len(layout.rows) / 10:
            break
        width -= 1
    if sheet.dialect is None or sheet.dialect.separator == " ":
        return width
    has_flags = any(len(row) == width + 1 for row in layout.header) and width not in numeric  # named in another row
    # A full bar and one more figure, which no comma in a number can explain.
    has_extra = sheet.dialect.separator != "," and width > 5 and numeric == {*range(1, width + 1)}
    return width + (has_flags or (has_extra and vocabulary.names_dates(labels[0])))


def _named(labels: list[str], candidates: list[int], asked: str) -> list[int]:
    exact = [i for i in candidates if labels[i] == asked.strip()]
    return exact or [i for i in candidates if plain(labels[i]) == plain(asked)]


def _possible_series(labels: list[str], numeric: list[int]) -> list[int]:
    """Without the columns that are named only as another field, such as `Volume`."""
    if len(numeric) == 1:
        return [] if vocabulary.denies_price(labels[numeric[0]]) else numeric
    named = [i for i in numeric if labels[i]]
    fields = {i for i in named if vocabulary.is_other_field(labels[i])}
    # Beside tickers, LOW and OPEN are companies.
    if len(fields) < min(3, len(named)) and all(labels[i].isupper() for i in named):
        fields = {i for i in fields if len(labels[i]) > 4}
    return [i for i in named if i not in fields]


def _closes(labels: list[str], candidates: list[int], series: list[int], is_long: bool) -> list[int]:
    """One column if the header says which is the close; else all that could be, for the user to pick from."""
    # Capitals are tickers too, unless they stand in the order of a bar.
    initials = "OHLC" if ",O,H,L,C," in f",{','.join(labels)}," else "ohlc"
    if {labels[i] for i in candidates} >= {*initials}:
        return [labels.index(initials[-1])]
    ranks = {i: close_rank(labels[i]) for i in candidates}
    best = min(ranks.values(), default=NO_RANK)
    found = [i for i in candidates if ranks[i] == best]
    bare = [i for i in found if len(words_of(labels[i])) == 1] or [i for i in found if not subject_of(labels[i])]
    is_bar = is_long or sum(map(vocabulary.is_other_field, labels)) > 2
    if vocabulary.is_sure_close(best):
        # `VIX Close` is the close of the VIX, and says nothing against a column about something else.
        subjects = {subject_of(labels[i]) for i in found}
        others = [i for i in series if subject_of(labels[i]) not in subjects]
        rivals = [i for i in others if ranks[i] < NO_RANK or not (is_bar or vocabulary.denies_price(labels[i]))]
        return bare or sorted(found + rivals)
    has_change = len(series) > 3 and any("%" in label for label in labels)
    among_tickers = len(series) > 2 and all(labels[i].isupper() for i in series)
    # `Price` may be a second one, after `P`; and a bare `NAV` may be the whole fund's.
    if best < NO_RANK and "P" not in labels and (is_bar or (bare and (has_change or not among_tickers))):
        return [i for i in series if vocabulary.is_unit_price(labels[i])] or bare or found
    return [] if len(series) == 1 and vocabulary.denies_price(labels[series[0]]) else series


def _ticker_column(sheet: Sheet, layout: Layout, labels: list[str], filled: list[int], numeric: set[int]) -> int | None:
    named = {plain(labels[i]): i for i in reversed(filled)}
    for word in vocabulary.SYMBOL + vocabulary.SERIES_NAME:
        if word in named and (word in vocabulary.SYMBOL or named[word] not in numeric):
            return named[word]
    for word in vocabulary.SERIES_KEY:
        if word in named and len(set(sheet.column(named[word], layout.rows))) > 1:
            return named[word]
    days = layout.days.tolist()
    if len(set(days)) < len(days):
        for i in filled:
            if i not in numeric and not vocabulary.denies_price(labels[i]):
                cells = sheet.column(i, layout.rows)
                is_clock = ":" in cells[0] and cells[0][0].isdigit()
                if not is_clock and len(set(zip(cells, days, strict=True))) > 0.99 * len(days):
                    return i if max(Counter(cells).values()) > 1 else None
    return None
