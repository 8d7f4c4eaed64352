"""k nearest neighbours by ntc.ntc cosine."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from genretui.core.progress import OnProgress, ignore
from genretui.core.results import Arithmetic, Working
from genretui.engine.arrays import inverse
from genretui.engine.model import (
    Answers,
    Dataset,
    Floats,
    Focus,
    Ints,
    Learner,
    Queries,
    Runtime,
    choose_best,
    rounded,
)
from genretui.engine.similarity import Nearest, Similarity


class Knn(Learner):
    def __init__(self, *args: Any, k: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.k = k

    @cached_property
    def similarity(self) -> Similarity:
        return Similarity(self.data.counts, held_out=False)

    def predict(self, queries: Queries) -> Answers:
        nearest = self.similarity.nearest(queries.counts, self.k, on_progress=self.on_progress)
        return self._vote(nearest, self.data.genre_sizes)

    def leave_one_out(self) -> Answers:
        nearest = held_out_neighbours(self.data, self.k, self.runtime, self.on_progress)
        return self._vote(nearest, self.data.fold_genre_sizes)

    def evidence(self, query: Queries, genre: int) -> Floats:
        """Each term's part of the cosines of the genre's voters, less its part of the others'."""
        nearest = self.similarity.nearest(query.counts, self.k)
        voters = nearest.rows[nearest.similarities > 0]
        parts = self.similarity.contributions(query.counts[np.zeros_like(voters)], voters)
        sides = np.where(self.data.memberships[voters, genre], 1.0, -1.0)
        evidence: Floats = (sides @ parts)[query.counts.indices]
        return evidence

    def arithmetic(self, query: Queries, focus: Focus) -> Arithmetic:
        data, nearest = self.data, self.similarity.nearest(query.counts, self.k)
        own = self._weigh(query)
        shown = focus.pick({term: row["weight"] for term, row in own.items()})
        [votes], [summed] = count_votes(nearest, data.labels, len(self.genres))
        found = {
            "k": self.k,
            "collection_size": len(data.names),
            "query": {
                "length": math.hypot(*(row["weight"] for row in own.values())),
                "terms": [own.get(term) or self._weight(term, 0) for term in shown],
                "other_terms": _subtotals([own[term] for term in sorted(own.keys() - set(shown))]),
            },
            "neighbours": [
                {
                    "artist": data.names[row],
                    "genre": self.genres[data.labels[row]],
                    "genres": list(compress(self.genres, data.memberships[row])),
                    **self._compare(own, data.as_queries(np.array([row])), focus),
                }
                for row in nearest.rows[nearest.similarities > 0].tolist()
            ],
            "votes": [
                {"genre": genre, "votes": int(count), "summed_cosine": cosine}
                for genre, count, cosine in zip(self.genres, votes, summed.tolist(), strict=True)
                if count
            ],
        }
        if other := focus.against:
            found["against"] = {"artist": other.names[0], **self._compare(own, other, focus)}
        return found

    def workings(self, arithmetic: Arithmetic) -> Iterator[Working]:
        query, voters = arithmetic["query"], arithmetic["neighbours"]
        yield Working.of("Voters", voters, "artist", "genre", "cosine", "dot", "length")
        yield Working.of("Vote", arithmetic["votes"], "genre", "votes", "summed_cosine")
        yield Working.of(
            f"Query terms: idf = ln({arithmetic['collection_size']} / df), "
            f"query length {query['length']:.6f}",
            query["terms"],
            *("term", "tf", "df", "idf"),
            weight="tf × idf",
        )
        for other in [arithmetic["against"]] if "against" in arithmetic else voters[:1]:
            yield Working.of(
                f"Against {other['artist']}: cosine = {other['dot']:.6f} / "
                f"({query['length']:.6f} × {other['length']:.6f}) = {other['cosine']:.6f}",
                other["terms"],
                *("term", "df", "idf", "query_tf", "query_weight", "tf", "weight", "product"),
            )

    def _weigh(self, document: Queries) -> dict[str, Arithmetic]:
        return {t: self._weight(t, tf) for t, tf in document.frequencies(self.terms).items()}

    def _weight(self, term: str, tf: int) -> Arithmetic:
        column = self.column_of(term)
        df = 0 if column is None else int(self.similarity.df[column])
        idf = math.log(len(self.data.names) / df) if df else 0.0
        return {"term": term, "tf": tf, "df": df, "idf": idf, "weight": tf * idf}

    def _compare(self, own: dict[str, Arithmetic], other: Queries, focus: Focus) -> Arithmetic:
        def paired(row: Arithmetic) -> Arithmetic:
            tf = own[row["term"]]["tf"] if row["term"] in own else 0
            weight = tf * row["idf"]
            return row | {"query_tf": tf, "query_weight": weight, "product": weight * row["weight"]}

        rows = {term: paired(row) for term, row in self._weigh(other).items()}
        shown = focus.pick({term: row["product"] for term, row in rows.items()})
        rest = [rows[term] for term in sorted(rows.keys() - set(shown))]
        dot = math.fsum(row["product"] for row in rows.values())
        length = math.hypot(*(row["weight"] for row in rows.values()))
        lengths = length * math.hypot(*(row["weight"] for row in own.values()))
        return {
            "cosine": round(dot / lengths, 9) if lengths else 0.0,
            "dot": dot,
            "length": length,
            "terms": [rows.get(term) or paired(self._weight(term, 0)) for term in shown],
            "other_terms": _subtotals(rest) | {"products": math.fsum(r["product"] for r in rest)},
        }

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


def held_out_neighbours(
    data: Dataset,
    k: int,
    runtime: Runtime,
    on_progress: OnProgress = ignore,
    rows: Ints | None = None,
) -> Nearest:
    """The leave-one-out neighbours of every row, or of some. One search serves any smaller k."""
    k, wanted = min(k, len(data.names) - 1), np.arange(len(data.names)) if rows is None else rows
    stored = runtime.store.get("neighbours") if runtime.store else None
    if stored and stored[0].shape[1] >= k:
        return Nearest(stored[0][wanted], stored[1][wanted]).first(k)
    similarity = Similarity(data.counts, held_out=True)
    nearest = similarity.nearest(wanted, k, runtime.map_blocks, on_progress)
    if runtime.store and rows is None:
        runtime.store.put("neighbours", [nearest.rows, nearest.similarities])
    return nearest


def _subtotals(rows: list[Arithmetic]) -> Arithmetic:
    return {"count": len(rows), "squared_weights": math.fsum(row["weight"] ** 2 for row in rows)}
