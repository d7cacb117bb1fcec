import exchange_calendars
import pytest

from trendcast.dates import calendars


def sessions_of_2024():
    calendars._loaded.cache_clear()  # as in a new process
    days = calendars.calendar_of("LSE", 2024, 2024).days.astype("datetime64[D]").tolist()
    return [day for day in days if day.year == 2024]


@pytest.mark.parametrize("state", ["kept", "cut", "unwritable"])
def test_a_calendar_is_the_same_whatever_became_of_the_cache_folder(state, tmp_path, monkeypatch):
    expected = exchange_calendars.get_calendar("XLON", start="2024-01-01", end="2024-12-31").sessions.date.tolist()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert sessions_of_2024() == expected
    (kept,) = (tmp_path / "trendcast").iterdir()
    if state == "kept":
        monkeypatch.delattr(exchange_calendars, "get_calendar")
    elif state == "cut":
        kept.write_bytes(kept.read_bytes()[:100])
    else:
        monkeypatch.setenv("XDG_CACHE_HOME", str(kept))
    assert sessions_of_2024() == expected
