"""A clear message, rather than Prefect's traceback, when the named server is not there."""

from prefect import get_client
from prefect.settings import get_current_settings

from trendcast.errors import TrendcastError


def require_reachable_server() -> None:
    if (url := get_current_settings().api.url) and get_client(sync_client=True).api_healthcheck() is not None:
        raise TrendcastError(f"No Prefect server answers at {url}. Start it, or unset PREFECT_API_URL.")
