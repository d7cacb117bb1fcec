"""`plan` and `rule`."""

from typing import TYPE_CHECKING, Annotated, Unpack

from cyclopts import Parameter

from trendcast.cli.options import Symbols, flags
from trendcast.cli.price_commands import print_tables
from trendcast.errors import log_notes
from trendcast.options.groups import RuleOptions

if TYPE_CHECKING:
    import pandas as pd

    from trendcast.analysis.analysis import Analysis


@flags(RuleOptions)
def rule(
    *symbols: Symbols,
    rows: Annotated[bool, Parameter(help="Print each strategy's value at every close.")] = False,
    **given: Unpack[RuleOptions],
) -> None:
    """Print whether following the trend would have paid."""

    def table(analysis: "Analysis") -> "pd.DataFrame":
        found = analysis.require_rule()
        log_notes(analysis.history.source.name, [found.cash.description])
        return found.rows if rows else found.table

    print_tables(symbols, RuleOptions, given, table)
