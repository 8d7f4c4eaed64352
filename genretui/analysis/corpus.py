"""Every artist's term counts, from the cache as far as it goes and from the pages beyond that."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.caching import Shelf, array_text, code_key, key_of, text_array
from genretui.analysis.page_batches import CACHED_TEXT, PackedPage, count_batch
from genretui.analysis.workers import Workers, cores, seconds_a_page
from genretui.core.artists import Document
from genretui.core.errors import LibraryError
from genretui.core.pages import HTML_TYPES, doc_type_of
from genretui.core.progress import OnProgress, Progress
from genretui.library.cache import Cache
from genretui.library.pages import split_page_key
from genretui.library.store import Library
from genretui.text.counting import Counting
from genretui.text.matrix import TermCounts, stack

PageKeys = tuple[str, ...]

_KEPT_VARIANTS = 4  # Methods or ways of counting whose caches are kept at once.
_SECONDS_A_TEXT = 0.0002
_SECONDS_A_BATCH = 1.0


class PageReader:
    """Stored pages as a worker wants them, and the cache of their extracted texts."""

    def __init__(self, library: Library, cache: Cache, method: str) -> None:
        self.method = method
        self._library, self.cache = library, cache
        self._kind = f"texts/{key_of(method, code_key('extract'))}"

    def read(self, key: str) -> PackedPage:
        digest, content_type = split_page_key(key)
        if _is_html(key) and (text := self.cache.get(self._kind, key)):
            return PackedPage(key, text, CACHED_TEXT)
        if (packed := self._library.bodies.packed(digest)) is None:
            raise LibraryError(f"A page is missing from {self._library.path}.")
        return PackedPage(key, packed, content_type)

    def seconds(self, keys: PageKeys) -> float:
        """A rough guess at the work, which sizes the batches and the pool."""
        web_page = seconds_a_page(self.method)
        return sum(web_page if _is_html(key) else _SECONDS_A_TEXT for key in keys)

    def remember(self, texts: dict[str, bytes]) -> None:
        self.cache.put_many(self._kind, texts)

    def forget_all_but(self, documents: Sequence[Document]) -> None:
        held = {key for document in documents for key in document.page_keys}
        self.cache.discard(self._kind, set(self.cache.keys(self._kind)) - held)
        for old_kind in self.cache.kinds("texts/")[:-_KEPT_VARIANTS]:
            self.cache.discard(old_kind, self.cache.keys(old_kind))


def count_documents(
    documents: Sequence[Document],
    reader: PageReader,
    counting: Counting,
    workers: Workers,
    on_progress: OnProgress,
) -> TermCounts:
    """One row a document. Only pages that are new to an artist are read."""
    shelf = Shelf(reader.cache, "counts", _KEPT_VARIANTS)
    key = key_of(reader.method, counting, code_key("extract", "text"))
    wanted = [document.page_keys for document in documents]
    held, counted = _load(shelf, key)
    if held == wanted:
        return counted

    parts, missing = _plan(held, wanted)
    fresh = _count(missing, reader, counting, workers, on_progress)
    # One name for every step, so that each large matrix is freed as soon as the next is made.
    counted = stack(chain([counted], fresh))
    counted = counted.summed(parts)
    counted = counted.tidy()
    _save(shelf, key, wanted, counted)
    reader.forget_all_but(documents)
    return counted


def _plan(held: list[PageKeys], wanted: list[PageKeys]) -> tuple[list[list[int]], list[PageKeys]]:
    """The rows to add up for each document, and the pages of the rows that follow the held ones."""
    same = {keys: row for row, keys in enumerate(held)}
    starting_with = {keys[0]: row for row, keys in enumerate(held) if keys}
    parts: list[list[int]] = []
    missing: list[PageKeys] = []
    for keys in wanted:
        if keys in same:
            parts.append([same[keys]])
            continue
        needed = Counter(keys)
        candidates = (starting_with[key] for key in keys if key in starting_with)
        reusable = [row for row in candidates if Counter(held[row]) <= needed]
        reused = sorted(reusable, key=lambda row: len(held[row]))[-1:]
        needed.subtract(key for row in reused for key in held[row])
        parts.append([*reused, len(held) + len(missing)])
        missing.append(tuple(needed.elements()))
    return parts, missing


def _count(
    documents: list[PageKeys],
    reader: PageReader,
    counting: Counting,
    workers: Workers,
    on_progress: OnProgress,
) -> Iterator[TermCounts]:
    costs = np.cumsum([0, *map(reader.seconds, documents)])
    seconds = float(costs[-1])
    batch_count = cores() * int(1 + seconds / cores() / _SECONDS_A_BATCH)
    ends = np.searchsorted(costs[1:], np.linspace(0, seconds, batch_count + 1)[1:-1])
    spans = map(slice, [0, *ends], [*ends, len(documents)])
    batches = ([[*map(reader.read, keys)] for keys in documents[span]] for span in spans)
    work = partial(count_batch, method=reader.method, counting=counting)
    done = 0
    on_progress(Progress("Reading pages", done, len(documents)))
    for counted, texts in workers.map(work, batches, seconds=seconds):
        reader.remember(texts)
        done += counted.counts.shape[0]
        on_progress(Progress("Reading pages", done, len(documents)))
        yield counted


def _is_html(page_key: str) -> bool:
    return doc_type_of(split_page_key(page_key)[1]) in HTML_TYPES


def _load(shelf: Shelf, key: str) -> tuple[list[PageKeys], TermCounts]:
    if (arrays := shelf.get(key)) is None:
        return [], stack([])
    columns, row_ends, data, page_keys, joined_terms = arrays
    with ThreadPoolExecutor(1) as aside:  # numpy widens the counts while Python makes the strings.
        widened = aside.submit(data.astype, np.int32)
        held = list(map(tuple, json.loads(array_text(page_keys))))
        terms = array_text(joined_terms).splitlines()
    counts = csr_array((widened.result(), columns, row_ends), shape=(len(held), len(terms)))
    return held, TermCounts(terms, counts)


def _save(shelf: Shelf, key: str, page_keys: list[PageKeys], counted: TermCounts) -> None:
    counts = counted.counts
    data = counts.data.astype(np.min_scalar_type(counts.data.max(initial=0)))
    texts = text_array(json.dumps(page_keys)), text_array("\n".join(counted.terms))
    shelf.put(key, [counts.indices, counts.indptr, data, *texts])
