"""Whether a range may be called likely, going by its own record."""

from typing import Literal, TypeAlias

from trendcast.backtesting.record import Record
from trendcast.numerics.scoring import share_interval

Verdict: TypeAlias = Literal["likely", "unproven", "unreliable"]

BAND = 80
GOOD_ENOUGH = 0.7  # thousands of periods can tell 77% from 80%, but no reader would act differently


def verdict_on(record: Record) -> Verdict:
    """A few periods are enough to condemn a range that hardly ever held, but not to vouch for one."""
    held = record.held[BAND].value
    if held < GOOD_ENOUGH and share_interval(held, record.periods)[1] < BAND / 100:
        return "unreliable"
    return "likely" if record.judged and held >= GOOD_ENOUGH else "unproven"
