"""A job is one series to work on, or one mix, with its options."""

from collections.abc import Sequence
from dataclasses import dataclass

from trendcast.adjusting.chain import adjusted
from trendcast.errors import TrendcastError
from trendcast.options.groups import AllOptions
from trendcast.series.history import History
from trendcast.series.remarks import sentences
from trendcast.sources.loading import Loader, Pick


@dataclass(frozen=True, eq=False)
class Job:
    picks: list[Pick]
    options: AllOptions

    @property
    def label(self) -> str:
        """For messages. The default symbol needs none."""
        return self.options["name"] or " + ".join(pick.label for pick in self.picks)

    def load(self, loader: Loader, *, or_sample: bool = False) -> History:
        options = self.options
        parts = [loader.load(pick, options, or_sample=or_sample) for pick in self.picks]
        history = adjusted(
            [part.described(kind=options["kind"]) if options["kind"] else part for part in parts], options
        )
        if options["require_fresh"] and history.source.stale:  # as when the exchange rates end early
            raise TrendcastError(
                " ".join([f"It ends on {history.date_at(-1)}.", *sentences(history.source.remarks, 1)])
            )
        return history.described(name=options["name"], listed_as=history.source.name) if options["name"] else history


def jobs_of(picks: Sequence[Pick], options: AllOptions) -> list[Job]:
    weights = options["weights"]
    if weights is None:
        if options["name"] and len(picks) > 1:
            raise TrendcastError("`name` is for one series, or for a mix.")
        return [Job([pick], options) for pick in picks]
    if len(weights) != len(picks) or len(picks) < 2:
        hint = " Symbols are looked for in the file. To mix in another, save its prices and give `csv` twice."
        raise TrendcastError(
            f"`weights` needs a share each for several different series, not {len(weights)} for {len(picks)}."
            + hint * bool(picks[0].file and len(picks) < len(weights))
        )
    return [Job(list(picks), options)]
