"""Every figure that a plan's page states. plan.js works out the same ones when the reader changes a field."""

from typing import Any

import numpy as np

from trendcast.backtesting.record import separate_periods
from trendcast.investing.paths import Paths
from trendcast.investing.plan import Terms, past_paths
from trendcast.reporting import wording
from trendcast.series.history import History

FEWEST_PERIODS = 2  # of history, to say what could have been withdrawn
WIDEST_RANGE = 100  # a good outcome over a bad one, beyond which the middle means little


def answer(history: History, paths: Paths, terms: Terms) -> tuple[dict[str, Any], set[str]]:
    """The figures by name, and the cases that hold, which choose the page's sentences."""
    figures = _outcomes(paths, terms)
    unfeed = np.median(paths.without(terms.fee).balances(terms.amount, terms.monthly)[terms.years - 1])
    (starts, ends), past = past_paths(history, terms)
    periods = separate_periods(starts, ends)
    figures |= {
        "given_amount": terms.amount,
        "given_withdraw": -terms.monthly,
        "given_paid": float(terms.paid_in(terms.years)),
        "years": wording.count(terms.years, "year"),
        "fee_cost": unfeed - figures["middle"],
        "periods": wording.count(periods, "separate period"),
        "starts": wording.count(len(starts), "monthly start"),
    }
    if periods:
        finals = past.balances(terms.amount, terms.monthly)[-1]
        order = np.lexsort((-past.needed[-1], finals))  # of those that ran out, the worst needed most
        figures |= {f"past_{name}": value for name, value in _outcomes(past, terms).items()}
        for name, at in {"worst": order[0], "typical": order[len(order) // 2], "best": order[-1]}.items():
            figures |= {name: finals[at], f"{name}_start": wording.month(history.date_at(starts[at]))}
        figures["past_middle"] = figures["typical"]  # not a mean of two, so that both tables show one figure
    cases = {
        "withdrawing" if terms.monthly < 0 else "saving",
        "past" if periods else "no-past",
        "checked" if periods >= FEWEST_PERIODS else "unchecked",
        "vague" if figures["high"] > WIDEST_RANGE * figures["low"] else "clear",
    }
    return figures, cases


def _outcomes(paths: Paths, terms: Terms) -> dict[str, Any]:
    final = paths.balances(terms.amount, terms.monthly)[terms.years - 1]
    return dict(zip(("low", "middle", "high"), np.quantile(final, [0.1, 0.5, 0.9]), strict=True)) | {
        "p_below": np.mean(final < terms.paid_in(terms.years)),
        "p_lasts": np.mean(final > 0),
        "p_goal": np.mean(final >= (terms.goal or 0)),
        "lasting": terms.amount / np.quantile(paths.needed[terms.years - 1], 0.9),
    }


def in_words(name: str, value: Any) -> str:
    """What the user gave is shown whole, and what is estimated to three digits."""
    if isinstance(value, str):
        return value
    if name.startswith(("p_", "past_p_")):
        return wording.chance(value) if name.startswith("p_") else wording.percent(value)
    return f"{value if name.startswith('given_') else float(f'{value:.3g}'):,.2f}".removesuffix(".00")
