"""All that the default model assumes of each kind of series. docs/method.md says how it was chosen."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from trendcast.numerics.arrays import Floats, Ints
from trendcast.options.choices import Kind
from trendcast.series.kind import KINDS

Number = TypeVar("Number", float, Floats)


class Traits(NamedTuple, Generic[Number]):
    growth: Number  # a year, with income reinvested and before inflation
    income: Number  # the part of it that is usually paid out
    prior_years: Number  # that growth counts as this much history, since a fitted slope is so noisy
    doubt: Number  # the standard deviation of the true drift, a year
    volatility: Number  # the usual one, a year
    lean: Number  # 1 where falls are sharper than rises, and -1 where rises are
    width: Number  # of the bands, beside what past returns imply
    reversion_days: Number  # in which half of the distance to the usual level closes


TRAITS: dict[Kind, Traits[float]] = {
    "stocks":     Traits(0.08, 0.025, 200, 0.015, 0.22,   1, 0.96, np.inf),
    "bonds":      Traits(0.04, 0.025, 200, 0.015, 0.06,   0, 1.05, np.inf),
    "cash":       Traits(0.03, 0.025,  20, 0.020, 0.005,  0, 0.96, np.inf),
    "currency":   Traits(0.00, 0.000, 200, 0.005, 0.10,   0, 1.05, np.inf),
    "commodity":  Traits(0.03, 0.000, 200, 0.015, 0.25,   0, 0.96, np.inf),
    "crypto":     Traits(0.00, 0.000,  40, 0.015, 1.00,   0, 0.96, np.inf),
    "rate":       Traits(0.00, 0.000, 200, 0.005, 0.30,   0, 1.20, np.inf),
    "volatility": Traits(0.00, 0.000, 200, 0.005, 1.00,  -1, 0.90, 120),
}  # fmt: skip

_COLUMNS = np.array([TRAITS[kind] for kind in KINDS]).T


def traits_of(kinds: Ints) -> Traits[Floats]:
    """For each of these positions in KINDS, or once for all if they are alike, which saves arithmetic."""
    alike = (kinds == kinds[:1]).all()
    return Traits(*_COLUMNS.take(kinds[:1] if alike else kinds, axis=1))
