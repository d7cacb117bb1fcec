"""Prices that a program holds in pandas: a Series, a column for each series, or a long table."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from trendcast.dates import trading_days
from trendcast.dates.days import local_days, to_day
from trendcast.errors import TrendcastError, listing
from trendcast.series.history import History, Source
from trendcast.sources.files import vocabulary
from trendcast.sources.files.vocabulary import NO_RANK, close_rank, plain
from trendcast.storage.slugs import text_slug

IDENTIFYING_ROWS = 250  # a Series keeps its page as it grows
_DATES, _NAMES, _VALUES = {"ds"}, ["unique id", "series"], ["y", "value"]  # beside what files call them


def series_history(series: pd.Series[float]) -> History:
    name = "Prices" if series.name in (None, "close") else str(series.name)
    try:
        closes = np.asarray(series.to_numpy(float, na_value=np.nan), np.float64)
    except (TypeError, ValueError) as error:
        raise TrendcastError(f"{name} holds something that is not a number: {error}.") from None
    days = local_days(series.index)
    if isinstance(series.index, pd.PeriodIndex):  # the last period may not have ended
        today = to_day(trading_days.now().date())
        days = np.where(local_days(series.index.to_timestamp()) <= today, days.clip(max=today), days)
    history = History.validated(days, closes, Source(name, "series", "", credit="a pandas Series"))
    start = history.days[:IDENTIFYING_ROWS].tolist(), history.closes[:IDENTIFYING_ROWS].tolist()
    return history.described(slug=text_slug(name, f"{name}\n{start}"))


def split_frame(frame: pd.DataFrame, *, adjusted: bool) -> dict[Hashable, pd.Series[float]]:
    """Each series by its name. `adjusted` prefers an adjusted close, which has the dividends in it."""
    if isinstance(frame.index, pd.MultiIndex):
        frame = frame.reset_index()
    frame = _one_level(frame, adjusted)
    if frame.columns.has_duplicates:
        raise TrendcastError(f"The DataFrame repeats a column's name: {listing(map(str, frame.columns))}.")
    dates = [name for name in frame if frame[name].dtype.kind == "M" or _is_called_date(frame[name])]
    if dates and frame.index.inferred_type not in ("datetime64", "date", "datetime", "period"):
        frame = frame.set_index(dates[0])
    labels = {plain(str(name)): name for name in frame}
    words = [*_NAMES, *vocabulary.SYMBOL]
    ticker = next((labels[word] for word in words if word in labels), None)
    texts = [name for name in frame if pd.api.types.infer_dtype(frame[name]) in ("string", "categorical")]
    ticker = ticker or (texts[0] if len(texts) == 1 < len(frame.columns) else None)
    columns = [name for name in frame if name != ticker]
    close = _likeliest_close(columns, adjusted)
    # LOW and NAV are tickers too, so among many other columns they prove nothing.
    rank, fields = close_rank(str(close)), sum(vocabulary.is_other_field(str(name)) for name in columns)
    is_bar = rank < NO_RANK and fields and (vocabulary.is_sure_close(rank) or 2 * (fields + 1) > len(columns))
    if ticker is None and columns:
        return {name: frame[name] for name in ([close] if is_bar else columns)}
    if len(columns) != 1 and close_rank(str(close)) == NO_RANK:
        close = next((labels[word] for word in _VALUES if word in labels), None)
    if close is None or frame.empty or frame[ticker].isna().any():
        raise TrendcastError("The DataFrame needs a column of prices, such as close or y, and a name for each row.")
    return {name: rows.rename(name) for name, rows in frame[close].groupby(frame[ticker].to_numpy(), sort=False)}


def _is_called_date(column: pd.Series) -> bool:
    return column.dtype.kind not in "fi" and plain(str(column.name)) in vocabulary.DATE | _DATES


def _likeliest_close(names: Iterable[Hashable], adjusted: bool) -> Hashable:
    def rank(name: Hashable) -> tuple[bool, int]:
        return adjusted and not vocabulary.is_adjusted_close(str(name)), close_rank(str(name))

    return min(names, key=rank, default=None)


def _one_level(frame: pd.DataFrame, adjusted: bool) -> pd.DataFrame:
    """From the fields and tickers of `yf.download`, the closes."""
    for level in range(frame.columns.nlevels) if frame.columns.nlevels == 2 else ():
        field = _likeliest_close(frame.columns.unique(level), adjusted)
        if vocabulary.is_sure_close(close_rank(str(field))):
            return pd.DataFrame(frame.xs(field, axis=1, level=level))
    return frame
