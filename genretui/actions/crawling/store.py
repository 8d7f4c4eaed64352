"""Writes a crawl's events to a library that the user may be editing meanwhile."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from genretui.core.crawling import StoredPage
from genretui.core.names import artist_key
from genretui.core.pages import Extraction, Origin, Outcome, Page
from genretui.core.urls import masked
from genretui.crawl.jobs import Event, Finished, LookedUp, Mistaken, Notice, Refreshed, Tried
from genretui.library.bodies import Packed
from genretui.library.crawl_state import CrawlState
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.analysis.texts import PageTexts

_METHOD = "auto"
"""By which the spider extracts the pages that it checks."""
_SKETCHES = "sketches "
_SKETCHES_AT_ONCE = 50
"""Progress is reported, and a stop is heeded, between such batches."""


class CrawlStore:
    def __init__(self, library: Library) -> None:
        self.renamed_or_removed: dict[int, str | None] = {}
        """The new names of renamed artists, and None for removed ones."""
        self._library = library
        self._state = CrawlState(library.database)
        self._changed: dict[int, str] = {}
        self._extracted: dict[str, Extraction] = {}
        self._unsketched: list[StoredPage] | None = None

    def write(self, events: Sequence[Event], packed: Sequence[Packed | None]) -> list[str | None]:
        """In one transaction. Gives each event's artist by its present name, if it was stored."""
        # A page that a power cut takes is simply fetched again.
        with self._library.database.transaction(sync=False):
            artists = list(map(self._write_one, events, packed))
        if self._extracted:
            self._texts.put(self._extracted)
            self._extracted = {}
        return artists

    def new_counts(self) -> dict[str, int]:
        """Pages held, for the artists whose count has changed since the last call."""
        changed, self._changed = self._changed, {}
        return {name: self._library.pages.count(artist_id) for artist_id, name in changed.items()}

    def page(self, url: str) -> Page | None:
        """None unless its body is stored."""
        page_id = self._library.pages.find(url)
        page = self._library.pages.get(page_id) if page_id else None
        return page if page and page.body is not None else None

    def next_sketches(self) -> list[tuple[StoredPage, bytes]]:
        """A batch of the pages that the spider has not yet seen; empty once there are none."""
        from genretui.crawl.quality.duplicates import sketch_of

        if self._unsketched is None:
            self._unsketched = self._state.stored_pages()
        batch = self._unsketched[:_SKETCHES_AT_ONCE]
        del self._unsketched[:_SKETCHES_AT_ONCE]
        cache, kind = self._library.cache, self._sketch_kind
        cached = {page.page_key: cache.get(kind, page.page_key) for page in batch}
        missing = [
            key for key, found in cached.items() if found is None and self._state.has_body(key)
        ]
        texts = self._texts.get(missing)
        made = {key: sketch_of(text.text) for key, text in zip(missing, texts, strict=True)}
        cache.put_many(kind, made)
        return [(page, cached[page.page_key] or made.get(page.page_key, b"")) for page in batch]

    @cached_property
    def _texts(self) -> "PageTexts":
        from genretui.analysis.texts import PageTexts  # Given URLs alone do without its cost.

        return PageTexts(self._library, _METHOD)

    @cached_property
    def _sketch_kind(self) -> str:
        """Of the present code. What other versions left is cleared away."""
        from genretui.analysis.caching import code_key, extraction_key

        rules = code_key("crawl/quality/duplicates.py", "crawl/vocabulary.py")
        cache, kind = self._library.cache, f"{_SKETCHES}{rules} {extraction_key()}"
        cache.discard_kinds(set(cache.kinds(_SKETCHES)) - {kind})
        return kind

    def _write_one(self, event: Event, packed: Packed | None) -> str | None:
        if isinstance(event, Notice | Finished):
            return None
        artist_id = event.job.artist_id
        name = self._state.name_of(artist_id)
        if name is None or artist_key(name) != artist_key(event.job.name):
            self.renamed_or_removed[artist_id] = name
        if name is None or not self._is_wanted(event):
            return None
        match event:
            case LookedUp():
                self._state.put_lookup(artist_id, event.source, event.result)
            case Mistaken():
                self._state.reject_found(artist_id, "about a namesake")
                self._changed[artist_id] = name
            case Refreshed(outcome=Outcome.KEPT):
                self._queue_for_sketching(self._library.pages.store(event.page, packed))
            case Tried():
                self._write_page(event, packed, name)
        return name

    def _is_wanted(self, event: Tried | Refreshed | LookedUp | Mistaken) -> bool:
        """What was found under an old name is not, and the user's edits always stand."""
        same_artist = event.job.artist_id not in self.renamed_or_removed
        if isinstance(event, LookedUp | Mistaken):
            return same_artist
        link_state = self._state.link_state(event.job.artist_id, event.page.url)
        if isinstance(event, Refreshed):
            return link_state is not None
        if link_state is None:
            return same_artist and event.origin is not Origin.GIVEN
        origin, outcome = link_state
        if outcome in (Outcome.KEPT, Outcome.DROPPED):
            return False
        if link_state == (event.origin, event.outcome) == (Origin.ARTICLE, Outcome.REJECTED):
            return False  # Every crawl reconsiders an article that another artist holds.
        return event.origin is Origin.GIVEN or (same_artist and origin is not Origin.GIVEN)

    def _write_page(self, event: Tried, packed: Packed | None, name: str) -> None:
        pages, artist_id, page = self._library.pages, event.job.artist_id, event.page
        if event.outcome is Outcome.REJECTED and self._state.is_in_a_document(page.url):
            # Such as a namesake's article: only a refresh, with its checks, may replace it.
            page, packed = replace(page, body=None), None
        page_id = pages.store(page, packed)
        reason, source = masked(event.reason), masked(event.source)
        pages.link(artist_id, page_id, event.origin, event.outcome, reason, source)
        if event.outcome is Outcome.KEPT:
            self._changed[artist_id] = name
            if event.origin is Origin.GIVEN:
                self._queue_for_sketching(page_id)
            if event.extraction and packed:
                self._extracted[packed.digest + page.content_type] = event.extraction

    def _queue_for_sketching(self, page_id: int) -> None:
        if self._unsketched is not None:
            self._unsketched += self._state.stored_pages(page_id)
