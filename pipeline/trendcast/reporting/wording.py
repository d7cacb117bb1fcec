"""Numbers and dates as a person would write them. These are the templates' filters."""

import math
from collections.abc import Callable
from datetime import date

from trendcast.dates.spans import Span
from trendcast.reporting.charts import DATE

NOT_KNOWN = "–"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# strftime would follow the machine's locale, and the page is in English.
_MONTHS = "January February March April May June July August September October November December".split()


def price(value: float) -> str:
    """7,674.37, with more decimals where two would say too little."""
    return _rounded(value, _decimals(value))


def tooltip(label: str, typical: float) -> str:
    """Plotly's template for a date and a price of about this size."""
    numbers = f",.{_decimals(typical)}f" if _is_plain(typical) else ".5~g"
    return f"{DATE}<br>{label} %{{y:{numbers}}}"


def about(value: float, low: float, high: float) -> str:
    """A forecast price: three digits, or more where the range from `low` to `high` is too narrow for that."""
    decimals = max(2 - _magnitude(value), 1 - _magnitude(max(high - low or value, 1e-4 * value)))
    return _rounded(value, decimals)


def between(low: float, high: float) -> str:
    return f"{about(low, low, high)} to {about(high, low, high)}"


def percent(fraction: float | None, decimals: int = 0) -> str:
    if fraction is None or math.isnan(fraction):
        return NOT_KNOWN
    if abs(fraction) >= 100:
        return "over 10,000%" if fraction > 0 else "below −10,000%"
    return _rounded(100 * fraction, 0 if abs(fraction) >= 1 else decimals) + "%"


def change(fraction: float | None, decimals: int = 0) -> str:
    text = percent(fraction, decimals)
    return "+" + text if text[0].isdigit() and text.strip("0.%") else text


def fall(depth: float) -> str:
    """Never 100%, since something is left."""
    return "over 99%" if depth > 0.995 else percent(depth, int(depth <= 0.1))


def points(difference: float, width: float) -> str:
    """A change in a level, to the digits that a range of this width warrants."""
    text = _rounded(difference, 2 - _magnitude(width))
    return "+" + text if difference > 0 and text.strip("0.") else text


def chance(probability: float) -> str:
    """Never 0% or 100%, which no model can promise."""
    if math.isnan(probability):
        return NOT_KNOWN
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else percent(probability)


def distance(fraction: float | None) -> str:
    if fraction is None or math.isnan(fraction):
        return NOT_KNOWN
    if abs(fraction) < 0.0005:
        return "on the line"
    return f"{percent(abs(fraction), int(abs(fraction) < 0.0995))} {'above' if fraction > 0 else 'below'}"


def day(when: date | str) -> str:
    when = date.fromisoformat(str(when))
    return f"{when.day} {_MONTHS[when.month - 1][:3]} {when.year}"


def month(when: date | str) -> str:
    year, number = str(when).split("-")[:2]
    return f"{_MONTHS[int(number) - 1]} {year}"


def duration(start: date, end: date) -> str:
    days = (end - start).days
    if days < 60:
        return count(days, "day")
    return count(round(days / 30.44), "month") if days < 715 else f"{days / 365.25:.1f} years"


def span(label: str | int) -> str:
    return Span.parse(label, "window").in_words


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


def _decimals(price: float) -> int:
    return 2 if abs(price) >= 10 else 4 - _magnitude(price)


def _is_plain(value: float) -> bool:
    """Short enough to write out."""
    return -9 <= _magnitude(value) < 15


def _rounded(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return NOT_KNOWN
    if not _is_plain(value) and (digits := decimals + _magnitude(value)) >= 0:
        mantissa, power = f"{value:.{min(digits, 5)}e}".split("e")
        return f"{mantissa.replace('-', '−')}×10{str(int(power)).translate(_RAISED)}"
    return f"{round(value, decimals):z,.{max(decimals, 0)}f}".replace("-", "−")


FILTERS: dict[str, Callable[..., str]] = {
    each.__name__: each
    for each in (price, about, between, percent, change, fall, points, chance, distance, day, month, duration, span)
} | {"counted": count}
