"""The whole crawl: the URLs that are known, and a search for each artist that is left short."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import aclosing
from importlib import import_module
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from genretui.core.pages import Origin, Outcome, Page
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.client import Client
from genretui.crawl.http.errors import FetchError
from genretui.crawl.http.fetcher import Fetched, Fetcher
from genretui.crawl.http.guard import Guard, web_url
from genretui.crawl.http.hosts import CONNECTIONS_A_HOST, host_of, is_loopback
from genretui.crawl.jobs import Finished, Job, Keeper, Notice, Refreshed, Tried

if TYPE_CHECKING:
    from genretui.crawl.finder import Finder

_OFFLINE = (
    "No host could be reached: check the network connection and any proxy. "
    "Nothing is lost, and the next crawl tries the same pages."
)


async def run(
    jobs: Sequence[Job], settings: CrawlSettings, named: Iterable[str], keeper: Keeper
) -> None:
    """`named` holds the URLs that the user gave, whose origins may be private."""
    guard = Guard(named, settings.allow_private)
    async with aclosing(Client(guard, settings.contact)) as transport:
        fetcher = Fetcher(transport, settings.delay, keeper.record)
        await _Spider(settings, fetcher, keeper).run(jobs)


class _Spider:
    def __init__(self, settings: CrawlSettings, fetcher: Fetcher, keeper: Keeper) -> None:
        self._settings = settings
        self._fetcher = fetcher
        self._keeper = keeper
        self._tasks = asyncio.TaskGroup()
        self._askers: dict[str, tuple[Job, ...]] = {}
        self._due: Counter[int] = Counter()
        self._arrived: Counter[int] = Counter()
        self._finder: Finder | None = None
        self._import: asyncio.Future[object] | None = None
        self._wiki_trouble: str | None = None
        self._pageless: set[int] = set()
        self._all_have_a_page = asyncio.Event()

    async def run(self, jobs: Sequence[Job]) -> None:
        self._due.update({job.artist_id: len(job.given) + len(job.stale) for job in jobs})
        self._pageless = {job.artist_id for job in jobs if not job.held and not job.given}
        async with self._tasks:
            # A few workers a host, not a task a URL, keep the memory flat.
            for queue in self._queues(jobs):
                for _ in range(min(len(queue), CONNECTIONS_A_HOST)):
                    self._tasks.create_task(self._work_through(queue))
            idle = [job for job in jobs if not self._due[job.artist_id]]
            for job in sorted(idle, key=lambda job: job.held):
                await self._go_on(job)
        for notice in self._closing_notices():
            await self._keeper.record(notice)

    def _closing_notices(self) -> Iterator[Notice]:
        if self._fetcher.offline:
            # A few dead links look the same, so only a silent wiki makes the crawl a failure.
            is_remote = not is_loopback(urlsplit(self._settings.wiki).hostname or "")
            yield Notice(_OFFLINE, offline=is_remote and bool(self._wiki_trouble))
            return
        finder = self._finder
        if trouble := finder.articles.trouble if finder else self._wiki_trouble:
            yield Notice(f"Not every name could be looked up at {self._settings.wiki}: {trouble}.")
        if finder and finder.search_trouble:
            yield Notice(f"The search at {self._settings.search} failed: {finder.search_trouble}.")

    def _queues(self, jobs: Sequence[Job]) -> Iterable[deque[str]]:
        """One for each host, breadth first: all first pages, then all second pages."""
        rounds: defaultdict[int, list[str]] = defaultdict(list)
        for job in jobs:
            alone = (job,)  # Shared by all of its URLs.
            for place, url in enumerate(job.given + job.stale, job.held):
                if url not in self._askers:
                    rounds[place].append(url)
                self._askers[url] = self._askers.get(url, ()) + alone
        queues: defaultdict[str, deque[str]] = defaultdict(deque)
        for place in sorted(rounds):
            for url in rounds[place]:
                queues[host_of(url)].append(url)
        return queues.values()

    async def _work_through(self, queue: deque[str]) -> None:
        while queue:
            await self._fetch(queue.popleft())

    async def _fetch(self, url: str) -> None:
        jobs = self._askers.pop(url)
        if all(self._keeper.was_removed(job) for job in jobs):
            fetched = Fetched(Page(url), Outcome.PENDING)
        elif any(url in job.stale for job in jobs):
            fetched = await self._refresh(url)
        else:
            fetched = await self._fetcher.page(url)
        for job in jobs:
            await self._hand_over(job, url, fetched)

    async def _refresh(self, url: str) -> Fetched:
        stored = await self._keeper.stored(url)
        fetched = await self._fetcher.page(url, stored)
        if fetched.outcome is not Outcome.KEPT or stored is None:
            return fetched
        if fetched.page.body == stored.body:
            return Fetched(fetched.page, reason="unchanged")
        if not fetched.page.body:
            return Fetched(fetched.page, Outcome.REJECTED, "no longer has text")
        if await self._keeper.was_found(url):
            await self._import_parsers()
            from genretui.crawl.quality.reading import off_loop
            from genretui.crawl.quality.relevance import flaw_in_new_version

            if flaw := await off_loop(flaw_in_new_version, stored, fetched.page):
                return Fetched(fetched.page, Outcome.REJECTED, flaw)
        return Fetched(fetched.page, reason="updated")

    async def _hand_over(self, job: Job, url: str, fetched: Fetched) -> None:
        page, outcome = fetched.page, fetched.outcome
        if url in job.stale:
            await self._keeper.record(Refreshed(job, page, outcome, fetched.reason))
        else:
            reason = "" if outcome is Outcome.KEPT else fetched.reason
            await self._keeper.record(Tried(job, page, Origin.GIVEN, outcome, reason))
            self._arrived[job.artist_id] += outcome is Outcome.KEPT and page.body is not None
        self._due[job.artist_id] -= 1
        if not self._due[job.artist_id]:
            await self._go_on(job)

    async def _go_on(self, job: Job) -> None:
        """The artist's known URLs are done with."""
        short = job.held + self._arrived[job.artist_id] < self._settings.pages
        if short and (self._settings.search or not self._wiki_trouble):
            self._tasks.create_task(self._find_more(job))
        else:
            await self._keeper.record(Finished(job))

    async def _find_more(self, job: Job) -> None:
        finder = await self._finder_if_of_use()
        frontier = await finder.start(job) if finder else None
        self._pageless.discard(job.artist_id)
        if not self._pageless:
            self._all_have_a_page.set()
        if finder and frontier:
            await self._all_have_a_page.wait()
            await finder.follow(frontier)
        await self._keeper.record(Finished(job))

    async def _finder_if_of_use(self) -> "Finder | None":
        """The parsers are slow to import, so first see that the wiki is up."""
        try:
            await self._fetcher.rules_for(web_url(self._settings.wiki))
        except FetchError as error:
            self._wiki_trouble = error.reason
            if not self._settings.search:
                return None
        await self._import_parsers()
        from genretui.crawl.finder import Finder

        if self._finder is None:
            self._finder = Finder(self._settings, self._fetcher, self._keeper, self._wiki_trouble)
        return self._finder

    async def _import_parsers(self) -> None:
        """In a thread, as it would hold up the loop."""
        self._import = self._import or asyncio.ensure_future(
            asyncio.to_thread(import_module, "genretui.crawl.finder")
        )
        await self._import
