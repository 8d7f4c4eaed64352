"""Every artist's term counts, from the cache as far as it goes and from the pages beyond that."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.array_cache import ArrayCache, array_json, json_array
from genretui.analysis.caching import code_key, extraction_key, key_of
from genretui.analysis.texts import PackedPage, PageText, PageTexts, is_html, read_pages
from genretui.analysis.workers import Workers, seconds_a_page
from genretui.core.artists import Document
from genretui.core.errors import UnreadablePageError
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.settings import Settings
from genretui.library.store import Library
from genretui.parallel.processes import cores
from genretui.text.counting import Counting, check_size, count_terms
from genretui.text.matrix import TermCounts, stack
from genretui.text.options import Rewriter

PageKeys = tuple[str, ...]
T = TypeVar("T")

_VARIANTS_ON_DISK = 4  # A variant is a method of extraction with a way of counting.
_VARIANTS_IN_MEMORY = 2
_COUNTING_CODE = "text", "analysis/corpus.py", "analysis/texts.py"
_SECONDS_A_TEXT = 0.0002
_SECONDS_A_BATCH = 1.0


@dataclass
class TokenCounts:
    """A row for each document, before the text options that rewrite terms."""

    page_keys: list[PageKeys]
    counted: TermCounts
    unreadable: dict[str, str]
    """Why each page that is left out cannot be read, by page key."""
    _rewritten: tuple[Rewriter, TermCounts] | None = None

    def rewritten(self, rewriter: Rewriter) -> TermCounts:
        """The last is kept, so that a new label stems nothing again."""
        if self._rewritten is None or self._rewritten[0] != rewriter:
            self._rewritten = rewriter, rewriter.apply(self.counted)
        return self._rewritten[1]


@dataclass(frozen=True)
class Corpus:
    """A library's artists at one revision. Analyses under different settings can share one."""

    library: Library
    workers: Workers = field(default_factory=Workers)
    on_progress: OnProgress = ignore
    revision: int = -1
    method: str = "auto"
    """The library's own."""
    documents: Sequence[Document] = ()
    is_whole: bool = True
    """False if the documents are not the library's own. The cache of counts is then only read."""
    _counts: dict[str, TokenCounts] = field(default_factory=dict)
    _kept: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def keep(self, name: str, key: object, make: Callable[[], T]) -> T:
        """In memory, for later revisions too. Each name holds the value of its latest key."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept.pop(name, None)
            self._kept[name] = key, make()
        value: T = self._kept[name][1]
        return value

    def refreshed(self, count_for: Settings | None = None) -> "Corpus":
        """As the library is now. With `count_for`, pages are read before an edit can take them."""
        with self._reading() as reader:
            corpus = replace(
                self,
                revision=reader.revision,
                method=reader.method,
                documents=reader.documents(),
                is_whole=True,
                _counts=dict(self._counts),
            )
            if count_for:
                corpus._count(count_for, reader)
        return corpus

    def with_documents(self, documents: Sequence[Document]) -> "Corpus":
        """For an experiment with other labels or fewer pages. Keep the order of the artists."""
        return replace(self, documents=documents, is_whole=False, _counts=dict(self._counts))

    def counts(self, settings: Settings) -> TokenCounts:
        known = self._counts.get(self.counts_key(settings))
        if known and known.page_keys == [document.page_keys for document in self.documents]:
            return known
        with self._reading() as reader:
            return self._count(settings, reader)

    def counts_key(self, settings: Settings) -> str:
        """Changes with the settings and the code that turn pages into tokens."""
        method, counting = settings.method or self.method, Counting.for_options(settings.text)
        code = code_key(*_COUNTING_CODE, packages=("regex",))
        return key_of(method, counting, extraction_key(), code)

    @contextmanager
    def _reading(self) -> Iterator[Library]:
        """A second connection reads one state of the library, while the first writes the cache."""
        with Library(self.library.path) as reader, reader.database.snapshot():
            yield reader

    def _count(self, settings: Settings, reader: Library) -> TokenCounts:
        """Only pages that are new to an artist are read."""
        key, wanted = self.counts_key(settings), [d.page_keys for d in self.documents]
        cache = ArrayCache(self.library.cache, "counts", _VARIANTS_ON_DISK)
        counts = self._counts.pop(key, None) or _load(cache, key)
        if counts.page_keys != wanted:
            texts = PageTexts(reader, settings.method or self.method, self.library.cache)
            parts, missing = _plan(counts.page_keys, wanted)
            unreadable, counted = dict(counts.unreadable), counts.counted
            fresh = self._read(missing, texts, Counting.for_options(settings.text), unreadable)
            # One name for every step, so that each large matrix is freed once the next is made.
            del counts
            counted = stack(chain([counted], fresh))
            counted = counted.summed(parts)
            counted = counted.tidy()
            pages = set(chain.from_iterable(wanted))
            counts = TokenCounts(
                wanted, counted, {k: v for k, v in unreadable.items() if k in pages}
            )
            if self.is_whole:
                _save(cache, key, counts)
                texts.forget_all_but(pages)
        for oldest in list(self._counts)[: 1 - _VARIANTS_IN_MEMORY]:
            del self._counts[oldest]
        self._counts[key] = counts
        return counts

    def _read(
        self,
        documents: list[PageKeys],
        texts: PageTexts,
        counting: Counting,
        unreadable: dict[str, str],
    ) -> Iterator[TermCounts]:
        """The documents' counts, a batch at a time. Pages that fail are added to `unreadable`."""
        web_page = seconds_a_page(texts.method)
        costs = np.cumsum(
            [0, *(sum(web_page if is_html(k) else _SECONDS_A_TEXT for k in d) for d in documents)]
        )
        seconds = float(costs[-1])
        batch_count = cores() * int(1 + seconds / cores() / _SECONDS_A_BATCH)
        ends = np.searchsorted(costs[1:], np.linspace(0, seconds, batch_count + 1)[1:-1])
        spans = map(slice, [0, *ends], [*ends, len(documents)])
        batches = ([[*map(texts.packed, keys)] for keys in documents[span]] for span in spans)
        work = partial(count_batch, method=texts.method, counting=counting)
        is_plain_text = not any(map(is_html, chain.from_iterable(documents)))
        results = self.workers.map(work, batches, seconds=seconds, suits_threads=is_plain_text)
        done = 0
        self.on_progress(Progress("Reading pages", done, len(documents)))
        for counted, extracted, failed in results:
            texts.remember(extracted)
            unreadable.update(failed)
            done += counted.counts.shape[0]
            self.on_progress(Progress("Reading pages", done, len(documents)))
            yield counted


