"""One state of a library, counted and ready for the models."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genretui.analysis.caching import code_key, key_of
from genretui.analysis.corpus import PageReader, count_documents
from genretui.analysis.vocabulary import prepare
from genretui.analysis.workers import Workers
from genretui.core.artists import Document
from genretui.core.errors import NotEnoughDataError, NotFoundError
from genretui.core.names import artist_key, did_you_mean
from genretui.core.progress import OnProgress
from genretui.core.results import Skipped
from genretui.core.settings import METHODS, Settings, checked_choice
from genretui.engine.model import Dataset, Queries
from genretui.library.pages import split_page_key
from genretui.library.store import Library
from genretui.text.counting import Counting
from genretui.text.matrix import TermCounts


@dataclass(frozen=True)
class Reading:
    """A library's artists and their tokens, at one revision."""

    revision: int
    method: str
    documents: list[Document]
    counted: TermCounts


def read(
    library: Library, settings: Settings, workers: Workers, on_progress: OnProgress
) -> Reading:
    # A second connection holds the library still while the first one writes the cache.
    with Library(library.path) as still, still.database.snapshot():
        documents = still.documents()
        method = checked_choice(settings.method or still.method, METHODS, "method")
        reader, counting = (
            PageReader(still, library.cache, method),
            Counting.for_options(settings.text),
        )
        counted = count_documents(documents, reader, counting, workers, on_progress)
        return Reading(still.revision, method, documents, counted)


class Snapshot:
    """A `row` counts every artist; a `member` counts only those in the dataset."""

    def __init__(self, reading: Reading, settings: Settings) -> None:
        self.reading = reading
        self.revision, self.method = reading.revision, reading.method
        self.documents = reading.documents
        self.settings = replace(settings, method=self.method)
        self.names = [document.artist for document in self.documents]
        genres = [document.genres for document in self.documents]
        prepared = prepare(reading.counted, self.names, genres, settings)
        self.rewriter, self.counted = prepared.rewriter, prepared.counted
        self.member_rows, self.members = prepared.rows, prepared.dataset
        self.member_of = {row: member for member, row in enumerate(prepared.rows.tolist())}
        self.has_terms = np.diff(self.counted.counts.indptr) > 0

    @cached_property
    def dataset(self) -> Dataset:
        """The members, once it is certain that there is enough to learn from."""
        artists, genres = len(self.members.names), len(self.members.genres)
        if artists >= 2 and genres >= 2:
            return self.members
        if not self.has_terms.any() and any(document.page_keys for document in self.documents):
            raise NotEnoughDataError("There are no usable words in any artist's pages.")
        raise NotEnoughDataError(
            "It takes at least two labelled artists with text, in at least two genres. "
            f"Artists that have both a genre and text: {artists}. Their genres: {genres}."
        )

    def row_of(self, name: str) -> int:
        if (row := self._rows.get(artist_key(name))) is None:
            raise NotFoundError(f"There is no artist “{name}”.{did_you_mean(name, self.names)}")
        return row

    def queries(self, rows: list[int]) -> Queries:
        return Queries(self.counted.counts[np.array(rows, np.intp)], [self.names[r] for r in rows])

    def lack_of_text(self, row: int) -> str | None:
        if self.has_terms[row]:
            return None
        return "no usable words in its text" if self.documents[row].page_keys else "no text pages"

    @cached_property
    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(
            Skipped(name, self._why_skipped(row))
            for row, name in enumerate(self.names)
            if row not in self.member_of
        )

    @cached_property
    def sharing(self) -> tuple[str, ...]:
        """Members that hold the same page as another member."""
        digests = {row: self._digests(row) for row in self.member_of}
        holders = Counter(digest for held in digests.values() for digest in set(held))
        return tuple(
            self.names[row] for row, held in digests.items() if any(holders[d] > 1 for d in held)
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
        options = self.method, self.settings.text, sorted(self.rewriter.unwanted)
        return key_of(options, code_key("extract", "text", "engine", "analysis"))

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
