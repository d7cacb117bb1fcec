"""What happened to a series lately. It follows from the prices, so no run can lose or double a change."""

from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np

from trendcast.analysis.analysis import Analysis
from trendcast.backtesting.ledger import Entry
from trendcast.dates import trading_days
from trendcast.dates.days import to_day
from trendcast.dates.spans import Span
from trendcast.investing.rule import positions
from trendcast.reporting import wording
from trendcast.reporting.index.cards import KEPT_DAYS, Change
from trendcast.series.history import History
from trendcast.series.investment import LEVELS
from trendcast.series.kind import kind_of

FALLS_PERCENT = 10, 20
ROUNDING = 1e-12  # 90 is a tenth below 100, though not in binary

Event = tuple[int, str, str]  # the close's position, the event, and what is said of the series


def recent_changes(analysis: Analysis, name: str, scored: list[Entry]) -> list[Change]:
    """Oldest first. `scored` is the ledger with its outcomes."""
    history, since = analysis.history, trading_days.now().date() - timedelta(KEPT_DAYS)
    events = list(_misses(history, scored))
    if kind_of(history) not in LEVELS:  # nobody loses by the fall of a level, and the rule cannot hold one
        events += [*_falls(history), *_turns(analysis)]
    return [
        Change(analysis.key.slug, history.date_at(at).isoformat(), event, f"{name} {text}.")
        for (at, event), text in sorted({(at, event): text for at, event, text in events}.items())
        if history.date_at(at) >= since
    ]


def _falls(history: History) -> Iterator[Event]:
    """Each size counts once between two peaks, however often the price crosses it."""
    closes = history.closes
    depth = 1 - closes / np.maximum.accumulate(closes) + ROUNDING
    peaks = np.flatnonzero(depth == ROUNDING)
    for percent in FALLS_PERCENT:
        deep = np.flatnonzero(depth >= percent / 100)
        next_peaks, firsts = np.unique(np.searchsorted(peaks, deep), return_index=True)
        for next_peak, at in zip(next_peaks, deep[firsts], strict=True):
            step = wording.percent(1 - closes[at] / closes[at - 1], 1)
            yield at, f"fall-{percent}", f"fell {step} and is now {int(100 * depth[at])}% below its peak"
            if percent == FALLS_PERCENT[0] and next_peak < len(peaks):
                peak, back = peaks[next_peak - 1], peaks[next_peak]
                worst, day = wording.percent(depth[peak:back].max()), wording.day(history.date_at(peak))
                yield back, "recovered", f"regained its peak of {day}, after a fall of {worst}"


def _turns(analysis: Analysis) -> Iterator[Event]:
    window = Span.parse(analysis.options["window"], "window")
    sides = positions(analysis.history, analysis.models.lines(window, "log"))
    for at in np.flatnonzero(np.abs(np.diff(sides)) == 1) + 1:
        way = "up" if sides[at] else "down"
        yield int(at), "trend-turned", f"ended the month with its trend ({window.in_words}) turned {way}"


def _misses(history: History, scored: list[Entry]) -> Iterator[Event]:
    """Forecasts that overlap miss together, so only the first of such a spell counts."""
    spell_ends: dict[tuple[str, str], date] = {}
    for entry in scored:
        if where := "above" if entry.actual > entry.highest else "below" * (entry.actual < entry.lowest):
            spell = entry.horizon.canonical, where
            if entry.origin >= spell_ends.get(spell, entry.origin):
                at, ahead = int(np.searchsorted(history.days, to_day(entry.target))), entry.horizon.in_words
                yield at, "band-left", f"closed {where} the 95% range that was forecast {ahead} before"
            spell_ends[spell] = entry.target
