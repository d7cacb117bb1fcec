import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from trendcast import TrendcastError
from trendcast.dates.spans import Span

UNITS = {"d": "days", "w": "weeks", "m": "months", "y": "years"}


@given(st.integers(-30_000, 12_000), st.integers(1, 1600), st.integers(1, 50), st.sampled_from("dwmy"), st.booleans())
def test_a_shift_agrees_with_pandas(first, rows, size, unit, ahead):
    days, direction = first + np.arange(rows), 1 if ahead else -1
    expected = pd.DatetimeIndex(days.astype("datetime64[D]")) + pd.DateOffset(**{UNITS[unit]: direction * size})
    shifted = Span.parse(f"{size}{unit}", "window").shift(days, direction)
    np.testing.assert_array_equal(shifted.astype("datetime64[D]"), expected)


@pytest.mark.parametrize("role", ["window", "horizon"])
@pytest.mark.parametrize("span", ["999999y", "1001y", "999999m", "999999w", "999999d", "99999999999999999999y"])
def test_a_span_beyond_the_range_of_dates_is_refused(span, role):
    with pytest.raises(TrendcastError, match="beyond the range of dates"):
        Span.parse(span, role)
