"""`trendcast fit`."""

from pathlib import Path
from typing import Literal

from trendcast.cli.output import print_table, say
from trendcast.errors import TrendcastError, listing
from trendcast.options.choices import DecimalMark, Scaling, Solver
from trendcast.options.declaring import settled
from trendcast.options.groups import FileOptions, date_order


def fit(
    file: Path,
    /,
    *,
    target: str,
    features: str | None = None,
    solver: Literal[Solver, "all"] = "gradient-descent",
    ridge: float = 0.0,
    scaling: Scaling = "standard",
    learning_rate: float | None = None,
    tolerance: float | None = None,
    max_iterations: int | None = None,
    seed: int | None = None,
    predict: Path | None = None,
    plot: Path | None = None,
    day_first: bool = False,
    month_first: bool = False,
    decimal: DecimalMark | None = None,
) -> None:
    """Print the linear regression of one column of a table on the others.

    Args:
        file: The table (CSV, TSV, xls, xlsx).
        target: The column to predict.
        features: The columns to predict it from, with commas between. By default all that hold numbers or dates.
        solver: How to find the minimum. `all` prints the four side by side.
        ridge: The weight of an L2 penalty on the slopes, as scikit-learn's alpha.
        scaling: How the columns are normalised before the search.
        learning_rate: Use plain gradient descent with this step, on the scaled data.
        tolerance: Stop when the gradient of the scaled loss is this small.
        max_iterations: Give up after this many iterations.
        seed: Start from a random point, repeatably.
        predict: Print predictions for the rows of this file, instead of the coefficients.
        plot: Write a page of charts to this file.
        day_first: Read 01/02/2024 as 1 February, where the file cannot settle it.
        month_first: Read 01/02/2024 as 2 January, where the file cannot settle it.
        decimal: The file's decimal mark, where the file cannot settle it.
    """
    from trendcast import api
    from trendcast.sources.files.table_file import TableFile

    if plot and plot.suffix.lower() not in (".html", ".htm"):
        raise TrendcastError(f"--plot writes a page, so {plot} must end in .html.")
    order = date_order(settled(FileOptions, {"day_first": day_first, "month_first": month_first}))
    table = TableFile(file, target, order, decimal)
    target = table.label_of(target)
    if features is None:
        names = [name for name in table.labels(usable=True) if name != target]
        if unused := [name for name in table.labels(usable=False) if name != target]:
            say(f"Left out, as they hold no numbers: {listing(unused)}.")
    else:
        names = [table.label_of(name) for name in features.split(",") if name.strip()]
    result = api.fit(
        table.read([*names, target]), target, names, solver=solver, ridge=ridge, scaling=scaling,
        learning_rate=learning_rate, tolerance=tolerance, max_iterations=max_iterations, seed=seed,
    )  # fmt: skip

    printed = result.coefficients.reset_index() if result.comparison is None else result.comparison
    if predict:
        rows = table.sibling(predict, names[0]).read(names)
        printed = rows.assign(**{f"predicted {target}": result.predict(rows)})
    if plot:
        from trendcast.reporting.fit_page import write_fit_page

        say(f"Wrote {write_fit_page(result, plot)}.")
    if table.footer_lines:
        say(f"Left out, as notes or totals: line {listing(map(str, table.footer_lines))}.")
    dropped = f" ({result.rows_dropped:,} dropped for a missing value)" if result.rows_dropped else ""
    say(f"R squared {result.r2:.10g}, root mean squared error {result.rmse:.6g}, on {result.rows:,} rows{dropped}.")
    say(f"{result.solver} converged in {result.iterations:,} iterations.")
    print_table(printed)
