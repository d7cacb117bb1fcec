"""A download joined to the cache, so that no day is lost and no two bases are spliced."""

from dataclasses import replace

import numpy as np

from trendcast.errors import SourceUnavailable
from trendcast.numerics.arrays import Flags, Floats
from trendcast.series.history import History
from trendcast.series.remarks import Remark
from trendcast.sources.providers import Quotes

SAME_PRICE = 1e-3  # wider than rounding to cents, narrower than any split
CORRECTED_SHARE = 0.05  # of the shared days; if more have changed, it is not a few corrections
OTHER_BASIS = 0.1  # no correction moves three days in a row by this much
FEWEST_FOR_A_RATIO = 5  # shared days
SCRAP_DAYS = 250  # a shorter reply is a fault at Yahoo, not a new history


def merged(cached: Quotes, fresh: Quotes) -> Quotes | None:
    """The download plus what only the cache has, or None if no one ratio relates the two."""
    old, new = cached.history, fresh.history
    only_cached = ~np.isin(old.days, new.days)
    ratio = _ratio(old, new, only_cached)
    if ratio is None:
        if len(new) < min(len(old) / 2, SCRAP_DAYS):
            raise SourceUnavailable(f"Yahoo sent only {len(new)} days, which cannot be matched with the cache")
        return None
    days = np.concatenate([old.days[only_cached], new.days])
    closes = np.concatenate([old.closes[only_cached] * ratio, new.closes])
    history = History.validated(days, closes, replace(new.source, remarks=_remarks(old, new)))
    # Where a download lists payments they replace the cache's, as a corrected ex-date would otherwise count twice.
    dividends, gains = (
        {day: paid * ratio for day, paid in before.items() if not (now and new.days[0] <= day <= new.days[-1])} | now
        for before, now in ((cached.dividends, fresh.dividends), (cached.gains, fresh.gains))
    )
    return replace(fresh, history=history, dividends=dividends, gains=gains)


def agree(cached: History, fresh: History, tolerance: float = SAME_PRICE) -> bool:
    """Whether they share enough days, and have the same close on each."""
    ratios = _ratios(cached, fresh)
    return len(ratios) >= min(FEWEST_FOR_A_RATIO, len(cached)) and bool(np.abs(ratios - 1).max() <= tolerance)


def _remarks(old: History, new: History) -> tuple[Remark, ...]:
    """The cache's on the time outside the download. One that runs on into the download is told as one."""
    first, last = new.days[0], new.days[-1]
    kept, added = [], list(new.source.remarks)
    for remark in old.source.remarks:
        if not remark.days or first <= remark.days[0] <= last:
            continue
        if added and (head := added[0]).days and remark.concerns(*head.days) and head.detail == remark.detail:
            added[0] = replace(head, days=(remark.days[0], head.days[1]))
        else:
            kept.append(remark)
    return (*kept, *added)


def _ratios(cached: History, fresh: History) -> Floats:
    return fresh.closes[np.isin(fresh.days, cached.days)] / cached.closes[np.isin(cached.days, fresh.days)]


def _ratio(cached: History, fresh: History, only_cached: Flags) -> float | None:
    """What turns the cache's basis into the download's, if the shared days agree apart from corrections."""
    ratios = _ratios(cached, fresh)
    if len(ratios) < FEWEST_FOR_A_RATIO:
        return 1.0 if len(ratios) and np.allclose(ratios, 1, atol=SAME_PRICE) else None
    ratio = float(np.median(ratios))
    change = np.abs(ratios / ratio - 1)
    differs = change > SAME_PRICE
    # Corrections are few and scattered. A changed run beside a day to be kept leaves that day's basis in doubt.
    in_doubt = differs & _beside(differs) & _beside(only_cached)[~only_cached]
    rebased_run = np.convolve(change > OTHER_BASIS, np.ones(3)).max() == 3
    if differs.sum() > max(CORRECTED_SHARE * len(ratios), 2) or in_doubt.any() or rebased_run:
        return None
    return ratio if abs(ratio - 1) > SAME_PRICE else 1.0


def _beside(flags: Flags) -> Flags:
    return np.convolve(flags, [1, 0, 1], "same") > 0