def count_batch(
    documents: Sequence[Sequence[PackedPage]], *, method: str, counting: Counting
) -> tuple[TermCounts, dict[str, bytes], dict[str, str]]:
    """A row for each document; and by page key, the newly extracted texts and the failures."""
    pages = list(chain.from_iterable(documents))
    found, extracted = read_pages(pages, method)
    failed = {page.key: text.error for page, text in zip(pages, found, strict=True) if text.error}

    def countable(page: PackedPage, own: PageText) -> str:
        try:
            check_size(text := own.weighted(counting.heading_weight), counting)
        except UnreadablePageError as error:
            failed[page.key] = str(error)
            return ""
        return text

    texts = map(countable, pages, found)
    rows = (islice(texts, len(document)) for document in documents)
    return count_terms(rows, counting), extracted, failed


def _plan(old: list[PageKeys], wanted: list[PageKeys]) -> tuple[list[list[int]], list[PageKeys]]:
    """For each document, the rows to add up; and the pages of the new rows, which follow `old`.

    A document that has gained pages reuses its old row, so that only those are read.
    """
    same = {keys: row for row, keys in enumerate(old)}
    starting_with = {keys[0]: row for row, keys in enumerate(old) if keys}
    parts: list[list[int]] = []
    missing: list[PageKeys] = []
    for keys in wanted:
        if keys in same:
            parts.append([same[keys]])
            continue
        if not (candidates := [starting_with[key] for key in keys if key in starting_with]):
            parts.append([len(old) + len(missing)])
            missing.append(keys)
            continue
        needed = Counter(keys)
        reusable = [row for row in candidates if Counter(old[row]) <= needed]
        reused = sorted(reusable, key=lambda row: len(old[row]))[-1:]
        needed.subtract(key for row in reused for key in old[row])
        parts.append([*reused, len(old) + len(missing)])
        missing.append(tuple(needed.elements()))
    return parts, missing


def _load(cache: ArrayCache, key: str) -> TokenCounts:
    if (arrays := cache.get(key)) is None:
        return TokenCounts([], stack([]), {})
    columns, row_ends, data, about = arrays
    page_keys, terms, unreadable = array_json(about)
    terms = terms.splitlines()
    counts = csr_array((data.astype(np.int32), columns, row_ends), (len(page_keys), len(terms)))
    return TokenCounts(list(map(tuple, page_keys)), TermCounts(terms, counts), unreadable)


def _save(cache: ArrayCache, key: str, tokens: TokenCounts) -> None:
    counts = tokens.counted.counts
    data = counts.data.astype(np.min_scalar_type(counts.data.max(initial=0)))
    about = json_array([tokens.page_keys, "\n".join(tokens.counted.terms), tokens.unreadable])
    cache.put(key, [counts.indices, counts.indptr, data, about])
