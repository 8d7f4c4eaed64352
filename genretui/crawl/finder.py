"""Finds an artist's pages: asks each source in turn, then follows the links that they offer."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakValueDictionary

from genretui.core.crawling import NOT_ASKED, LookupResult
from genretui.core.names import artist_key
from genretui.core.pages import Origin, Outcome, Page
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.errors import REFUSED, FetchError, NoAnswerError
from genretui.crawl.http.fetcher import Fetched, Fetcher
from genretui.crawl.http.hosts import CONNECTIONS_A_HOST, address_of, host_of
from genretui.crawl.jobs import BY_USER, Archive, Emit, Job, Link, LookedUp, Mistaken, Notice, Tried
from genretui.crawl.names import Names, split_title
from genretui.crawl.quality import relevance
from genretui.crawl.quality.duplicates import DuplicateFilter
from genretui.crawl.quality.relevance import FoundText, Topic, off_loop
from genretui.crawl.sources.candidates import Candidate, spread
from genretui.crawl.sources.registry import sources_for
from genretui.crawl.sources.source import Context, Inquiry, Source, addresses_of
from genretui.crawl.sources.wiki.article import Article, not_their_release, read_article
from genretui.crawl.sources.wiki.links import candidates_in
from genretui.crawl.sources.wiki.titles import Wiki
from genretui.crawl.vocabulary import MUSIC, folded

_LOOKUPS_AT_ONCE = 16
"""At each source, so that a slow one holds up no other."""
_FRONTIERS_AT_ONCE = 200
_TRIES_A_PAGE = 6
_FEWEST_TRIES = 40
_FAILURES_IN_A_ROW = 5
"""After that many, a source or a host is left alone for the rest of the crawl."""


@dataclass(frozen=True)
class Frontier:
    """Where an artist's further pages may be."""

    job: Job
    topic: Topic
    candidates: list[Candidate]
    wiki: Wiki | None = None
    deferred_article: Page | None = None
    """An article under another title. It waits in case an artist of that very name wants it."""
    article_source: str = ""
    """The page that led to that article."""
    is_credit: bool = False
    """The name is a credit, and the article is its lead artist's."""


@dataclass
class _Health:
    """How a source has fared in this crawl."""

    name: str
    trouble: str | None = None
    failures_in_a_row: int = 0
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_LOOKUPS_AT_ONCE))


