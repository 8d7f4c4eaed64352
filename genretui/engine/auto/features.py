"""What the base models see of a document: its words, its topics and the genres that it names.

Nothing here sees a label.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csc_array, csr_array

from genretui.core.names import search_key
from genretui.engine.arrays import document_frequencies, inverse, scaled, weighted_sums
from genretui.engine.features import (
    Singles,
    inverse_frequencies,
    single_precision,
    term_by_term,
    unit_vectors,
)
from genretui.engine.model import Bools, Dataset, Floats, Ints
from genretui.engine.topics import find_topics, unit_rows

# Above this share of the documents, a term costs less in a dense product than in a sparse one.
DENSE_SHARE = 1 / 22
BLOCK = 512


def gram_matrix(vectors: csr_array, pool: Executor) -> Singles:
    """vectors x vectorsᵀ, as a dense array."""
    single = single_precision(vectors)
    common = document_frequencies(vectors) > vectors.shape[0] * DENSE_SHARE
    dense_part = pool.submit(_dense_gram, single, common)
    sparse_part = pool.submit(_sparse_gram, single, ~common)
    gram = dense_part.result()
    gram += sparse_part.result()
    return gram


def _dense_gram(vectors: csr_array, terms: Bools) -> Singles:
    dense: Singles = vectors[:, terms].toarray()
    return dense @ dense.T


def _sparse_gram(vectors: csr_array, terms: Bools) -> Singles:
    """One triangle is worked out, in blocks, and mirrored."""
    rows, rare = vectors.shape[0], vectors[:, terms]
    gram = np.empty((rows, rows), dtype=np.float32)
    for start in range(0, rows, BLOCK):
        end = start + BLOCK
        block = (rare[:end] @ rare[start:end].T).toarray()
        gram[:end, start:end] = block
        gram[start:end, :start] = block[:start].T
    return gram


def ridge_inverse(gram: Singles, constant: float, penalty: float) -> Singles:
    """(gram + constant + penalty x I)⁻¹, by Cholesky's method."""
    kernel = gram + np.float32(constant)
    kernel[np.diag_indices_from(kernel)] += penalty
    # LAPACK works in place on the transpose, and fills one triangle.
    factor, _ = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    triangle, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    inverse: Singles = np.add(triangle, triangle.T, order="C")
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse


_WORD = re.compile(r"[^\W_]+")
# "Folk/Country" is two names for one genre.
_ALTERNATIVES = re.compile(r"[/,;]| (?:&|or) ")


class GenreNames:
    def __init__(self, genres: Sequence[str], terms: Sequence[str], df: Ints) -> None:
        self._names = [_columns_of_names(genre, terms, df) for genre in genres]
        self.columns = self.columns_of(range(len(genres)))
        """The terms that occur in a name."""

    def columns_of(self, genres: Iterable[int]) -> list[int]:
        return sorted({term for genre in genres for name in self._names[genre] for term in name})

    def count(self, counts: csr_array) -> tuple[Floats, Floats]:
        """Rows x genres: the count of a name's rarest word, and the mean log count of its words."""
        found = counts[:, self.columns].toarray()
        whole = np.zeros((counts.shape[0], len(self._names)))
        partial = np.zeros_like(whole)
        for genre, names in enumerate(self._names):
            for name in names:
                words = found[:, np.searchsorted(self.columns, name)]
                whole[:, genre] += words.min(axis=1)
                partial[:, genre] += np.log1p(words).mean(axis=1) / len(names)
        return whole, partial


def _columns_of_names(genre: str, terms: Sequence[str], df: Ints) -> list[list[int]]:
    names = (
        [term for word in _WORD.findall(name) if (term := _column(word, terms, df)) is not None]
        for name in _ALTERNATIVES.split(search_key(genre))
    )
    return [name for name in names if name]


def _column(word: str, terms: Sequence[str], df: Ints) -> int | None:
    column = bisect_left(terms, word)
    return column if column < len(terms) and terms[column] == word and df[column] else None


EXACT_LIMIT = 7000
"""The most documents for which N x N matrices are held."""
IDF_POWER = 0.75
TOPICS = 64
PADDING = 100
"""Words added to a document's length, so that one mention in a short text is not a high rate."""


@dataclass(frozen=True)
class Vectors:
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


class Features:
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

    def locate(self, counts: csr_array) -> Vectors:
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

    def _points(self, counts: csr_array, words: csr_array, topics: Floats) -> Vectors:
        rate, parts = self._count_names(counts)
        return Vectors(
            words,
            # The first topic is only what all documents have in common.
            unit_rows(topics[:, 1:].astype(np.float64)),
            words[:, self.names.columns].toarray(),
            (rate - self._usual_rate) / self._rate_spread,
            parts - self._usual_parts,
        )
