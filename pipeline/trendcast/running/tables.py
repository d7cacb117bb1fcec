"""One table for one series, or one long table for several."""

from collections.abc import Container, Hashable, Mapping

import pandas as pd

from trendcast.analysis.analysis import Analysis
from trendcast.errors import log_notes
from trendcast.running.jobs import Job
from trendcast.series.history import label_column
from trendcast.series.remarks import DATES_IN_A_MESSAGE, sentences
from trendcast.sources.loading import Loader


def analysed(job: Job, loader: Loader) -> Analysis:
    """With its remarks logged. Of a caller's own Series, only what was changed in it is news."""
    analysis = Analysis(job.load(loader), job.options)
    source = analysis.history.source
    remarks = source.remarks if source.origin == "series" else analysis.remarks
    log_notes(source.name, sentences(remarks, DATES_IN_A_MESSAGE))
    return analysis


def series_name(job: Job, analysis: Analysis, taken: Container[Hashable]) -> Hashable:
    (pick, *others), source = job.picks, analysis.history.source
    name = source.name if others else source.symbol if pick.series is None else pick.series.name
    return f"{name} ({pick.file})" if name in taken and pick.file else name


def stacked(tables: Mapping[Hashable, pd.DataFrame]) -> pd.DataFrame:
    """With `series` as the first column."""
    table = pd.concat(tables.values(), ignore_index=True)
    for name in next(iter(tables.values())).select_dtypes("category"):
        table[name] = pd.Categorical(table[name], table[name].unique())
    table.insert(0, "series", pd.Series(label_column(list(tables), [len(each) for each in tables.values()])))
    return table
