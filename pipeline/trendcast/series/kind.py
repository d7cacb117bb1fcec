"""What kind of thing a series is."""

from trendcast.options.choices import Kind
from trendcast.series.history import History


def kind_of(history: History) -> Kind:
    """At the last close."""
    return history.source.kind or "stocks"
