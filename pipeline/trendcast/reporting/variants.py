"""A run that changes the data or the model is a variant, with a page of its own and no ledger."""

from dataclasses import dataclass

from trendcast.forecasting.models import Models
from trendcast.series.history import IN_MEMORY, History
from trendcast.settings import Settings
from trendcast.storage.slugs import fingerprint, symbol_slug, text_slug

IDENTIFYING_ROWS = 250  # a Series keeps its page as it grows


@dataclass(frozen=True)
class Variant:
    slug: str
    changes: list[str]  # in words; none for the plain run on a Yahoo symbol

    @classmethod
    def of(cls, models: Models) -> "Variant":
        source, settings = models.history.source, models.settings
        tags = {}
        if source.kind == "sample":
            tags["sample"] = "sample"
        if settings.start:
            tags[f"from-{settings.start}"] = f"from {settings.start}"
        if source.as_of:
            tags[f"as-of-{source.as_of}"] = f"as of {source.as_of}"
        if source.money_of:
            index = f"{settings.cpi and settings.cpi.resolve()}\n{settings.cpi_column}"
            tags[f"real-{fingerprint(index)}"] = "after inflation"
        if settings.scale != "log":
            tags[settings.scale] = "linear trends"
        if settings.model == "trend-line":
            window = str(models.windows.spans[-1].label).lower().replace(" ", "")
            tags[f"trend-line-{window}"] = f"trend-line model on {window}"
        elif settings.model != "anchored":
            tags[settings.model] = f"{settings.model} model"
        elif models.prior_growth != Settings().growth_assumed(real=bool(source.money_of)):
            tags[f"growth-{models.prior_growth:.10g}"] = f"assuming {models.prior_growth:g}% growth"
        origin = [f"from {source.credit}"] if source.kind == "file" else ["from Python"] * (source.kind == "series")
        return cls("_".join([_series_slug(models.history), *tags]), [*origin, *tags.values()])


def _series_slug(history: History) -> str:
    source = history.source
    if source.kind == "file":
        return text_slug(source.name, source.location)
    if source.location == IN_MEMORY:
        start = history.days[:IDENTIFYING_ROWS].tolist(), history.closes[:IDENTIFYING_ROWS].tolist()
        return text_slug(source.name, f"{source.name}\n{start}")
    return symbol_slug(source.symbol)
