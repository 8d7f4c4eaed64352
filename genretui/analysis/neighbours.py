"""An artist's nearest neighbours, with the terms that they share and their vote."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from genretui.analysis.snapshot import Snapshot
from genretui.core.results import Neighbour, Neighbourhood, Vote
from genretui.engine.knn import count_votes, held_out_neighbours
from genretui.engine.model import Ints, greatest, rounded
from genretui.engine.similarity import Nearest, Similarity

_SHARED_TERMS = 5


class NeighbourFinder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._similarities: dict[tuple[bool, bool], Similarity] = {}

    def around(self, row: int, k: int, *, among_all: bool) -> Neighbourhood:
        snapshot = self._snapshot
        document = snapshot.documents[row]
        name, genres, accepted = document.artist, document.all_genres, document.accepted
        among_all = among_all or not snapshot.member_of
        held_out = among_all or row in snapshot.member_of
        pool = self._pool(among_all)
        reason = snapshot.lack_of_text(row)
        if reason or len(pool) < (2 if held_out else 1):
            reason = reason or "no other artist has text"
            return Neighbourhood(name, genres, (), (), reason, accepted)

        asked = np.searchsorted(pool, [row]) if held_out else snapshot.queries([row]).counts
        similarity = self._similarity(among_all, held_out)
        nearest = similarity.nearest(asked, k)
        [neighbours] = self._describe(similarity, pool, [row], nearest)
        votes = () if among_all else self._votes(nearest)
        reason = None if neighbours else "no telling words in common with any other artist"
        return Neighbourhood(name, genres, neighbours, votes, reason, accepted)

    def of_members(self, members: Ints, k: int) -> list[tuple[Neighbour, ...]]:
        """For many at once. An evaluation's search is used, if there has been one."""
        snapshot, pool = self._snapshot, self._snapshot.member_rows
        nearest = held_out_neighbours(snapshot.dataset, k, snapshot.runtime, rows=members)
        return self._describe(self._similarity(False, True), pool, pool[members].tolist(), nearest)

    def _pool(self, among_all: bool) -> Ints:
        return np.flatnonzero(self._snapshot.has_terms) if among_all else self._snapshot.member_rows

    def _similarity(self, among_all: bool, held_out: bool) -> Similarity:
        if (among_all, held_out) not in self._similarities:
            snapshot = self._snapshot
            counts = (
                snapshot.counted.rows(self._pool(True)) if among_all else snapshot.members.counts
            )
            self._similarities[among_all, held_out] = Similarity(counts, held_out=held_out)
        return self._similarities[among_all, held_out]

    def _describe(
        self, similarity: Similarity, pool: Ints, rows: list[int], nearest: Nearest
    ) -> list[tuple[Neighbour, ...]]:
        snapshot = self._snapshot
        asking, rank = np.nonzero(nearest.similarities)
        others = nearest.rows[asking, rank]
        parts = similarity.contributions(snapshot.queries(rows).counts[asking], others)
        cosines = rounded(nearest.similarities[asking, rank]).tolist()
        found: list[list[Neighbour]] = [[] for _ in rows]
        for pair, other in enumerate(snapshot.documents[row] for row in pool[others]):
            terms = _shared_terms(parts, pair, snapshot.counted.terms)
            near = Neighbour(other.artist, other.all_genres, cosines[pair], terms, other.accepted)
            found[asking[pair]].append(near)
        return list(map(tuple, found))

    def _votes(self, nearest: Nearest) -> tuple[Vote, ...]:
        data = self._snapshot.members
        [votes], [summed] = count_votes(nearest, data.labels, len(data.genres))
        order = np.lexsort((-summed, -votes))
        return tuple(
            Vote(data.genres[g], int(votes[g]), float(summed[g])) for g in order if votes[g]
        )


def _shared_terms(parts: csr_array, row: int, terms: Sequence[str]) -> tuple[str, ...]:
    span = slice(parts.indptr[row], parts.indptr[row + 1])
    best = greatest(parts.data[span], _SHARED_TERMS)
    return tuple(terms[column] for column in parts.indices[span][best])
