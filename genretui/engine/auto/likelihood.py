"""How much likelier a document's terms are in one genre than in the whole collection."""

from functools import cached_property

import numpy as np

from genretui.engine.auto.space import Points, Space
from genretui.engine.model import Bools, Floats, Ints

GENRE_SHARE = 0.3


class WordLikelihood:
    """Naive Bayes on tf-idf weights: Σ x ln(0.7 + 0.3 P(term | genre) / P(term))."""

    def __init__(self, space: Space, targets: Floats) -> None:
        self.space = space
        self.targets = targets
        mass = space.vectors.sum(axis=0)
        self._rarity = np.divide(mass.sum(), mass, out=np.zeros_like(mass), where=mass > 0)
        self._lengths = space.vectors.sum(axis=1)
        # Each genre gets one more, average document, so that an empty genre scores 0.
        self._phantom = self._lengths.mean()

    def left_out(self, known: Bools, rows: Ints) -> Floats:
        targets = self.targets * known[:, None]
        sums, totals = self.space.vectors.T @ targets, self._lengths @ targets
        words = self.space.points.words
        scores: Floats = words[rows] @ self._log_ratio(sums, totals, self._rarity[:, None])
        # Only a row's own genres have seen it, so only those scores need working out again.
        for genre in range(targets.shape[1]):
            among = np.flatnonzero(targets[rows, genre])
            members = rows[among]
            own, asked = self.space.vectors[members], words[members]
            others = sums[:, genre][own.indices] - own.data
            total = np.repeat(totals[genre] - self._lengths[members], np.diff(own.indptr))
            asked.data *= self._log_ratio(others, total, self._rarity[own.indices])
            scores[among, genre] = asked.sum(axis=1)
        return scores

    def score(self, points: Points) -> Floats:
        scores: Floats = points.words @ self._table
        return scores

    @cached_property
    def _table(self) -> Floats:
        sums = self.space.vectors.T @ self.targets
        return self._log_ratio(sums, self._lengths @ self.targets, self._rarity[:, None])

    def _log_ratio(self, sums: Floats, totals: Floats, rarity: Floats) -> Floats:
        ratio = (sums * rarity + self._phantom) / (totals + self._phantom)
        logs: Floats = np.log(1 - GENRE_SHARE + GENRE_SHARE * ratio)
        return logs
