"""DuplicateIndex and near copies, by the share of four-word runs that two texts have in common."""

import asyncio
import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest
from zlib import crc32

from genretui.core.pages import Origin, Outcome, Page
from genretui.crawl.jobs import Job, Keeper, Tried
from genretui.crawl.sources.wiki.links import address_of
from genretui.crawl.vocabulary import UNSPACED, folded

WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_RUN = 4
_SAMPLE = 256
_INDEXED = 8
_NEAR_COPY = 0.7
"""The share of a page's runs that another page has too."""


def sketch_of(text: str) -> bytes:
    """The smallest hashes of the text's runs: a sample that similar texts draw alike."""
    words = WORD.findall(folded(text))
    starts = range(max(len(words) - _RUN + 1, 1) if words else 0)
    hashes = {crc32(" ".join(words[at : at + _RUN]).encode()) for at in starts}
    return array("I", nsmallest(_SAMPLE, hashes)).tobytes()


def is_near_copy(sketch: bytes, original: bytes) -> bool:
    new, old = array("I", sketch), array("I", original)
    # A full sketch says nothing of the hashes past its last.
    horizon = min((hashes[-1] for hashes in (new, old) if len(hashes) == _SAMPLE), default=2**32)
    sample = new[: bisect_right(new, horizon)]
    if not sample or len(sample) < min(len(new), _INDEXED):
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

    def originals_of(self, page: Fingerprint) -> Iterator[Fingerprint]:
        """The artist's own come first."""
        indexed = (other for key in _keys(page) for other in self._by_key.get(key, ()))
        for other in dict.fromkeys([*self._by_artist[page.artist_id], *indexed]):
            if page.addresses & other.addresses or is_near_copy(page.sketch, other.sketch):
                yield other


class DuplicateFilter:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._copies = DuplicateIndex()
        self._catching_up = asyncio.Lock()

    async def admit(
        self, job: Job, page: Page, sketch: bytes, origin: Origin, source: str
    ) -> Fingerprint | None:
        """Record the page as kept, or else return the one that it copies."""
        await self._catch_up()
        new = Fingerprint(
            job.artist_id, job.name, page.url, _addresses(page.url, page.final_url), sketch
        )
        originals = self._copies.originals_of(new)
        if origin is Origin.ARTICLE:
            # Stubs from one template are alike, yet each is its artist's own article.
            originals = (old for old in originals if _is_own_or_same(old, new))
        if original := next(originals, None):
            reason = _copy_of(original, job)
            await self._keeper.record(Tried(job, page, origin, Outcome.REJECTED, reason, source))
            return original
        self._copies.add(new)
        await self._keeper.record(Tried(job, page, origin, Outcome.KEPT, source=source))
        return None

    async def _catch_up(self) -> None:
        async with self._catching_up:
            async for old, sketch in self._keeper.new_holdings():
                addresses = _addresses(old.url, old.final_url)
                self._copies.add(
                    Fingerprint(old.artist_id, old.artist, old.url, addresses, sketch, old.dropped)
                )


def _keys(page: Fingerprint) -> list[int | str]:
    return [*sorted(page.addresses), *array("I", page.sketch)[:_INDEXED]]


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
