"""What the base models see of a document: its words, its topics and the genres that it names.

Nothing here sees a label, so one `Features` serves every fold and outlives a change of labels.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from genretui.core.names import search_key
from genretui.engine.arrays import document_frequencies, inverse, weighted_sums
from genretui.engine.features import inverse_frequencies, single_precision, unit_vectors
from genretui.engine.model import Bools, Floats, Ints, Singles
from genretui.engine.topics import find_topics, unit_rows

EXACT_LIMIT = 7000
"""The most documents for which N x N matrices are held."""
IDF_POWER = 0.75
TOPICS = 64
LANDMARKS = 384
EMBEDDING_WEIGHT = 0.7
PADDING = 100
"""Words added to a document's length, so that one mention in a short text is not a high rate."""
# Above this share of the documents, a term costs less in a dense product than in a sparse one.
DENSE_SHARE = 1 / 22
BLOCK = 512

_WORD = re.compile(r"[^\W_]+")
# "Folk/Country" is two names for one genre.
_ALTERNATIVES = re.compile(r"[/,;]| (?:&|or) ")


@dataclass(frozen=True)
class Vectors:
    """Some documents, in each of the forms that the base models take."""

    counts: csr_array
    words: csr_array
    """Rows x terms: tf-idf at unit length."""
    shared_length: Floats
    """Rows x 1: the length of `words` over the terms that some other document has."""
    breadth: Floats
    """Rows x 1: the sum of that part at unit length, about the root of its number of terms."""
    topics: Floats
    """Rows x topics, centred."""
    styles: Floats
    """Rows x the built-in model's dimensions: of length 1 once centred, or 0 if it read nothing."""
    kernel: Singles
    """Rows x landmarks: a Gaussian kernel on topics (Nyström's method, so time is linear in N)."""

    def rows(self, wanted: Ints) -> "Vectors":
        return Vectors(**{name: values[wanted] for name, values in vars(self).items()})


