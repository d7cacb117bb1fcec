"""The options of a whole run, as against those of its series."""

from pathlib import Path
from typing import Annotated, TypedDict

from trendcast.options import readers
from trendcast.options.declaring import Option
from trendcast.options.groups import ReportOptions

WATCHLIST = "trendcast.toml"
CONFIG_VARIABLE, NOTIFY_VARIABLE = "TRENDCAST_CONFIG", "TRENDCAST_NOTIFY"
PATH_READERS = readers.path, readers.paths, readers.path_or_series


def _site(value: str) -> str:
    if not str(value).startswith(("http://", "https://")) or " " in value:
        raise ValueError("it must be an address like https://example.com/reports")
    return value.rstrip("/")


# fmt: off


class WatchlistOptions(TypedDict, total=False):
    config: Annotated[str | Path | None, Option(
        f"The watchlist. By default {CONFIG_VARIABLE}, or {WATCHLIST} if no series is named.", None, readers.path)]
    base_url: Annotated[str | None, Option("Where the pages can be read, for the links in messages.", None, _site)]


class SecretOptions(TypedDict, total=False):
    notify: Annotated[str | None, Option(f"Send changes and failures to this webhook. Or set {NOTIFY_VARIABLE}.")]


class ClusterOptions(TypedDict, total=False):
    dask: Annotated[str | None, Option("Compute on the Dask cluster whose scheduler has this address.")]


class ServerOptions(TypedDict, total=False):
    cron: Annotated[str, Option("The schedule.", "0 18 * * 1-5")]  # two hours after the bell
    timezone: Annotated[str, Option("The schedule's time zone.", "America/New_York")]
    port: Annotated[int, Option(
        "For the local Prefect server, if PREFECT_API_URL names none.", 4200, readers.whole(0, 65535))]
    reports_port: Annotated[int | None, Option(
        "Serve the pages on this port. By default the next after Prefect's.", None, readers.whole(0, 65535))]
    reports_host: Annotated[str, Option("Serve the pages, and only them, on this address.", "127.0.0.1")]


# fmt: on


class Settings(WatchlistOptions, SecretOptions, ClusterOptions, ServerOptions, total=False):
    pass


class RunOptions(ReportOptions, WatchlistOptions, SecretOptions, total=False):
    pass


class FlowOptions(ReportOptions, WatchlistOptions, ClusterOptions, total=False):
    """Prefect stores and shows these, so the secret is not among them."""


class FlowRunOptions(FlowOptions, SecretOptions, total=False):
    pass


class ServeOptions(FlowRunOptions, ServerOptions, total=False):
    pass
