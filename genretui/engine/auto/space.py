"""Where documents lie: by their words, their topics and the genres that they name.

Nothing here sees a label.
"""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from genretui.engine.arrays import document_frequencies, inverse, scaled, weighted_sums
from genretui.engine.auto.gram import gram_matrix
from genretui.engine.auto.mentions import GenreNames
from genretui.engine.features import (
    Singles,
    inverse_frequencies,
    single_precision,
    term_by_term,
    unit_vectors,
)
from genretui.engine.model import Dataset, Floats
from genretui.engine.topics import find_topics, unit_rows

EXACT_LIMIT = 7000
"""The most documents for which N x N matrices are held."""
IDF_POWER = 0.75
TOPICS = 64
PADDING = 100
"""Words added to a document's length, so that one mention in a short text is not a high rate."""


@dataclass(frozen=True)
class Points:
    words: csr_array
    """Rows x terms: tf-idf, over the terms that some other document has."""
    topics: Floats
    """Rows x topics, of length 1."""
    name_words: Floats
    """Rows x `GenreNames.columns`: that part of `words`."""
    name_rate: Floats
    """Rows x genres: how often a row has the genre's name, in standard deviations from the mean."""
    name_parts: Floats
    """Rows x genres: the mean log count of the words of that name, less its usual value."""

    @cached_property
    def breadth(self) -> Floats:
        sums: Floats = self.words.sum(axis=1)[:, None]
        return sums


class Space:
    def __init__(self, data: Dataset, pool: Executor) -> None:
        counts = data.counts
        df = document_frequencies(counts)
        self.size: int = counts.shape[0]
        self.names = GenreNames(data.genres, data.terms, df)
        self._idf = inverse_frequencies(counts) ** IDF_POWER
        self.vectors = unit_vectors(counts, self._idf)
        self.gram = gram_matrix(self.vectors, pool) if self.size <= EXACT_LIMIT else None

        # The documents here must stand in for queries, and a query has no terms of its own.
        is_shared = (df > 1).astype(np.float64)
        self.shared_length = np.sqrt(weighted_sums(self.vectors, is_shared, power=2))
        shared = scaled(self.vectors, inverse(self.shared_length), is_shared)

        rate, parts = self._count_names(counts)
        self._usual_rate, self._rate_spread = rate.mean(axis=0), rate.std(axis=0) + 1e-3
        self._usual_parts = parts.mean(axis=0)

        count, passes = min(TOPICS, 4 + self.size // 4), 2 if self.gram is None else 4
        self._topics = find_topics(self.by_term if self.gram is None else self.gram, count, passes)
        # Each document pulled the axes towards itself, as no query can. The weakest topic shows
        # how much strength comes of that alone.
        strengths = self._topics.strengths
        as_if_unseen = self._topics.places * (1 - 0.8 * strengths[-1] / strengths)
        self.points = self._points(counts, shared, as_if_unseen)

    def locate(self, counts: csr_array) -> Points:
        words = unit_vectors(counts, self._idf)
        return self._points(counts, words, single_precision(words) @ self._axes)

    @cached_property
    def by_term(self) -> csc_array:
        return term_by_term(self.vectors)

    @cached_property
    def _axes(self) -> Singles:
        axes: Singles = self.by_term.T @ self._topics.recipes.astype(np.float32)
        return axes

    def _count_names(self, counts: csr_array) -> tuple[Floats, Floats]:
        whole, parts = self.names.count(counts)
        lengths = counts @ (self._idf > 0)
        return np.sqrt(whole / (lengths[:, None] + PADDING)), parts

    def _points(self, counts: csr_array, words: csr_array, topics: Floats) -> Points:
        rate, parts = self._count_names(counts)
        return Points(
            words,
            # The first topic is only what all documents have in common.
            unit_rows(topics[:, 1:].astype(np.float64)),
            words[:, self.names.columns].toarray(),
            (rate - self._usual_rate) / self._rate_spread,
            parts - self._usual_parts,
        )
