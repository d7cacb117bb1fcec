"""Which series a run is about: that names its page, and decides whether it has a ledger."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from trendcast.options.declaring import declared, is_set
from trendcast.options.groups import AllOptions
from trendcast.series.history import Source
from trendcast.storage.slugs import fingerprint


@dataclass(frozen=True)
class Key:
    slug: str
    captions: list[str]  # what sets it apart from the plain series, in words
    has_ledger: bool

    @classmethod
    def of(cls, source: Source, options: Mapping[str, Any]) -> "Key":
        """Only a provider's series has a ledger, and only under options that are declared to leave it one."""
        tags, has_ledger = [source.slug], source.origin == "provider"
        captions = [] if has_ledger else [_ORIGINS.get(source.origin, f"from {source.credit}")]
        for name, option in declared(AllOptions).items():
            value = options[name]
            if (
                option.changes in ("figures", "series")
                and is_set(value)
                and _spelled(value) != _spelled(option.default)
            ):
                tag = option.tag or name.replace("_", "-") + "-{}" * (value is not True)
                in_name, in_words = _spelled(value)
                tags.append(tag.format(in_name))
                captions.append((option.caption or tag.replace("-", " ")).format(in_words))
                has_ledger &= option.changes == "series"
        return cls("_".join(tags), captions, has_ledger)


_ORIGINS = {"sample": "sample", "series": "from Python"}


def _spelled(value: object) -> tuple[str, str]:
    """For a file name, and for a reader."""
    if isinstance(value, Path):
        return fingerprint(str(value.resolve())), value.name
    if isinstance(value, pd.Series):
        return fingerprint(str(value.iloc[:12].tolist())), str(value.name or "a Series")
    text = f"{value:.10g}" if isinstance(value, float) else str(getattr(value, "__name__", value))
    return text.lower() if re.fullmatch(r"[\w.-]{1,40}", text, re.ASCII) else fingerprint(text), text
