import numpy as np
import pandas as pd
import pytest

from trendcast.dates.zones import market_days

SUNDAY_TO_THURSDAY = pd.offsets.CustomBusinessDay(weekmask="Sun Mon Tue Wed Thu")


@pytest.mark.parametrize(
    ("zone", "time", "freq"),
    [
        *[(zone, "00:00", "B") for zone in ("Asia/Tokyo", "Asia/Kolkata", "Europe/London", "America/New_York", "UTC")],
        *[("Asia/Tokyo", "00:00", freq) for freq in ("MS", "ME", "BME", "W-FRI", "W-MON")],
        *[("America/New_York", "16:00", freq) for freq in ("B", "D", "BME", "W-FRI")],
        ("Pacific/Auckland", "00:00", "B"),
        ("Pacific/Auckland", "10:00", "B"),
        ("Australia/Sydney", "10:00", "B"),
        ("America/New_York", "20:00", "B"),
        ("Asia/Jerusalem", "00:00", SUNDAY_TO_THURSDAY),
        ("Asia/Jerusalem", "17:25", SUNDAY_TO_THURSDAY),
        ("Asia/Riyadh", "10:00", SUNDAY_TO_THURSDAY),
    ],
)
def test_moments_in_utc_get_back_their_local_dates(zone, time, freq):
    dates = pd.date_range("2010-01-01", periods=200, freq=freq, unit="s")
    seconds = (dates + pd.Timedelta(f"{time}:00")).tz_localize(zone).as_unit("s").asi8
    np.testing.assert_array_equal(market_days(seconds), dates.asi8 // 86_400)


def test_a_live_quote_at_the_end_does_not_hide_the_midnights():
    dates = pd.bdate_range("2024-03-04", periods=20, unit="s")
    seconds = dates.tz_localize("Asia/Tokyo").asi8 + np.array([0] * 19 + [50_017])
    np.testing.assert_array_equal(market_days(seconds), dates.asi8 // 86_400)
