"""The `report` command."""

from typing import TYPE_CHECKING, Unpack

from trendcast.cli.options import Open, Symbols, flags
from trendcast.cli.output import show_page
from trendcast.errors import TrendcastError
from trendcast.options.groups import ReportOptions
from trendcast.options.signatures import completed

if TYPE_CHECKING:
    from trendcast.running.batch import Outcome


@flags(ReportOptions)
def report(*symbols: Symbols, open_page: Open = False, **given: Unpack[ReportOptions]) -> None:
    """Write the reports, without Prefect."""
    from trendcast.running.batch import report_here
    from trendcast.running.jobs import jobs_of
    from trendcast.sources.loading import Loader

    loader, options = Loader(), completed(ReportOptions, given)
    conclude(report_here(jobs_of(loader.picks(symbols, options), options), loader), open_page=open_page)


def conclude(outcome: "Outcome", *, open_page: bool) -> None:
    for page in outcome.main_pages:
        show_page(page, in_browser=open_page)
    if outcome.problems:
        raise TrendcastError("\n".join(outcome.problems))
