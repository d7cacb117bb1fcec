"""One message for a run that has new changes or fails. What could not be delivered goes with the next."""

import logging
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import orjson

from trendcast.dates import trading_days
from trendcast.errors import TrendcastError
from trendcast.reporting import wording
from trendcast.reporting.index.cards import Change
from trendcast.running.steps import Page
from trendcast.storage.atomic import locked, write_atomically

if TYPE_CHECKING:
    from apprise import NotifyBase

log = logging.getLogger(__name__)

LONGEST_MESSAGE = 1800  # Discord takes 2,000 characters, with the title
LONGEST_LINE = 400
MOST_UNDELIVERED = 20
CORRECTED_WITHIN = timedelta(10)  # how far a corrected close may move a change, or come after it
_NUMBERS = "Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve".split()
# Where a chat service would see a mention, a link or formatting. The names of data files are no addresses.
_MARKUP = re.compile(r"(?<=[@\]~|])|(?<=:)(?=\S)|(?<=\w\.)(?=[^\W\d]{2})(?!(?:[ct]sv|txt|xlsx?|toml|json)\b(?!\.\w))")


class Audience:
    def __init__(self, url: str, data_dir: Path, base_url: str | None) -> None:
        self._service, self._memory, self._base_url = _service(url), data_dir / "notified.json", base_url

    def tell(self, pages: Sequence[Page], problems: Sequence[str]) -> None:
        with ExitStack() as stack:
            with suppress(OSError):  # a full disk is the very thing to be told of
                stack.enter_context(locked(self._memory.parent))
            told, undelivered = self._remembered()
            followed = {page.path: page for page in pages if page.changes is not None}.values()
            news = {page.path: _untold(page, told.get(page.path.stem)) for page in followed}
            lines = [line for page in followed for line in self._news_lines(page, news[page.path])]
            quiet = sum(not news[page.path] and not (page.summary and page.summary.stale) for page in followed)
            failures = [_as_text(line) for line in [*(f"Failed: {problem}" for problem in problems), *undelivered]]
            delivered = not (lines or failures) or self._send(self._message(lines, quiet, failures), bool(failures))
            for page in followed:
                if delivered or not news[page.path]:
                    told[page.path.stem] = _after_telling(page, told.get(page.path.stem))
            today = wording.day(trading_days.now().date())
            waiting = [] if delivered else [*(f"Failed on {today}: {each}" for each in problems), *undelivered]
            try:
                write_atomically(self._memory, orjson.dumps({"told": told, "undelivered": waiting[:MOST_UNDELIVERED]}))
            except OSError as error:
                log.warning("What was sent cannot be noted in %s: %s.", self._memory.name, error.strerror)

    def _remembered(self) -> tuple[dict[str, Any], list[str]]:
        try:
            memory = orjson.loads(self._memory.read_bytes())
            told = {
                slug: (date.fromisoformat(until), [(event, date.fromisoformat(day)) for event, day in events])
                for slug, (until, events) in memory["told"].items()
            }
            return told, list(map(str, memory["undelivered"]))
        except (ValueError, TypeError, LookupError, AttributeError):
            log.warning("%s is damaged, so this run sends no change.", self._memory.name)
        except OSError:
            pass  # a first run
        return {}, []

    def _news_lines(self, page: Page, news: list[Change]) -> list[tuple[str, str]]:
        """Each sentence, with its link. One close can pass 10% and 20% at once, which makes one sentence."""
        link = f"{self._base_url}/{quote(page.path.name)}" if self._base_url else ""
        today = page.summary and page.summary.last_date.isoformat()
        texts = [f"{wording.day(change.date)}: " * (change.date != today) + change.text for change in news]
        return [(_as_text(text), link) for text in dict.fromkeys(texts)]

    def _message(self, news: list[tuple[str, str]], quiet: int, failures: list[str]) -> str:
        others = [_unchanged(quiet)] * bool(news and quiet)
        if len(news) == 1:
            news, others = [(" ".join([news[0][0], *others]), news[0][1])], []
        index = [f"{self._base_url}/index.html"] * bool(self._base_url and failures)
        room = LONGEST_MESSAGE - len("\n".join(others + index))
        failures = _within(failures, room // 2 if news else room)
        changes = _within([f"{text}\n{link}".strip() for text, link in news], room - len("\n".join(failures)))
        return "\n".join([*changes, *others, *failures, *index])

    def _send(self, body: str, failed: bool) -> bool:
        from apprise import Apprise, NotifyFormat, NotifyType

        title, kind = ("A trendcast run failed", NotifyType.FAILURE) if failed else ("trendcast", NotifyType.INFO)
        if Apprise(self._service).notify(body, title, kind, body_format=NotifyFormat.TEXT):
            return True
        log.warning("The message could not be delivered. It will be sent with the next run.")
        return False


Told = tuple[date, list[tuple[str, date]]]  # the last close that was looked at, and the events that are known


def _untold(page: Page, told: Told | None) -> list[Change]:
    """A series' first run sends none of its past."""
    if told is None:
        return []
    until, known = told
    now = dict(zip(_events(page), page.changes or [], strict=True))
    withdrawn = [each for each in known if each not in now]
    return [
        change
        for (event, day), change in now.items()
        if until - day < CORRECTED_WITHIN
        and (event, day) not in known
        and not any(event == other and abs(day - when) <= CORRECTED_WITHIN for other, when in withdrawn)
    ]


def _after_telling(page: Page, told: Told | None) -> Told:
    until, known = told or (date.min, [])
    until = max(until, page.summary.last_date if page.summary else until)
    return until, sorted(each for each in {*known, *_events(page)} if until - each[1] <= 2 * CORRECTED_WITHIN)


def _events(page: Page) -> list[tuple[str, date]]:
    return [(change.event, date.fromisoformat(change.date)) for change in page.changes or []]


def _unchanged(count: int) -> str:
    if count == 1:
        return "One other is unchanged."
    return f"{_NUMBERS[count - 2] if count - 2 < len(_NUMBERS) else count} others are unchanged."


def _within(lines: list[str], room: int) -> list[str]:
    kept: list[str] = []
    for line in lines:
        if len("\n".join([*kept, line, f"And {len(lines)} more."])) > room:
            return [*kept, f"And {len(lines) - len(kept)} more."]
        kept.append(line)
    return kept


def _as_text(line: str) -> str:
    """Names come from files and providers. A zero-width space keeps a service from acting on them."""
    line = _MARKUP.sub("\u200b", " ".join(line.split()).translate(str.maketrans("<>*", "‹›\u2217")))
    return line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…"


def _service(url: str) -> "NotifyBase":
    """A web address of no service that Apprise knows gets a JSON POST."""
    from apprise import Apprise

    logging.getLogger("apprise").disabled = True  # its complaints quote the URL
    with suppress(ValueError):
        parts = urlsplit(url)
        candidates = [url]
        if parts.scheme in ("http", "https"):
            # Apprise keeps the query for itself, apart from names that start with a dash.
            query = urlencode([(f"-{name}", value) for name, value in parse_qsl(parts.query)])
            candidates.append(parts._replace(scheme=parts.scheme.replace("http", "json"), query=query).geturl())
        for candidate in candidates:
            if service := Apprise.instantiate(candidate):
                return service
    raise TrendcastError("`notify` needs a webhook's https:// address, or a URL that Apprise knows.")