class Features:
    def __init__(self, counts: csr_array, terms: Sequence[str], embedding: Singles) -> None:
        """`embedding` is the built-in model's vector for each row, and may have no columns."""
        self.size: int = counts.shape[0]
        self._terms, self._df = terms, document_frequencies(counts)
        self._idf = inverse_frequencies(counts) ** IDF_POWER
        self._words = words = single_precision(unit_vectors(counts, self._idf))
        self.gram = gram_matrix(words) if self.size <= EXACT_LIMIT else None

        count, passes = min(TOPICS, 4 + self.size // 4), 2 if self.gram is None else 4
        self._topics = find_topics(self.by_term if self.gram is None else self.gram, count, passes)
        # Each document pulled the axes towards itself, as no outside text can. The weakest topic
        # shows how much strength comes of that alone.
        strengths = self._topics.strengths
        topics = _directions(self._topics.places * (1 - 0.8 * strengths[-1] / strengths))
        self._centre = topics.mean(axis=0)
        self._usual_styles = embedding.sum(axis=0) / max(embedding.any(axis=1).sum(), 1)
        self.landmarks = np.linspace(0, self.size - 1, min(LANDMARKS, self.size)).astype(int)
        self._landmark_places = _places(topics, self._styles(embedding))[self.landmarks]
        # An outside text has no terms of its own, so the library's do not count either.
        self.library = self._vectors(counts, words, self._df > 1, topics, embedding)

    def locate(self, counts: csr_array, embedding: Singles) -> Vectors:
        """Texts from outside the library."""
        words = single_precision(unit_vectors(counts, self._idf))
        used = np.unique(words.indices)
        axes = self.by_term[:, used].T @ self._topics.coefficients.astype(np.float32)
        topics = _directions(words[:, used] @ axes)
        return self._vectors(counts, words, self._df > 0, topics, embedding)

    @cached_property
    def by_term(self) -> csc_array:
        """For many products with a large matrix: their random access is then to the short side."""
        return self._words.tocsc()

    @cached_property
    def rarity(self) -> Singles:
        """1 / P(term), by tf-idf weight."""
        mass = self._words.sum(axis=0)
        return np.asarray(mass.sum() * inverse(mass), dtype=np.float32)

    def mentions(self, genres: Sequence[str], counts: csr_array) -> tuple[Floats, Floats]:
        """Rows x genres: the root of the rate of a name, and the mean log count of its words."""
        whole, parts = count_names(genres, self._terms, self._df, counts)
        lengths = counts @ (self._df > 0)
        return np.sqrt(whole / (lengths[:, None] + PADDING)), parts

    def _vectors(
        self, counts: csr_array, words: csr_array, shared: Bools, topics: Floats, embedding: Singles
    ) -> Vectors:
        is_shared = shared.astype(np.float32)
        length = np.sqrt(weighted_sums(words, is_shared, power=2))
        breadth = weighted_sums(words, is_shared) * inverse(length)
        styles = self._styles(embedding)
        kernel = _gaussian_kernel(_places(topics, styles), self._landmark_places)
        return Vectors(
            counts, words, length[:, None], breadth[:, None], topics - self._centre, styles, kernel
        )

    def _styles(self, embedding: Singles) -> Floats:
        centred = (embedding - self._usual_styles) * (embedding != 0).any(axis=1, keepdims=True)
        return unit_rows(np.asarray(centred, dtype=np.float64))


def _directions(topics: Floats) -> Floats:
    # The first topic is only what all documents have in common.
    return unit_rows(topics[:, 1:].astype(np.float64))


def _places(topics: Floats, styles: Floats) -> Singles:
    return np.hstack([topics, EMBEDDING_WEIGHT * styles], dtype=np.float32)


def _gaussian_kernel(places: Singles, landmarks: Singles) -> Singles:
    """exp(-|a - b|² / 2) + 1. The constant gives a model its bias."""
    kernel: Singles = places @ landmarks.T
    kernel -= np.square(places).sum(axis=1)[:, None] / 2
    kernel -= np.square(landmarks).sum(axis=1) / 2
    np.exp(kernel, out=kernel)
    kernel += 1
    return kernel


def gram_matrix(words: csr_array) -> Singles:
    """words x wordsᵀ, as a dense array."""
    rows = words.shape[0]
    common = document_frequencies(words) > rows * DENSE_SHARE
    dense, rare = words[:, common].toarray(), words[:, ~common]
    gram: Singles = dense @ dense.T
    # One triangle of the sparse part is worked out, in blocks, and mirrored.
    for start in range(0, rows, BLOCK):
        end = start + BLOCK
        block = (rare[:end] @ rare[start:end].T).toarray()
        gram[:end, start:end] += block
        gram[start:end, :start] += block[:start].T
    return gram


def count_names(
    genres: Sequence[str], terms: Sequence[str], df: Ints, counts: csr_array
) -> tuple[Floats, Floats]:
    """Rows x genres: the count of a name's rarest word, and the mean log count of its words."""
    names_of = [_columns_of_names(genre, terms, df) for genre in genres]
    columns = sorted({term for names in names_of for name in names for term in name})
    found = counts[:, columns].T.toarray()
    whole = np.zeros((len(genres), counts.shape[0]))
    parts = np.zeros_like(whole)
    for genre, names in enumerate(names_of):
        for name in names:
            words = found[np.searchsorted(columns, name)]
            whole[genre] += words.min(axis=0)
            parts[genre] += np.log1p(words).mean(axis=0) / len(names)
    return whole.T, parts.T


def _columns_of_names(genre: str, terms: Sequence[str], df: Ints) -> list[list[int]]:
    names = (
        [term for word in _WORD.findall(name) if (term := _column(word, terms, df)) is not None]
        for name in _ALTERNATIVES.split(search_key(genre))
    )
    return [name for name in names if name]


def _column(word: str, terms: Sequence[str], df: Ints) -> int | None:
    column = bisect_left(terms, word)
    return column if column < len(terms) and terms[column] == word and df[column] else None
