"""Finds an artist's pages: its article, then what that leads to, or else a search's results."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass
from weakref import WeakValueDictionary

from genretui.core.crawling import LookupResult
from genretui.core.pages import Origin, Outcome, Page, PageLink
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetched, Fetcher
from genretui.crawl.http.hosts import host_of
from genretui.crawl.jobs import History, Job, Keeper, LookedUp, Tried
from genretui.crawl.names import Names
from genretui.crawl.quality import relevance as judging
from genretui.crawl.quality.duplicates import DuplicateFilter
from genretui.crawl.quality.reading import off_loop, read
from genretui.crawl.sources.search import search
from genretui.crawl.sources.wiki.articles import (
    Articles,
    UndecidedError,
    addresses_of,
    read_article,
)
from genretui.crawl.sources.wiki.links import Candidate, address_of, candidates_in, spread
from genretui.crawl.sources.wiki.namesakes import Article
from genretui.crawl.sources.wiki.titles import Wiki
from genretui.crawl.vocabulary import MUSIC, folded

_LOOKUPS_AT_ONCE = 16
_TRAILS_AT_ONCE = 200
_TRIES_A_PAGE = 6
_FEWEST_TRIES = 40
_SEARCH_FAILURES_IN_A_ROW = 3


@dataclass(frozen=True)
class Frontier:
    """Where an artist's further pages may be."""

    job: Job
    topic: judging.Topic
    candidates: list[Candidate]
    source: str
    """The article or the search engine that led to them."""
    wiki: Wiki | None = None


class Finder:
    def __init__(
        self, settings: CrawlSettings, fetcher: Fetcher, keeper: Keeper, wiki_trouble: str | None
    ) -> None:
        self.articles = Articles(settings, fetcher, keeper, wiki_trouble)
        self.search_trouble: str | None = None
        self._settings = settings
        self._fetcher = fetcher
        self._keeper = keeper
        self._duplicates = DuplicateFilter(keeper)
        self._most_tries = max(_FEWEST_TRIES, _TRIES_A_PAGE * settings.pages)
        self._starting = asyncio.Semaphore(_LOOKUPS_AT_ONCE)
        self._following = asyncio.Semaphore(_TRAILS_AT_ONCE)
        self._url_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._search_failures = 0

    async def start(self, job: Job) -> Frontier | None:
        """Get the artist its article, or else its search results."""
        async with self._starting:
            if self._keeper.has_left(job):
                return None
            history = await self._keeper.history(job)
            try:
                found = await self.articles.of(job, history)
            except UndecidedError:
                return None
            if found is None:
                return await self._search(job, history)
            article, source = found
            if not await self._take_article(job, history, article, source):
                return None
            return await off_loop(self._frontier_from, job, article)

    async def follow(self, frontier: Frontier) -> None:
        """One seeker for each missing page, so that none is fetched in excess."""
        async with self._following:
            history = await self._keeper.history(frontier.job)
            settled = addresses_of([link for link in history.links if self._is_settled(link)])
            queue = deque(one for one in frontier.candidates if address_of(one.url) not in settled)
            # With one place each in a host's queue, the artists take turns.
            places: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
            async with asyncio.TaskGroup() as seekers:
                for _ in range(min(self._settings.pages - history.held, len(queue))):
                    seekers.create_task(self._seek(frontier, queue, places))

    async def _take_article(
        self, job: Job, history: History, article: Article, source: str
    ) -> bool:
        """False if another artist holds it: the two would only split its links between them."""
        page = article.page
        if any(link.url == page.url and link.outcome is Outcome.KEPT for link in history.links):
            return True
        sketch = (await off_loop(read, page)).sketch
        original = await self._duplicates.admit(job, page, sketch, Origin.ARTICLE, source)
        return original is None or (original.artist_id == job.artist_id and not original.dropped)

    def _frontier_from(self, job: Job, article: Article) -> Frontier:
        structure, url = article.structure, article.page.url or ""
        wiki = self.articles.wiki_of(article.canonical) or Wiki(self._settings.wiki)
        names = Names([job.name, structure.title])
        candidates = candidates_in(structure, wiki, names)[: self._most_tries]
        topic = judging.Topic(names, in_known_language=bool(MUSIC.search(folded(structure.lead))))
        return Frontier(job, topic, candidates, url, wiki)

    async def _search(self, job: Job, history: History) -> Frontier | None:
        if not (endpoint := self._settings.search):
            return None
        finding = history.findings.get(endpoint)
        if finding is None or self._settings.retry or self._settings.refresh:
            if self._search_failures >= _SEARCH_FAILURES_IN_A_ROW:
                return None
            try:
                results = await search(self._fetcher, endpoint, job.name, 2 * self._settings.pages)
            except FetchError as error:
                self.search_trouble = error.reason
                self._search_failures += 1
                return None
            self._search_failures = 0
            finding = LookupResult(results=results)
            await self._keeper.record(LookedUp(job, endpoint, finding))
        ranked = (
            Candidate(url, Origin.SEARCH, -rank / 10) for rank, url in enumerate(finding.results)
        )
        topic = judging.Topic(Names([job.name]), in_known_language=True)
        return Frontier(job, topic, spread(ranked)[: self._most_tries], endpoint)

    def _is_settled(self, link: PageLink) -> bool:
        if link.origin is Origin.GIVEN or link.outcome in (Outcome.KEPT, Outcome.DROPPED):
            return True
        # A title that proved not to be the artist's may be its album's.
        if link.origin is Origin.ARTICLE and link.outcome is Outcome.REJECTED:
            return False
        return link.outcome in (Outcome.FAILED, Outcome.REJECTED) and not self._settings.retry

    async def _seek(
        self, frontier: Frontier, queue: deque[Candidate], places: defaultdict[str, asyncio.Lock]
    ) -> None:
        while queue:
            candidate = queue.popleft()
            # An artist that comes second to a URL finds it stored.
            url_lock = self._url_locks.setdefault(candidate.url, asyncio.Lock())
            async with places[host_of(candidate.url)], url_lock:
                if self._keeper.has_left(frontier.job) or await self._try(frontier, candidate):
                    return

    async def _try(self, frontier: Frontier, candidate: Candidate) -> bool:
        """Whether the artist gains the page."""
        job, origin = frontier.job, candidate.origin
        stored = await self._keeper.stored(candidate.url)
        fetched = Fetched(stored) if stored else await self._fetcher.page(candidate.url)
        page, outcome, reason = fetched.page, fetched.outcome, fetched.reason
        if outcome is Outcome.KEPT:
            page, sketch, flaw = await off_loop(_examine, page, origin, frontier)
            if flaw is None:
                return not await self._duplicates.admit(job, page, sketch, origin, frontier.source)
            outcome, reason = Outcome.REJECTED, flaw
        await self._keeper.record(Tried(job, page, origin, outcome, reason, frontier.source))
        return False


def _examine(page: Page, origin: Origin, frontier: Frontier) -> tuple[Page, bytes, str | None]:
    """The page, its sketch, and what is wrong with it."""
    if page.body is None:
        return page, b"", "not text"
    reading = read(page)
    if origin is Origin.RELEASE and frontier.wiki:
        article = read_article(page, frontier.wiki)
        page = article.page
        flaw = judging.lack_of_text(reading) or judging.not_their_release(article, frontier.topic)
    else:
        flaw = judging.soft_error(reading, frontier.topic.names) or judging.off_topic(
            reading, frontier.topic, vouched_for=origin is Origin.LINK
        )
    return page, reading.sketch, flaw
