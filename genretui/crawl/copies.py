"""Copies and near copies, by the share of four-word runs that two texts have in common."""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nsmallest
from zlib import crc32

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
class Held:
    artist_id: int
    artist: str
    url: str | None
    addresses: frozenset[str]
    sketch: bytes
    dropped: bool = False


class Copies:
    """The pages that artists hold, indexed so that a new one is compared with only a few."""

    def __init__(self) -> None:
        self._by_key: defaultdict[int | str, list[Held]] = defaultdict(list)
        self._by_artist: defaultdict[int, list[Held]] = defaultdict(list)

    def add(self, page: Held) -> None:
        self._by_artist[page.artist_id].append(page)
        if not page.dropped:  # What one artist dropped may be right for another.
            for key in _keys(page):
                self._by_key[key].append(page)

    def originals_of(self, page: Held) -> Iterator[Held]:
        """The artist's own come first."""
        indexed = (other for key in _keys(page) for other in self._by_key.get(key, ()))
        for other in dict.fromkeys([*self._by_artist[page.artist_id], *indexed]):
            if page.addresses & other.addresses or is_near_copy(page.sketch, other.sketch):
                yield other


def _keys(page: Held) -> list[int | str]:
    return [*sorted(page.addresses), *array("I", page.sketch)[:_INDEXED]]
