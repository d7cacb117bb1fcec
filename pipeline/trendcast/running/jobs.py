"""A job is one series to work on, or one mix, with its options."""

from collections.abc import Sequence
from dataclasses import dataclass

from trendcast.adjusting.chain import adjusted
from trendcast.errors import TrendcastError, explain
from trendcast.options.groups import AllOptions
from trendcast.series.history import History
from trendcast.sources.loading import Loader, Pick


@dataclass(frozen=True, eq=False)
class Job:
    picks: list[Pick]
    options: AllOptions

    @property
    def label(self) -> str:
        """For messages. The default symbol needs none."""
        return self.options["name"] or " + ".join(pick.label for pick in self.picks)

    def explain(self, error: Exception) -> str:
        return f"{self.label}: {explain(error)}" if self.label else explain(error)

    def load(self, loader: Loader, *, or_sample: bool = False) -> History:
        history = adjusted([loader.load(pick, self.options, or_sample=or_sample) for pick in self.picks], self.options)
        if self.options["name"] or self.options["kind"]:
            name, kind = self.options["name"] or history.source.name, self.options["kind"] or history.source.kind
            return history.described(name=name, kind=kind)
        return history


def jobs_of(picks: Sequence[Pick], options: AllOptions) -> list[Job]:
    weights = options["weights"]
    if weights is None:
        if options["name"] and len(picks) > 1:
            raise TrendcastError("`name` is for one series, or for a mix.")
        return [Job([pick], options) for pick in picks]
    if len(weights) != len(picks) or len(picks) < 2:
        raise TrendcastError(f"`weights` needs a share each for several series, not {len(weights)} for {len(picks)}.")
    return [Job(list(picks), options)]
