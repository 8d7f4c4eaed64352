"""The spider's way to the library, which belongs to another thread."""

from collections.abc import AsyncIterator
from functools import cached_property, partial

from genretui.actions.crawl_inbox import WriteQueue
from genretui.actions.crawl_store import CrawlStore
from genretui.core.crawling import StoredPage
from genretui.core.pages import Origin, Page
from genretui.crawl.jobs import Event, History, Job, Refreshed, Tried
from genretui.library.bodies import unpack
from genretui.library.crawl_state import CrawlState
from genretui.library.lookups import Lookups
from genretui.library.pages import split_page_key
from genretui.library.store import Library

_SKETCHES_AT_ONCE = 200


class LibraryKeeper:
    def __init__(self, library: Library, queue: WriteQueue, writer: CrawlStore) -> None:
        self._send, self._ask = queue.send, queue.ask
        self._library = library
        self._state = CrawlState(library.database)
        self._writer = writer
        self._sketches = _Sketches(library)
        self._sent_unjudged = True

    async def record(self, event: Event) -> None:
        self._sent_unjudged |= isinstance(event, Refreshed) or (
            isinstance(event, Tried) and event.origin is Origin.GIVEN
        )
        await self._send(event)

    def was_removed(self, job: Job) -> bool:
        return self._writer.departed.get(job.artist_id, "") is None

    def has_left(self, job: Job) -> bool:
        return job.artist_id in self._writer.departed

    async def history(self, job: Job) -> History:
        return await self._ask(
            lambda: History(
                self._state.held(job.artist_id),
                tuple(self._library.pages.links(job.artist_id)),
                Lookups(self._library.database).of(job.artist_id),
            )
        )

    async def stored(self, url: str) -> Page | None:
        pages = self._library.pages
        page = await self._ask(lambda: pages.get(id_) if (id_ := pages.find(url)) else None)
        return page if page and page.body is not None else None

    async def was_found(self, url: str) -> bool:
        return not await self._ask(lambda: self._state.is_users(url))

    async def new_holdings(self) -> AsyncIterator[tuple[StoredPage, bytes]]:
        from genretui.crawl.quality.reading import off_loop, read

        if not self._sent_unjudged:
            return
        self._sent_unjudged = False
        holdings = await self._ask(self._take_holdings)
        for start in range(0, len(holdings), _SKETCHES_AT_ONCE):
            batch = holdings[start : start + _SKETCHES_AT_ONCE]
            keys = [holding.page_key for holding in batch]
            sketches = await self._ask(partial(self._sketches.cached, keys))
            made = {}
            for key in set(keys) - set(sketches):
                page = await self._ask(partial(self._sketches.page, key))
                made[key] = (await off_loop(read, page)).sketch
            await self._ask(partial(self._sketches.keep, made))
            sketches |= made
            for holding in batch:
                yield holding, sketches[holding.page_key]

    def _take_holdings(self) -> list[StoredPage]:
        page_ids, self._writer.unjudged = self._writer.unjudged, []
        if page_ids is None:
            return self._state.holdings()
        return [holding for id_ in page_ids for holding in self._state.holdings(id_)]


class _Sketches:
    """The sketches by which copies are told, cached by page key."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def cached(self, keys: list[str]) -> dict[str, bytes]:
        found = {key: self._library.cache.get(self._kind, key) for key in keys}
        return {key: sketch for key, sketch in found.items() if sketch is not None}

    def page(self, key: str) -> Page:
        digest, content_type = split_page_key(key)
        packed = self._library.bodies.packed(digest)
        return Page(body=unpack(packed) if packed else b"", content_type=content_type)

    def keep(self, sketches: dict[str, bytes]) -> None:
        self._library.cache.put_many(self._kind, sketches)

    @cached_property
    def _kind(self) -> str:
        """Of the present code. What other versions left is cleared away."""
        from genretui.analysis.caching import code_key

        cache, kind = self._library.cache, f"sketches {code_key('extract', 'crawl')}"
        for old in set(cache.kinds("sketches ")) - {kind}:
            cache.discard(old, cache.keys(old))
        return kind
