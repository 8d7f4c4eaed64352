"""The whole crawl: the URLs that are known, and a search for each artist that is left short."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from genretui.core.crawling import UNCHANGED, UPDATED
from genretui.core.pages import Origin, Outcome, Page
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.fetcher import Fetched, Fetcher
from genretui.crawl.http.hosts import CONNECTIONS_A_HOST, host_of, is_loopback
from genretui.crawl.jobs import Archive, Emit, Finished, Job, Link, Notice, Refreshed, Tried
from genretui.crawl.settings import is_record, needs_looking_up, source_urls

if TYPE_CHECKING:
    from genretui.crawl.finder import Finder

_OFFLINE = (
    "No host could be reached: check the network connection and any proxy. "
    "Nothing is lost, and the next crawl tries the same pages."
)


async def run(
    jobs: Sequence[Job],
    settings: CrawlSettings,
    emit: Emit,
    *,
    archive: Archive,
    named: Iterable[str],
    renamed_or_removed: Mapping[int, str | None],
) -> None:
    """`named` holds the URLs that the user gave, whose origins may be private.

    The caller adds to `renamed_or_removed` each artist's new name, or None, as the user edits
    the library meanwhile, so that no more is looked up for those artists.
    """
    async with aclosing(Fetcher(settings, [*named, *source_urls(settings)], emit)) as fetcher:
        await _Spider(settings, fetcher, archive, emit, renamed_or_removed).run(jobs)


class _Spider:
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
        self._tasks = asyncio.TaskGroup()
        self._jobs_by_url: dict[str, tuple[Job, ...]] = {}
        self._due: Counter[int] = Counter()
        self._arrived: Counter[int] = Counter()
        self._failed_or_moved: dict[str, Link] = {}
        self._finder: Finder | None = None
        self._pageless: set[int] = set()
        self._all_looked_up = asyncio.Event()

    async def run(self, jobs: Sequence[Job]) -> None:
        self._due.update({job.artist_id: len(job.given) + len(job.stale) for job in jobs})
        self._pageless = {job.artist_id for job in jobs if not job.page_count and not job.given}
        async with self._tasks:
            # A few workers for each host, rather than a task for each URL, keep the memory flat.
            for queue in self._queues(jobs):
                for _ in range(min(len(queue), CONNECTIONS_A_HOST)):
                    self._tasks.create_task(self._work_through(queue))
            idle = [job for job in jobs if not self._due[job.artist_id]]
            for job in sorted(idle, key=lambda job: job.page_count):
                await self._after_known_urls(job)
        notices = self._finder.notices() if self._finder else []
        if self._fetcher.offline:
            # A few dead links look the same, so only a silent wiki makes the crawl a failure.
            is_remote = not is_loopback(urlsplit(self._settings.wiki).hostname or "")
            notices = [Notice(_OFFLINE, offline=is_remote and bool(notices))]
        for notice in notices:
            await self._emit(notice)

    def _queues(self, jobs: Sequence[Job]) -> Iterable[deque[str]]:
        """One for each host, breadth first: all first pages, then all second pages."""
        rounds: defaultdict[int, list[str]] = defaultdict(list)
        for job in jobs:
            alone = (job,)  # Shared by all of its URLs.
            for place, url in enumerate(job.given + job.stale, job.page_count):
                if url not in self._jobs_by_url:
                    rounds[place].append(url)
                self._jobs_by_url[url] = self._jobs_by_url.get(url, ()) + alone
        queues: defaultdict[str, deque[str]] = defaultdict(deque)
        for place in sorted(rounds):
            for url in rounds[place]:
                queues[host_of(url)].append(url)
        return queues.values()

    async def _work_through(self, queue: deque[str]) -> None:
        while queue:
            await self._fetch(queue.popleft())

    async def _fetch(self, url: str) -> None:
        jobs = self._jobs_by_url.pop(url)
        if all(self._renamed_or_removed.get(job.artist_id, "") is None for job in jobs):
            fetched = Fetched(Page(url), Outcome.PENDING)
        elif is_record(url, self._settings):  # It says who the artist is, and has no prose.
            fetched = Fetched(Page(url))
        elif refreshing := [job for job in jobs if url in job.stale]:
            fetched = await self._refresh(url, refreshing[0])
        else:
            fetched = await self._fetcher.page(url)
        for job in jobs:
            await self._report(job, url, fetched)

    async def _refresh(self, url: str, job: Job) -> Fetched:
        stored = await self._archive.page(url)
        fetched = await self._fetcher.page(url, stored)
        if fetched.outcome is not Outcome.KEPT or stored is None:
            return fetched
        if fetched.page.body == stored.body:
            return Fetched(fetched.page, reason=UNCHANGED)
        from genretui.crawl.quality.relevance import flaw_in_new_version, off_loop

        is_users = url in job.users_urls
        flaw = await off_loop(flaw_in_new_version, stored, fetched.page, job.name, is_users)
        return Fetched(fetched.page, Outcome.REJECTED if flaw else Outcome.KEPT, flaw or UPDATED)

    async def _report(self, job: Job, url: str, fetched: Fetched) -> None:
        page, outcome = fetched.page, fetched.outcome
        if url in job.stale:
            await self._emit(Refreshed(job, page, outcome, fetched.reason))
        else:
            reason = "" if outcome is Outcome.KEPT else fetched.reason
            await self._emit(Tried(job, page, Origin.GIVEN, outcome, reason))
            self._arrived[job.artist_id] += outcome is Outcome.KEPT and page.body is not None
            if outcome is not Outcome.KEPT or page.final_url != url:
                self._failed_or_moved[url] = Link(url, page.final_url, Origin.GIVEN, outcome)
        self._due[job.artist_id] -= 1
        if not self._due[job.artist_id]:
            await self._after_known_urls(job)

    async def _after_known_urls(self, job: Job) -> None:
        fetched = (
            self._failed_or_moved.get(url) or Link(url, url, Origin.GIVEN, Outcome.KEPT)
            for url in job.given
        )
        page_count = job.page_count + self._arrived[job.artist_id]
        job = replace(job, page_count=page_count, given=(), links=(*job.links, *fetched))
        if needs_looking_up(job, self._settings):
            self._tasks.create_task(self._find_more(job))
        else:
            await self._emit(Finished(job))

    async def _find_more(self, job: Job) -> None:
        if self._finder is None:
            from genretui.crawl.finder import Finder  # Given URLs alone need none of its parsers.

            self._finder = Finder(
                self._settings, self._fetcher, self._archive, self._emit, self._renamed_or_removed
            )
        frontier = await self._finder.look_up(job)
        self._pageless.discard(job.artist_id)
        if not self._pageless:
            self._all_looked_up.set()
        if frontier:
            await self._all_looked_up.wait()
            await self._finder.follow(frontier)
        await self._emit(Finished(job))
