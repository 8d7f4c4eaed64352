"""What a source is, and what the sources tell one another about an artist."""

import json
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar

from genretui.core.crawling import LookupResult
from genretui.core.pages import Outcome, Page
from genretui.core.settings import OFF, CrawlSettings
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetcher
from genretui.crawl.http.hosts import address_of
from genretui.crawl.jobs import Emit, Job, Link
from genretui.crawl.names import Works
from genretui.crawl.settings import musicbrainz_id
from genretui.crawl.sources.candidates import Candidate
from genretui.crawl.sources.wiki.article import Article

T = TypeVar("T")

WELL_KNOWN_ARTIST = "The Beatles"
_ADVICE = {
    401: "it wants a login",
    403: "it refuses this crawler; check --contact, and try another network or later",
    404: "check its URL",
    429: "try again later, or give a longer --delay",
}


@dataclass(frozen=True)
class Context:
    """What every source is made with."""

    settings: CrawlSettings
    fetcher: Fetcher
    emit: Emit
    stored_page: Callable[[str], Awaitable[Page | None]]


class Inquiry:
    """What is known of one artist so far. Each source reads it, and adds what it learns."""

    def __init__(self, job: Job, settings: CrawlSettings) -> None:
        self.job = job
        self.name = job.name
        """The name by which the artist was found, which for a credit is its lead's."""
        self.musicbrainz_id = musicbrainz_id(job, settings)
        self.dropped = addresses_of(x for x in job.links if x.outcome is Outcome.DROPPED)
        self.afresh = settings.retry or settings.refresh

        self.article: Article | None = None
        """The artist's own, once that is certain."""
        self.musicians: list[Article] = []
        """The articles on musicians of this name, while it is not."""
        self.is_settled = False
        """No source need be asked who the artist is."""
        self.is_undecided = False
        """Only the user can say who the artist is, so no page is taken."""
        self.has_namesakes = False
        """The name alone would lead to others' pages too."""
        self.record: LookupResult | None = None
        """What a catalogue says of this very artist."""
        self.article_urls: list[str] | None = None
        """The articles that a catalogue gives for it, best first; None if none could say."""
        self.links: list[Candidate] = []
        self.was_mistaken = False
        """Earlier crawls took a namesake for the artist."""

        self.language: str | None = None
        """The wiki's."""
        self.opened: dict[str, Article | None] = {}
        """The wiki's pages that have been asked for, by URL."""
        self.failures: dict[str, str] = {}
        """The sources that could not be asked, by URL, with the reason."""
        self._id_to_check = self.musicbrainz_id if settings.musicbrainz != OFF else None

    @cached_property
    def works(self) -> Works:
        return Works(self.job.name, self.job.hints)

    @property
    def awaits_record(self) -> bool:
        """There is an id, and a catalogue that can say whose it is."""
        return self._id_to_check is not None

    def stored(self, source: str) -> LookupResult | None:
        """What the source said before, unless there is now more to go on."""
        result = self.job.lookups.get(source)
        if result is None or self._id_to_check not in (None, result.musicbrainz_id):
            return None
        if result.choices and self.has_chosen_another(result):
            return result
        if result.choices and result.works != self.works.digest:
            return None
        return None if self.afresh and not result.article else result

    def has_chosen_another(self, result: LookupResult) -> bool:
        """A URL that the user gave after being offered choices says that none of them is meant."""
        return not set(self.job.users_urls) <= set(result.given)

    def stamped(self, result: LookupResult) -> LookupResult:
        """With what it was based on, by which `stored` tells when it is out of date."""
        return replace(
            result,
            given=self.job.users_urls,
            musicbrainz_id=None if self.failures else self._id_to_check,
            works=self.works.digest,
        )


class Source(Protocol):
    """A service that can say who an artist is, what genres it has, or where its pages are."""

    name: str
    url: str
    """What the user configured. The source's results are stored under it."""

    def is_needed(self, inquiry: Inquiry) -> bool:
        """Whether the sources before it have left anything for it to find."""

    async def look_up(self, inquiry: Inquiry, stored: LookupResult | None) -> LookupResult | None:
        """Add to the inquiry, from `stored` if there is one. Return what to keep for next time.

        Raises `FetchError` if the service could not be asked, which never means “not found”.
        """

    async def check(self) -> str:
        """Ask once for a well-known artist, and say what came. Raises `FetchError` on a fault."""


async def ask(
    fetcher: Fetcher, url: str, read: Callable[[Any], T], *, obey_robots: bool = False
) -> T:
    """What `read` makes of a service's JSON, which it may take to have the documented form."""
    try:
        body = await fetcher.answer(url, obey_robots=obey_robots)
    except FetchError as error:
        raise with_advice(error) from None
    try:
        return read(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        reason = "its answer is not the JSON that was expected; check its URL"
        raise FetchError(Outcome.RETRY, reason) from None


def with_advice(error: FetchError) -> FetchError:
    advice = _ADVICE.get(error.status or 0)
    if error.reason.startswith("cannot connect"):
        advice = "check its URL, and that it is running"
    return FetchError(error.outcome, f"{error.reason}; {advice}", error.page) if advice else error


def addresses_of(links: Iterable[Link]) -> set[str]:
    return {address_of(url) for link in links for url in (link.url, link.final_url) if url}
