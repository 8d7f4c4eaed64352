"""What the spider is given, what it reports, and what it may ask about earlier crawls."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from genretui.core.crawling import LookupResult, StoredPage
from genretui.core.pages import Origin, Outcome, Page, PageLink


@dataclass(frozen=True, slots=True)
class Job:
    """One artist's part in a crawl. It has no genre, so none can steer the search."""

    artist_id: int
    name: str
    held: int
    """Pages with text."""
    given: tuple[str, ...] = ()
    """The user's URLs that are still to be fetched."""
    stale: tuple[str, ...] = ()
    """Stored pages to check again."""


@dataclass(frozen=True, slots=True)
class Tried:
    job: Job
    page: Page
    origin: Origin
    outcome: Outcome
    reason: str = ""
    source: str = ""


@dataclass(frozen=True, slots=True)
class Refreshed:
    """The artist keeps its page whatever the outcome; only `KEPT` replaces the stored one."""

    job: Job
    page: Page
    outcome: Outcome
    reason: str


@dataclass(frozen=True, slots=True)
class LookedUp:
    job: Job
    source: str
    """The wiki or the search engine."""
    finding: LookupResult


@dataclass(frozen=True, slots=True)
class Finished:
    job: Job


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    offline: bool = False


Event = Tried | Refreshed | LookedUp | Finished | Notice


@dataclass(frozen=True)
class History:
    """An artist as the library has it now."""

    held: int
    links: tuple[PageLink, ...]
    findings: Mapping[str, LookupResult]
    """By wiki or search engine."""


class Keeper(Protocol):
    """Stores the events. Its answers take in every event recorded before the question."""

    async def record(self, event: Event) -> None: ...

    def was_removed(self, job: Job) -> bool: ...

    def has_left(self, job: Job) -> bool:
        """Whether the artist has been removed or renamed since the crawl began."""

    async def history(self, job: Job) -> History: ...

    async def stored(self, url: str) -> Page | None:
        """The page, if its body is stored."""

    async def was_found(self, url: str) -> bool:
        """Whether a crawl found the page, and no user gave it."""

    def new_holdings(self) -> AsyncIterator[tuple[StoredPage, bytes]]:
        """With their sketches: at first all pages, then those stored unjudged since."""
