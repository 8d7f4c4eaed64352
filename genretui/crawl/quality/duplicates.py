"""Copies and near copies, by the share of four-word runs that two texts have in common."""

import asyncio
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nsmallest
from zlib import crc32

from genretui.core.pages import Origin, Outcome, Page
from genretui.crawl.http.hosts import address_of
from genretui.crawl.jobs import Archive, Emit, Job, Tried
from genretui.crawl.vocabulary import WORD, folded

_MOST_CHARACTERS = 200_000
_SHINGLE_WORDS = 4
_SKETCH_SIZE = 256
_INDEXED_HASHES = 8
_NEAR_COPY = 0.7
"""The share of a page's runs that another page has too."""


def sketch_of(text: str) -> bytes:
    """A bottom-k sketch: the smallest hashes of the text's shingles, its runs of words."""
    words = WORD.findall(folded(text[:_MOST_CHARACTERS]))
    starts = range(max(len(words) - _SHINGLE_WORDS + 1, 1) if words else 0)
    hashes = {
        crc32(" ".join(words[at : at + _SHINGLE_WORDS]).encode(errors="replace")) for at in starts
    }
    return array("I", nsmallest(_SKETCH_SIZE, hashes)).tobytes()


def is_near_copy(sketch: bytes, original: bytes) -> bool:
    new, old = array("I", sketch), array("I", original)
    # A full sketch says nothing of the hashes past its last.
    horizon = min(
        (hashes[-1] for hashes in (new, old) if len(hashes) == _SKETCH_SIZE), default=2**32
    )
    sample = new[: bisect_right(new, horizon)]
    if not sample or len(sample) < min(len(new), _INDEXED_HASHES):
        return False
    return len(set(sample).intersection(old)) >= _NEAR_COPY * len(sample)


@dataclass(frozen=True, slots=True)
class Fingerprint:
    artist_id: int
    artist: str
    url: str | None
    addresses: frozenset[str]
    sketch: bytes
    dropped: bool = False


class DuplicateIndex:
    """The pages that artists hold, indexed so that a new one is compared with only a few."""

    def __init__(self) -> None:
        self._by_key: defaultdict[int | str, list[Fingerprint]] = defaultdict(list)
        self._by_artist: defaultdict[int, list[Fingerprint]] = defaultdict(list)

    def add(self, page: Fingerprint) -> None:
        self._by_artist[page.artist_id].append(page)
        if not page.dropped:  # What one artist dropped may be right for another.
            for key in _keys(page):
                self._by_key[key].append(page)

    def remove(self, artist_id: int, urls: set[str]) -> None:
        for page in [page for page in self._by_artist[artist_id] if page.url in urls]:
            self._by_artist[artist_id].remove(page)
            for key in [] if page.dropped else _keys(page):
                self._by_key[key].remove(page)

    def holders_of(self, addresses: frozenset[str]) -> set[int]:
        return {page.artist_id for key in addresses for page in self._by_key.get(key, ())}

    def originals_of(self, page: Fingerprint) -> Iterator[Fingerprint]:
        """The artist's own come first."""
        indexed = (other for key in _keys(page) for other in self._by_key.get(key, ()))
        for other in dict.fromkeys([*self._by_artist[page.artist_id], *indexed]):
            if page.addresses & other.addresses or is_near_copy(page.sketch, other.sketch):
                yield other


class DuplicateFilter:
    """The last check of a found page: it is kept unless it is a copy of one that is stored."""

    def __init__(self, archive: Archive, emit: Emit) -> None:
        self._archive = archive
        self._emit = emit
        self._index = DuplicateIndex()
        self._catching_up = asyncio.Lock()

    async def admit(self, event: Tried, sketch: bytes, *, may_share: bool = False) -> bool:
        """Emit the page as kept, or else as a copy. With `may_share`, others may hold it too."""
        await self._catch_up()
        job, page = event.job, event.page
        addresses = _addresses(page.url, page.final_url)
        new = Fingerprint(job.artist_id, job.name, page.url, addresses, sketch)
        originals = self._index.originals_of(new)
        if may_share:
            originals = (old for old in originals if old.artist_id == job.artist_id)
        elif event.origin is Origin.ARTICLE:
            # Stubs from one template are alike, yet each is its artist's own article.
            originals = (old for old in originals if _is_own_or_same(old, new))
        if original := next(originals, None):
            reason = _copy_of(original, job)
            event = replace(event, outcome=Outcome.REJECTED, reason=reason, extraction=None)
        else:
            self._index.add(new)
        await self._emit(event)
        return original is None

    def has_other_holder(self, job: Job, page: Page) -> bool:
        return bool(self._index.holders_of(_addresses(page.url, page.final_url)) - {job.artist_id})

    def forget_found(self, job: Job) -> None:
        kept = {link.url for link in job.links if link.outcome is Outcome.KEPT}
        self._index.remove(job.artist_id, kept - set(job.users_urls))

    async def _catch_up(self) -> None:
        async with self._catching_up:
            async for old, sketch in self._archive.sketches():
                addresses = _addresses(old.url, old.final_url)
                self._index.add(
                    Fingerprint(old.artist_id, old.artist, old.url, addresses, sketch, old.dropped)
                )


def _keys(page: Fingerprint) -> list[int | str]:
    return [*sorted(page.addresses), *array("I", page.sketch)[:_INDEXED_HASHES]]


def _addresses(*urls: str | None) -> frozenset[str]:
    return frozenset(address_of(url) for url in urls if url)


def _is_own_or_same(old: Fingerprint, new: Fingerprint) -> bool:
    is_same = bool(old.addresses & new.addresses) or old.sketch == new.sketch
    return is_same or old.artist_id == new.artist_id


def _copy_of(original: Fingerprint, job: Job) -> str:
    page = original.url or "an imported page"
    if original.dropped:
        return f"a copy of {page}, which was dropped"
    holder = "" if original.artist_id == job.artist_id else f", which “{original.artist}” holds"
    return f"a copy of {page}{holder}"
