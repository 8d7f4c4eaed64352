"""Naive Bayes on tf-idf weights x: Σ x ln(0.7 + 0.3 P(term | genre) / P(term))."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.arrays import inverse
from genretui.engine.auto.space import Points, Space
from genretui.engine.model import Bools, Floats, Ints

GENRE_SHARE = 0.3
BLOCK = 64
"""How many rows are scored again at a time: few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class _Members:
    """Some testable rows of one genre."""

    genre: int
    rows: Ints
    words: csr_array
    contribution: Floats
    """For each stored entry of `words`, what it added to the genre's sums."""


class WordLikelihood:
    def __init__(self, space: Space, targets: Floats, testable: Bools) -> None:
        self.space = space
        self.targets = targets
        mass = space.vectors.sum(axis=0)
        self._rarity = mass.sum() * inverse(mass)
        self._lengths = space.vectors.sum(axis=1)
        # Each genre gets one more, average document, so that an empty genre scores 0.
        self._phantom = self._lengths.mean()
        self._members = [
            self._gather(genre, rows[start : start + BLOCK])
            for genre, rows in enumerate(map(np.flatnonzero, targets.T * testable))
            for start in range(0, len(rows), BLOCK)
        ]

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        sums, totals = self._sum_up(known)
        scores: Floats = self.space.points.words @ self._log_ratios(sums, totals[:, None]).T
        # Only a row's own genres have seen it, so only those scores need working out again.
        for members in self._members:
            genre, words = members.genre, members.words
            others = np.maximum(sums[genre].take(words.indices) - members.contribution, 0)
            remaining = np.maximum(totals[genre] - self._lengths[members.rows], 0)
            logs = self._log_ratios(others, np.repeat(remaining, np.diff(words.indptr)))
            scores[members.rows, genre] = np.add.reduceat(logs * words.data, words.indptr[:-1])
        return scores[rows]

    def score(self, points: Points) -> Floats:
        scores: Floats = points.words @ self._table
        return scores

    @cached_property
    def _table(self) -> Floats:
        sums, totals = self._sum_up(np.ones(self.space.size, dtype=bool))
        return self._log_ratios(sums, totals[:, None]).T

    def _gather(self, genre: int, rows: Ints) -> _Members:
        own = self.space.vectors[rows]
        contribution = own.data * self._rarity[own.indices]
        return _Members(genre, rows, self.space.points.words[rows], contribution)

    def _sum_up(self, known: Bools) -> tuple[Floats, Floats]:
        """Genres x terms: the weight of a term over P(term). And each genre's whole weight."""
        targets = self.targets * known[:, None]
        sums = np.multiply(targets.T @ self.space.vectors, self._rarity, order="C")
        return sums, self._lengths @ targets

    def _log_ratios(self, sums: Floats, totals: Floats) -> Floats:
        ratios = (sums + self._phantom) * (GENRE_SHARE / (totals + self._phantom))
        logs: Floats = np.log(ratios + (1 - GENRE_SHARE))
        return logs
