"""The artists most like one artist.

Embeddings pick some candidates. Shared terms and namings then reorder them, and so does their
likeness to the best few, which is pseudo-relevance feedback.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.engine.model import Ints, Singles

_CANDIDATES = 60
_FEEDBACK = 8
_MOST_TERMS = 8
_TERMS_WEIGHT, _NAMING_WEIGHT, _FEEDBACK_WEIGHT = 0.6, 0.05, 0.7
_BLOCK_CELLS = 10_000_000
_DECIMALS = 5  # Single precision's last digits depend on how many rows are asked at once.


@dataclass(frozen=True)
class Match:
    row: int
    score: float
    """From 0 to 1."""
    terms: list[int]
    """The shared terms, the heaviest first."""
    is_named: bool
    names_back: bool


@dataclass(frozen=True)
class Likeness:
    embeddings: Singles
    term_columns: NDArray[np.int32]
    term_weights: Singles
    namings: csr_array
    """Rows x rows: how often the first's text names the second."""

    def most_alike(self, rows: Sequence[int], k: int) -> Iterator[list[Match]]:
        """For each row, up to k others with a score above 0, best first."""
        weight_of = np.zeros(self._term_count, dtype=np.float32)
        step = 1 + _BLOCK_CELLS // (len(self.embeddings) + 1)
        for start in range(0, len(rows), step):
            block = np.asarray(rows[start : start + step])
            for row, cosines in zip(block, self.embeddings[block] @ self.embeddings.T, strict=True):
                columns = self.term_columns[row, self.term_weights[row] > 0]
                weight_of[columns] = self.term_weights[row, : len(columns)]
                yield self._matches(row, cosines, weight_of, k)
                weight_of[columns] = 0

    @cached_property
    def _term_count(self) -> int:
        return int(self.term_columns.max(initial=0)) + 1

    @cached_property
    def _named_by(self) -> csr_array:
        return self.namings.T.tocsr()

    def _matches(self, row: int, cosines: Singles, weight_of: Singles, k: int) -> list[Match]:
        named, naming = _stored(self.namings, row), _stored(self._named_by, row)
        nearest = _greatest(cosines, _CANDIDATES + k)
        others = np.unique(np.concatenate([nearest, named, naming]))
        others = others[others != row]
        is_named, names_back = (
            np.bincount(np.searchsorted(others, own), minlength=len(others))
            for own in (named, naming)
        )
        embeddings = self.embeddings[others].astype(np.float64)
        shared = weight_of[self.term_columns[others]] * self.term_weights[others]
        scores = embeddings @ self.embeddings[row] + _TERMS_WEIGHT * shared.sum(axis=1)
        scores += _NAMING_WEIGHT * (is_named + names_back)

        best = np.argsort(-scores, kind="stable")[:_FEEDBACK]
        trust = np.square(scores[best].clip(min=0))
        centre = trust @ embeddings[best] / max(trust.sum(), 1.0)
        scores = (scores + _FEEDBACK_WEIGHT * embeddings @ centre) / (1.3 + _FEEDBACK_WEIGHT)
        scores = scores.round(_DECIMALS)

        chosen = np.argsort(-scores, kind="stable")[:k]
        chosen = chosen[scores[chosen] > 0]
        order = np.argsort(-shared[chosen], axis=1, kind="stable")[:, :_MOST_TERMS]
        terms = np.take_along_axis(self.term_columns[others[chosen]], order, axis=1).tolist()
        sizes = np.count_nonzero(shared[chosen], axis=1).tolist()
        rows, capped = others.tolist(), scores.clip(max=1).tolist()
        return [
            Match(rows[at], capped[at], own[:size], bool(is_named[at]), bool(names_back[at]))
            for at, own, size in zip(chosen, terms, sizes, strict=True)
        ]


def _stored(matrix: csr_array, row: int) -> Ints:
    columns: Ints = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
    return columns


def _greatest(values: Singles, count: int) -> Ints:
    """Where the greatest values are, in no order."""
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(values, -count)[-count:]
