"""What goes into the spider and what comes out: a job for each artist, and events."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from genretui.core.crawling import Hints, LookupResult, StoredPage
from genretui.core.pages import Extraction, Origin, Outcome, Page

BY_USER = (Origin.GIVEN, Origin.IMPORTED)


class Link(NamedTuple):
    """A URL that an artist has, and what became of it."""

    url: str
    final_url: str | None
    origin: Origin
    outcome: Outcome
    source: str = ""


@dataclass(frozen=True, slots=True)
class Job:
    """All that is known of one artist. It has no genre, so none can steer the search."""

    artist_id: int
    name: str
    page_count: int = 0
    """Of the pages that make its document."""
    given: tuple[str, ...] = ()
    """The user's URLs that are still to be fetched."""
    stale: tuple[str, ...] = ()
    """Stored pages to check again."""
    links: tuple[Link, ...] = ()
    """Its other URLs, oldest first."""
    lookups: Mapping[str, LookupResult] = field(default_factory=dict)
    """What each source said in an earlier crawl, by its URL."""
    hints: Hints = field(default_factory=Hints)

    @property
    def users_urls(self) -> tuple[str, ...]:
        links = (link for link in self.links if link.outcome is not Outcome.DROPPED)
        return (*(link.url for link in links if link.origin in BY_USER), *self.given)


@dataclass(frozen=True, slots=True)
class Tried:
    job: Job
    page: Page
    origin: Origin
    outcome: Outcome
    reason: str = ""
    source: str = ""
    extraction: Extraction | None = None
    """Of a page whose text was checked, so that nothing need extract it again."""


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
    """Its URL."""
    result: LookupResult


@dataclass(frozen=True, slots=True)
class Mistaken:
    """The pages that earlier crawls found for the artist have proved to be a namesake's."""

    job: Job


@dataclass(frozen=True, slots=True)
class Finished:
    job: Job


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    crawl_delay: tuple[str, float] | None = None
    """A host, and the seconds that each of its pages will take."""
    is_problem: bool = False
    """No name could be looked up, so the crawl has failed."""
    offline: bool = False


Event = Tried | Refreshed | LookedUp | Mistaken | Finished | Notice
Emit = Callable[[Event], Awaitable[None]]


class Archive(Protocol):
    """The stored pages, with those that the spider has emitted. It only reads them."""

    async def page(self, url: str) -> Page | None:
        """So that no URL is fetched twice. None unless its body is stored."""

    def sketches(self) -> AsyncIterator[tuple[StoredPage, bytes]]:
        """For finding near copies. The first call gives every page's sketch. Later calls give
        those of the given and refreshed pages since, which pass no duplicate filter."""
