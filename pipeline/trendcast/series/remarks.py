"""What a reader should know of the data, with the dates that it concerns."""

from collections.abc import Iterable
from dataclasses import dataclass

from trendcast.dates.days import to_date
from trendcast.errors import listing

DATES_IN_A_MESSAGE = 5  # a page has them all


@dataclass(frozen=True)
class Remark:
    """Dated remarks with one `text` are told as one sentence, so theirs has no full stop."""

    text: str
    days: tuple[int, int] | None = None  # the first and last that it concerns
    detail: str = ""  # such as the price
    affects_figures: bool = False  # those that span its days; the page links to it from beside them

    def concerns(self, first: int, last: int) -> bool:
        return self.days is None or (self.days[0] <= last and self.days[1] >= first)

    @property
    def when(self) -> str:
        dates = " to ".join(dict.fromkeys(str(to_date(day)) for day in self.days or ()))
        return f"{dates} ({self.detail})" if self.detail else dates


def sentences(remarks: Iterable[Remark], most_dates: int | None = None) -> list[str]:
    told: dict[str, list[str]] = {}
    for remark in dict.fromkeys(remarks):
        told.setdefault(remark.text, []).extend([remark.when] if remark.days else [])
    return [
        f"{text}: {listing(dates, most_dates) if most_dates else ', '.join(dates)}." if dates else text
        for text, dates in told.items()
    ]
