"""One state of a library under one set of settings, ready for the models."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from genretui.analysis.array_cache import ArrayCache
from genretui.analysis.caching import code_key, key_of
from genretui.analysis.classification import as_queries
from genretui.analysis.corpus import Corpus, PageKeys, TokenCounts
from genretui.analysis.texts import PageTexts
from genretui.analysis.vocabulary import Prepared, prepare
from genretui.core.errors import NotEnoughDataError, NotFoundError
from genretui.core.names import artist_key, did_you_mean
from genretui.core.progress import Progress
from genretui.core.results import NO_PAGES, Skipped, UnreadablePage
from genretui.core.settings import Settings
from genretui.engine.model import Arrays, Bools, Dataset, Ints, Queries, Runtime
from genretui.library.pages import split_page_key
from genretui.text.matrix import TermCounts
from genretui.text.options import Rewriter

_KEPT_SHARED_WORK = 8
_DOCUMENTS_AT_ONCE = 200


class Snapshot:
    """A `row` counts every artist; a `member` counts only those in the dataset.

    The counts are loaded when they are first needed.
    """

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.corpus, self.revision, self.documents = corpus, corpus.revision, corpus.documents
        self.method = settings.method or corpus.method
        self.settings = replace(settings, method=self.method)
        self.names = [document.artist for document in self.documents]

    @cached_property
    def tokens(self) -> TokenCounts:
        """Every row's counts, before stop words and stemming."""
        return self.corpus.counts(self.settings)

    @property
    def is_counted(self) -> bool:
        return "tokens" in vars(self)

    @cached_property
    def _prepared(self) -> Prepared:
        genres = [document.genres for document in self.documents]
        tokens = self.tokens
        return prepare(tokens.counted, self.names, genres, self.settings, tokens.rewritten)

    @property
    def rewriter(self) -> Rewriter:
        return self._prepared.rewriter

    @property
    def counted(self) -> TermCounts:
        """Every row's terms."""
        return self._prepared.counted

    @property
    def members(self) -> Dataset:
        """The labelled artists that have terms, however few."""
        return self._prepared.dataset

    @property
    def member_rows(self) -> Ints:
        return self._prepared.rows

    @cached_property
    def member_of(self) -> dict[int, int]:
        return {row: member for member, row in enumerate(self.member_rows.tolist())}

    @cached_property
    def has_terms(self) -> Bools:
        has_terms: Bools = np.diff(self.counted.counts.indptr) > 0
        return has_terms

    @property
    def dataset(self) -> Dataset:
        """The members, once it is certain that there is enough to learn from."""
        artists, genres = len(self.members.names), len(self.members.genres)
        if artists >= 2 and genres >= 2:
            return self.members
        if not self.has_terms.any() and any(document.page_keys for document in self.documents):
            raise NotEnoughDataError("There are no usable words in any artist's pages.")
        found = "No artist has both a genre and text yet."
        if artists:
            only = "one artist has" if artists == 1 else f"{artists:,} artists have"
            genre = self.members.genres[0]
            found = f"So far {only} both a genre and text, and the only genre is {genre}."
        raise NotEnoughDataError(
            f"It takes at least two labelled artists with text, in at least two genres. {found}"
        )

    @cached_property
    def runtime(self) -> Runtime:
        """For learners of the whole dataset."""
        cache = ArrayCache(self.corpus.library.cache, "shared work", _KEPT_SHARED_WORK)
        return Runtime(self.corpus.workers.map_shared, _SharedWork(cache, self.counts_key))

    def row_of(self, name: str) -> int:
        if (row := self._rows.get(artist_key(name))) is None:
            raise NotFoundError(f"There is no artist “{name}”.{did_you_mean(name, self.names)}")
        return row

    def rows_of(self, names: str | Iterable[str] | None) -> list[int]:
        """By default, of every artist that has no genre of the user's. A guess is none."""
        if names is None:
            return [row for row, d in enumerate(self.documents) if not d.genres]
        return list(map(self.row_of, [names] if isinstance(names, str) else names))

    def queries(self, rows: Sequence[int]) -> Queries:
        return Queries(self.counted.counts[np.array(rows, np.intp)], [self.names[r] for r in rows])

    def queries_for(self, rows: Sequence[int], rewriter: Rewriter, terms: Sequence[str]) -> Queries:
        """Some rows as a model from outside this library sees them, by its options and terms."""
        every = self.corpus.counts(replace(self.settings, text=rewriter.options)).counted
        tokens = TermCounts(every.terms, every.counts[np.array(rows, np.intp)]).tidy()
        return as_queries([self.names[row] for row in rows], tokens, rewriter, terms)

    def lack_of_text(self, row: int) -> str | None:
        if self.has_terms[row]:
            return None
        if not (keys := self.documents[row].page_keys):
            return NO_PAGES
        if self.tokens.unreadable.keys() >= set(keys):
            return "none of its pages can be read"
        return "no usable words in its text"

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(
            Skipped(name, self._why_skipped(row))
            for row, name in enumerate(self.names)
            if row not in self.member_of
        )

    @cached_property
    def unreadable(self) -> tuple[UnreadablePage, ...]:
        """The pages that are left out of their artists' documents."""
        reasons = self.tokens.unreadable
        return tuple(
            UnreadablePage(document.artist, name, reasons[key])
            for row, document in enumerate(self.documents if reasons else ())
            if not reasons.keys().isdisjoint(document.page_keys)
            for key, name in self.pages_of(row)
            if key in reasons
        )

    @cached_property
    def page_texts(self) -> PageTexts:
        return PageTexts(self.corpus.library, self.method)

    def texts_of(self, documents: Sequence[PageKeys], task: str) -> Iterator[str]:
        """Each document's pages, joined, the longest first.

        A text's opening counts most, and the longest page is most often the artist's own article.
        """
        for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            batch = documents[start : start + _DOCUMENTS_AT_ONCE]
            pages = iter(self.page_texts.get([key for keys in batch for key in keys]))
            for keys in batch:
                texts = [page.text for page in islice(pages, len(keys))]
                yield "\n".join(sorted(texts, key=lambda text: (-len(text), text)))
            self.corpus.on_progress(Progress(task, start + len(batch), len(documents)))

    def pages_of(self, row: int) -> list[tuple[str, str]]:
        """The key and the name of each of a row's pages that the library still has."""
        pages = self.corpus.library.named_pages(self.names[row])
        return [(key, name) for key, name in pages if key in self.documents[row].page_keys]

    @cached_property
    def sharing(self) -> tuple[str, ...]:
        """Members that hold the same page as another member."""
        digests = {row: self._digests(row) for row in self.member_of}
        holders = Counter(digest for own in digests.values() for digest in set(own))
        return tuple(
            self.names[row] for row, own in digests.items() if any(holders[d] > 1 for d in own)
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the members' names, labels and pages."""
        return key_of(
            [(self.names[r], self.documents[r].genres, self._digests(r)) for r in self.member_of]
        )

    @cached_property
    def counts_key(self) -> str:
        """Changes with anything that could change the members' counts, and not with a label."""
        return key_of([self.documents[row].page_keys for row in self.member_of], self.terms_key)

    @cached_property
    def terms_key(self) -> str:
        """Changes with the settings and the code that turn pages into terms."""
        text = self.settings.text
        packages = ("PyStemmer",) * bool(text.stem) + ("simplemma",) * bool(text.lemmas)
        code = code_key("analysis/vocabulary.py", packages=packages)
        tokens = self.corpus.counts_key(self.settings)
        hidden = sorted(self.rewriter.unwanted), text.hide_names and self.names
        return key_of(tokens, text, hidden, code)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {artist_key(name): row for row, name in enumerate(self.names)}

    def _digests(self, row: int) -> list[str]:
        return [split_page_key(key)[0] for key in self.documents[row].page_keys]

    def _why_skipped(self, row: int) -> str:
        document = self.documents[row]
        if document.genres:
            return self.lack_of_text(row) or ""
        return "its genre was accepted from a model" if document.accepted else "no genre"


class _SharedWork:
    """What learners have worked out from one snapshot's counts, in memory and in the library."""

    def __init__(self, cache: ArrayCache, counts_key: str) -> None:
        self._cache, self._prefix = cache, key_of(counts_key, code_key("engine"))
        self._loaded: dict[str, Arrays | None] = {}

    def get(self, key: str) -> Arrays | None:
        if key not in self._loaded:
            self._loaded[key] = self._cache.get(self._prefix + key)
        return self._loaded[key]

    def put(self, key: str, arrays: Arrays) -> None:
        self._loaded[key] = arrays
        self._cache.put(self._prefix + key, arrays)