class Finder:
    def __init__(
        self,
        settings: CrawlSettings,
        fetcher: Fetcher,
        archive: Archive,
        emit: Emit,
        renamed_or_removed: Mapping[int, str | None],
    ) -> None:
        self._settings = settings
        self._fetcher = fetcher
        self._archive = archive
        self._emit = emit
        self._renamed_or_removed = renamed_or_removed
        self._sources = sources_for(Context(settings, fetcher, emit, archive.page))
        self._health = {source.url: _Health(source.name) for source in self._sources}
        self._duplicates = DuplicateFilter(archive, emit)
        self._following = asyncio.Semaphore(_FRONTIERS_AT_ONCE)
        self._url_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._refusals: Counter[str] = Counter()
        self._host_slots = defaultdict[str, asyncio.Semaphore](
            lambda: asyncio.Semaphore(CONNECTIONS_A_HOST)
        )
        self._got_an_answer = False
        self._left_without_a_page = False

    async def look_up(self, job: Job) -> Frontier | None:
        """Ask the sources, and store the artist's article if they lead to one."""
        inquiry = Inquiry(job, self._settings)
        for source in self._sources:
            await self._ask(source, inquiry)
        if job.artist_id in self._renamed_or_removed:
            return None
        await self._note_failures(inquiry)
        if inquiry.was_mistaken:
            await self._emit(Mistaken(job))
            self._duplicates.forget_found(job)
            for url, result in job.lookups.items():
                if result.record and not inquiry.record:  # Its genres are the namesake's too.
                    await self._emit(LookedUp(job, url, LookupResult()))
            job = _without_found_pages(job)
        return await self._frontier(job, inquiry)

    async def follow(self, frontier: Frontier) -> None:
        """One task for each missing page, so that none is fetched in excess."""
        async with self._following:
            job = frontier.job
            if frontier.deferred_article:
                job = await self._take_article(job, frontier.deferred_article, frontier)
                if self._duplicates.has_other_holder(job, frontier.deferred_article):
                    return  # The two artists would only split the article's links between them.
            settled = addresses_of(link for link in job.links if self._is_settled(link))
            queue = deque(one for one in frontier.candidates if address_of(one.url) not in settled)
            # An artist has one request at a time in a host's queue, so the artists take turns.
            host_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
            async with asyncio.TaskGroup() as tasks:
                for _ in range(min(self._settings.pages - job.page_count, len(queue))):
                    tasks.create_task(self._find_one(frontier, queue, host_locks))

    def notices(self) -> list[Notice]:
        """One for each source that failed."""
        failed = self._left_without_a_page and not self._got_an_answer
        return [
            Notice(
                f"{'No' if failed else 'Not every'} name could be looked up at {url}: "
                f"{health.trouble}.",
                is_problem=failed,
            )
            for url, health in self._health.items()
            if health.trouble
        ]

    async def _ask(self, source: Source, inquiry: Inquiry) -> None:
        health = self._health[source.url]
        if source.url in inquiry.failures or not source.is_needed(inquiry):
            return
        async with health.slots:
            if inquiry.job.artist_id in self._renamed_or_removed:
                return
            stored = inquiry.stored(source.url)
            if stored is None and health.failures_in_a_row >= _FAILURES_IN_A_ROW:
                inquiry.failures[source.url] = f"{health.name}: {health.trouble}"
                return
            try:
                result = await source.look_up(inquiry, stored)
            except FetchError as error:
                health.trouble = error.reason
                health.failures_in_a_row += not isinstance(error, NoAnswerError)
                inquiry.failures[source.url] = f"{health.name}: {error.reason}"
                return
        if result is not None and result is not stored:
            health.failures_in_a_row = 0
            self._got_an_answer = True
            await self._emit(LookedUp(inquiry.job, source.url, inquiry.stamped(result)))

    async def _note_failures(self, inquiry: Inquiry) -> None:
        """So that an artist who could not be asked for is never said not to exist."""
        job = inquiry.job
        failure = next(iter(inquiry.failures.values()), None)
        self._left_without_a_page |= bool(failure) and not job.page_count and not job.users_urls
        before = job.lookups.get(NOT_ASKED, LookupResult()).error
        if failure != before and not (job.page_count and failure):
            await self._emit(LookedUp(job, NOT_ASKED, LookupResult(error=failure)))

    async def _frontier(self, job: Job, inquiry: Inquiry) -> Frontier | None:
        most = max(_FEWEST_TRIES, _TRIES_A_PAGE * self._settings.pages)
        if (article := inquiry.article) is None:
            topic = Topic(Names([job.name, inquiry.name]), in_known_language=True)
            return Frontier(job, topic, spread(inquiry.links)[:most]) if inquiry.links else None
        names = Names([job.name, inquiry.name, article.structure.title])
        topic = Topic(names, bool(MUSIC.search(folded(article.structure.lead))))
        cited = await off_loop(candidates_in, article, names) if self._settings.pages > 1 else []
        frontier = Frontier(
            job,
            topic,
            spread([*cited, *inquiry.links])[:most],
            article.wiki,
            article_source=article.source,
            is_credit=inquiry.name != job.name,
        )
        if not _is_named_after(article, job.name):
            return replace(frontier, deferred_article=article.page)
        return replace(frontier, job=await self._take_article(job, article.page, frontier))

    async def _take_article(self, job: Job, page: Page, frontier: Frontier) -> Job:
        """Returns the job with the article counted."""
        if any(link.url == page.url and link.outcome is Outcome.KEPT for link in job.links):
            return job
        text = await off_loop(relevance.read, page)
        shared = frontier.is_credit or not frontier.deferred_article
        source = frontier.article_source
        event = Tried(job, page, Origin.ARTICLE, Outcome.KEPT, "", source, text.extraction)
        kept = await self._duplicates.admit(event, text.sketch, may_share=shared)
        return replace(job, page_count=job.page_count + kept)

    def _is_settled(self, link: Link) -> bool:
        if link.origin is Origin.GIVEN or link.outcome in (Outcome.KEPT, Outcome.DROPPED):
            return True
        # A title that proved not to be the artist's may be its album's.
        if link.origin is Origin.ARTICLE and link.outcome is Outcome.REJECTED:
            return False
        return link.outcome in (Outcome.FAILED, Outcome.REJECTED) and not self._settings.retry

    async def _find_one(
        self, frontier: Frontier, queue: deque[Candidate], locks: defaultdict[str, asyncio.Lock]
    ) -> None:
        while queue:
            candidate = queue.popleft()
            host = host_of(candidate.url)
            # An artist that comes second to a URL finds it stored.
            url_lock = self._url_locks.setdefault(candidate.url, asyncio.Lock())
            async with locks[host], url_lock, self._host_slots[host]:
                if frontier.job.artist_id in self._renamed_or_removed:
                    return
                is_refusing = self._refusals[host] >= _FAILURES_IN_A_ROW
                if not is_refusing and await self._try(frontier, candidate):
                    return

    async def _try(self, frontier: Frontier, candidate: Candidate) -> bool:
        """Whether the artist gains the page."""
        url, host = candidate.url, host_of(candidate.url)
        stored = await self._archive.page(url)
        fetched = Fetched(stored) if stored else await self._fetcher.page(url)
        page, outcome, reason, text = fetched.page, fetched.outcome, fetched.reason, None
        if outcome is Outcome.KEPT:
            page, text, flaw = await off_loop(_examine, page, candidate.origin, frontier)
            if flaw:
                outcome, reason = Outcome.REJECTED, flaw
        event = Tried(frontier.job, page, candidate.origin, outcome, reason, candidate.source)
        if page.status in REFUSED or reason == relevance.WALL:
            self._refusals[host] += 1
        elif outcome is Outcome.KEPT:
            self._refusals[host] = 0
        if text and outcome is Outcome.KEPT:
            event = replace(event, extraction=text.extraction)
            return await self._duplicates.admit(event, text.sketch)
        await self._emit(event)
        return False


def _examine(
    page: Page, origin: Origin, frontier: Frontier
) -> tuple[Page, FoundText | None, str | None]:
    """The page, its text, and what is wrong with it."""
    if page.body is None:
        return page, None, "not text"
    text, topic = relevance.read(page), frontier.topic
    if origin is Origin.RELEASE and frontier.wiki:
        article = read_article(page, frontier.wiki)
        return article.page, text, relevance.lack_of_text(text) or not_their_release(article, topic)
    flaw = relevance.soft_error(text, topic.names)
    return page, text, flaw or relevance.off_topic(text, topic, is_cited=origin is Origin.LINK)


def _is_named_after(article: Article, name: str) -> bool:
    return artist_key(split_title(article.structure.title)[0]) == artist_key(name)


def _without_found_pages(job: Job) -> Job:
    found = [x for x in job.links if x.outcome is Outcome.KEPT and x.origin not in BY_USER]
    links = tuple(link for link in job.links if link not in found)
    return replace(job, page_count=job.page_count - len(found), links=links)
