"""One table for one series, or one long table for several."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

import pandas as pd

from trendcast.analysis.analysis import Analysis
from trendcast.errors import TrendcastError, explain, log_notes
from trendcast.running.jobs import Job
from trendcast.series.history import label_column
from trendcast.series.remarks import DATES_IN_A_MESSAGE, sentences
from trendcast.sources.loading import Loader

Part = TypeVar("Part")


def analysed(job: Job, loader: Loader) -> Analysis:
    """With its remarks logged. Of a caller's own Series, only what was changed in it is news."""
    analysis = Analysis(job.load(loader), job.options)
    source = analysis.history.source
    remarks = source.remarks if source.origin == "series" else analysis.remarks
    log_notes(source.name, sentences(remarks, DATES_IN_A_MESSAGE))
    return analysis


def for_each(
    jobs: Sequence[Job], loader: Loader, part: Callable[[Analysis], Part]
) -> tuple[dict[Hashable, Part], list[TrendcastError]]:
    """The results by series, and the failures. A series that fails does not keep back the others."""
    results: dict[Hashable, Part] = {}
    failures = []
    for job in jobs:
        try:
            analysis = analysed(job, loader)
            (pick, *others), source = job.picks, analysis.history.source
            name = source.name if others else source.symbol if pick.series is None else pick.series.name
            results[f"{name} ({pick.file})" if name in results and pick.file else name] = part(analysis)
        except TrendcastError as error:
            failures.append(type(error)(explain(error, job.label)))
    return results, failures


def rule_table(analysis: Analysis, *, rows: bool) -> pd.DataFrame:
    rule = analysis.require_rule()
    if analysis.options["cash_rate"] is None:
        log_notes(analysis.history.source.name, [rule.cash.description])
    return rule.rows if rows else rule.table


def stacked(tables: Mapping[Hashable, pd.DataFrame]) -> pd.DataFrame:
    """With `series` as the first column."""
    table = pd.concat(tables.values(), ignore_index=True)
    for name in next(iter(tables.values())).select_dtypes("category"):
        table[name] = pd.Categorical(table[name], table[name].unique())
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else name for name in tables]
    table.insert(0, "series", pd.Series(label_column(names, [len(each) for each in tables.values()])))
    return table
