"""One GET, for the services that publish a table at a fixed address."""

from urllib.parse import urlsplit

from trendcast.errors import SourceUnavailable

TIMEOUT_SECONDS = 15


def download(url: str, timeout: float = TIMEOUT_SECONDS) -> bytes:
    import requests  # slow to import, and a current cache needs no download

    try:
        # FRED leaves a request that claims to be a browser's hanging.
        reply = requests.get(url, timeout=timeout, headers={"User-Agent": "trendcast"})
    except requests.RequestException as error:
        raise SourceUnavailable(f"{urlsplit(url).hostname} could not be reached") from error
    if not reply.ok:
        raise SourceUnavailable(f"{urlsplit(url).hostname} answered with error {reply.status_code}")
    return reply.content
