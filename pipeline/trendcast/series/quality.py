"""Bad prices: what is certainly wrong is mended, what is probably wrong is refused, and oddities are kept."""

from dataclasses import replace

import numpy as np

from trendcast.dates.spacing import HOLE_STEPS, VOTERS, spacing_before
from trendcast.errors import TrendcastError
from trendcast.series.history import LONGEST_DAILY_SPACING, History
from trendcast.series.jumps import LONGEST_SPIKE, Jump, jumps, spikes
from trendcast.series.mending import FIVEFOLD, mended
from trendcast.series.quoted import quoted_closes
from trendcast.series.remarks import DATES_IN_A_MESSAGE, Remark, sentences

SHARES = "EQUITY", "ETF", "MUTUALFUND"  # the instruments that split, and pay dividends
TENFOLD = np.log(9.4)
LONGEST_SPACING = 45  # in days: in a quarter or a year, anything can happen
TREMOR = 0.1  # of a step: a real crash comes with other moves of this size, and a split comes alone
BESIDE_A_SMALL_SPLIT, BESIDE_A_SPLIT = 0.025, 0.06  # how far the day's own move may take a step from a whole ratio
SPIKE_SIZE = 0.05
SPIKE_MULTIPLE = 8  # times the usual move nearby
SPIKE_LEFT_OVER = 0.25  # of the move, once it has reversed
NEARBY = 20  # observations on each side

SMALL_SPIKE = "A spike that soon reverses may be a bad tick, and is kept"
LATE_JUMP = "The latest prices make a jump that may be a bad tick, and are kept"


def checked(history: History) -> History:
    """The step that every source passes through."""
    if not jumps(history):
        return history
    history = mended(history)
    if found := doubts(history):
        raise refusal(history, found)
    return history


def refusal(history: History, found: list[Remark]) -> TrendcastError:
    causes = " ".join(sentences(found, DATES_IN_A_MESSAGE))
    remedy = "If that is real, add `trust_prices`. If not, leave it out with `start` or `as_of`."
    return TrendcastError(f"{history.source.name}: {causes} {remedy}")


def doubts(history: History) -> list[Remark]:
    """The steps in mended prices that are probably wrong, each with the day before it and its own."""
    found = jumps(history)
    reversing = {row for rows in spikes(history, found) for row in range(rows[0], rows[-1] + 2)}
    days = history.days
    return [
        Remark(text, (int(days[row - 1]), int(days[row])), f"times {np.exp(jump.move):.3g}")
        for jump in found
        if (row := jump.row) not in reversing and not history.gaps[row] and (text := _suspicion(history, jump))
    ]


def _suspicion(history: History, jump: Jump) -> str:
    size, instrument = abs(jump.move), history.source.instrument
    spacing = spacing_before(history.spacing_days, np.array([jump.row]))[0]
    is_daily, is_recent = spacing <= LONGEST_DAILY_SPACING, jump.row >= len(history) - LONGEST_SPIKE
    if is_recent and size >= (FIVEFOLD if is_daily else TENFOLD) and spacing <= LONGEST_SPACING:
        return "The latest prices are probably wrong, for they jump five times or more"
    # Rarer prices can hide a whole crash in one step, which only its aftermath gives away.
    if jump.tremor > TREMOR * size or spacing > LONGEST_SPACING or (is_recent and not is_daily):
        return ""
    ratio = round(np.exp(size))
    leeway = BESIDE_A_SMALL_SPLIT if ratio < 4 else max(BESIDE_A_SPLIT, 3 * jump.usual)
    is_whole = jump.usual > 0 and abs(size - np.log(ratio)) < leeway
    # Bids and devaluations do double or treble a price, and what cannot split may well halve.
    may_be_split = ratio >= 4 or (jump.move < 0 and is_daily and instrument in ("", *SHARES))
    too_large = size >= (FIVEFOLD if is_daily and instrument not in SHARES else TENFOLD)
    return "A step in the prices looks like a missed split" if too_large or (is_whole and may_be_split) else ""


def oddities(history: History) -> list[Remark]:
    """Holes in the data, spikes and late jumps too small to be taken for wrong, and what the user trusts."""
    days, spacing = history.days.tolist(), history.spacing_days
    remarks = [
        Remark("There are no prices between these dates", (days[i - 1], days[i]))
        for i in np.flatnonzero(history.gaps).tolist()
        # What follows tells a hole from a change to rarer prices.
        if days[i] - days[i - 1] > HOLE_STEPS * spacing[min(i + VOTERS, len(days) - 1)]
    ]
    kept = [replace(doubt, text=f"{doubt.text}; this is kept") for doubt in doubts(history)]
    found, doubted = jumps(history), {doubt.days for doubt in kept}
    rows = _blips(history).union(*spikes(history, found))
    kept += [
        Remark(LATE_JUMP, step, f"times {np.exp(move):.3g}")
        for row, move, _, _ in found
        if row >= len(days) - LONGEST_SPIKE and not history.gaps[row] and rows.isdisjoint((row - 1, row))
        if (step := (days[row - 1], days[row])) not in doubted
    ]
    closes = history.closes if not rows or (quoted := quoted_closes(history)) is None else quoted
    kept += [Remark(SMALL_SPIKE, (days[row], days[row]), f"{closes[row]:.6g}") for row in sorted(rows)]
    return [replace(remark, affects_figures=True) for remark in remarks + kept]


def _blips(history: History) -> set[int]:
    """Single closes that stand well apart from both their neighbours."""
    moves = np.diff(history.log_closes)
    size = np.minimum(np.abs(moves[:-1]), np.abs(moves[1:]))
    reverses = (size > SPIKE_SIZE) & (np.abs(moves[:-1] + moves[1:]) < SPIKE_LEFT_OVER * size)
    return {
        int(i) + 1
        for i in np.flatnonzero(reverses)
        if size[i] > SPIKE_MULTIPLE * np.median(np.abs(moves[max(i - NEARBY, 0) : i + NEARBY]))
    }
