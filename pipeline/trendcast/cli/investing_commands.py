"""`plan` and `rule`."""

from typing import TYPE_CHECKING, Annotated, Unpack

from cyclopts import Parameter

from trendcast.cli.options import Open, Symbols, flags
from trendcast.cli.output import open_in_browser, say
from trendcast.cli.price_commands import print_tables
from trendcast.options.groups import PlanPageOptions, RuleOptions
from trendcast.options.signatures import completed

if TYPE_CHECKING:
    import pandas as pd

    from trendcast.analysis.analysis import Analysis


@flags(PlanPageOptions)
def plan(
    *symbols: Symbols,
    history: Annotated[bool, Parameter(help="Print the same plan from each past month, instead.")] = False,
    open_page: Open = False,
    **given: Unpack[PlanPageOptions],
) -> None:
    """Print what saving or withdrawing may come to, and write its page."""
    from trendcast.investing.plan import Terms
    from trendcast.reporting.plan import write_plan_page
    from trendcast.running.plans import plan_job

    Terms.of(completed(PlanPageOptions, given))  # a plan without money is refused before any download

    def table(analysis: "Analysis") -> "pd.DataFrame":
        say(f"Wrote {(page := write_plan_page(analysis, has_index=False))}")
        if open_page:
            open_in_browser(page)
        return analysis.plan_history if history else analysis.plan

    essentials = ["series", "year", "paid_in", "q10", "q50", "q90", "p_below_paid", "p_ran_out"]
    print_tables(symbols, PlanPageOptions, given, table, None if history else essentials, plan_job)


@flags(RuleOptions)
def rule(
    *symbols: Symbols,
    rows: Annotated[bool, Parameter(help="Print each strategy's value at every close.")] = False,
    **given: Unpack[RuleOptions],
) -> None:
    """Print whether following the trend would have paid."""
    from trendcast.running.tables import rule_table

    print_tables(symbols, RuleOptions, given, lambda each: rule_table(each, rows=rows))
