"""The `report` command."""

from typing import TYPE_CHECKING, Unpack

from trendcast.cli.options import Open, Symbols, flags
from trendcast.cli.output import show_page
from trendcast.errors import TrendcastError
from trendcast.options.daily import RunOptions

if TYPE_CHECKING:
    from trendcast.running.batch import Outcome


@flags(RunOptions)
def report(*symbols: Symbols, open_page: Open = False, **given: Unpack[RunOptions]) -> None:
    """Write the reports, without Prefect."""
    from trendcast.running.batch import report_here
    from trendcast.running.daily import run_and_tell

    outcome = run_and_tell(symbols, given, lambda run: report_here(run.jobs, run.loader, watchlist=run.watchlist))
    conclude(outcome, open_page=open_page)


def conclude(outcome: "Outcome", *, open_page: bool) -> None:
    for page in outcome.main_pages:
        show_page(page, in_browser=open_page)
    if outcome.problems:
        raise TrendcastError("\n".join(outcome.problems))
