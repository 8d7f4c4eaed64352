"""k nearest neighbours by ntc.ntc cosine."""

from functools import cached_property

import numpy as np

from genretui.core.progress import OnProgress, ignore
from genretui.core.settings import Settings
from genretui.engine.arrays import inverse
from genretui.engine.model import (
    Answers,
    Dataset,
    Floats,
    Ints,
    Model,
    Queries,
    choose_best,
    rounded,
)
from genretui.engine.similarity import Nearest, Similarity


class Knn(Model):
    def __init__(
        self, data: Dataset, settings: Settings, on_progress: OnProgress = ignore, *, k: int
    ) -> None:
        super().__init__(data, settings, on_progress)
        self.k = k

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.data.counts, held_out=False)

    def predict(self, queries: Queries) -> Answers:
        nearest = self.similarity.nearest(queries.counts, self.k, on_progress=self.on_progress)
        return self._vote(nearest, self.data.genre_sizes)

    def leave_one_out(self, nearest: Nearest | None = None) -> Answers:
        """Pass `nearest` to share one search between several values of k."""
        if nearest is None:
            everyone = np.arange(len(self.data.names))
            nearest = Similarity(self.data.counts, held_out=True).nearest(everyone, self.k)
        return self._vote(nearest.first(self.k), self.data.fold_genre_sizes)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """Each term's part of the cosines of the genre's voters."""
        nearest = self.similarity.nearest(query.counts, self.k)
        voters = nearest.rows[nearest.similarities > 0]
        backers = voters[self.data.memberships[voters, genre]]
        copies = query.counts[np.zeros_like(backers)]
        parts = self.similarity.contributions(copies, backers)
        evidence: Floats = parts.sum(axis=0)[query.counts.indices]
        return evidence

    def _vote(self, nearest: Nearest, genre_sizes: Ints) -> Answers:
        votes, summed = count_votes(nearest, self.data.labels, len(self.data.genres))
        voters = votes.sum(axis=1, keepdims=True)
        leading = np.where(votes == votes.max(axis=1, keepdims=True), summed, -1)
        chosen = choose_best(np.where(voters > 0, leading, genre_sizes))
        if self.settings.multi_label:
            voted = (nearest.similarities > 0)[:, :, None]
            votes = (self.data.memberships[nearest.rows] & voted).sum(axis=1)
            chosen |= 2 * votes > voters
        return Answers(votes * inverse(voters), chosen)


def count_votes(nearest: Nearest, labels: Ints, genres: int) -> tuple[Floats, Floats]:
    """Queries x genres, twice: the votes, and the voters' summed similarity."""
    votes, summed = np.zeros((2, len(nearest.rows), genres))
    cells = np.arange(len(nearest.rows))[:, None], labels[nearest.rows]
    np.add.at(votes, cells, nearest.similarities > 0)
    np.add.at(summed, cells, nearest.similarities)
    return votes, rounded(summed)
