"""ntc.ntc cosines, exact in every leave-one-out fold without rebuilding any.

Holding out an artist changes idf only on its own terms. With M artists in the collection:

    a = log(M / (df - own))    for the query's terms; own is 1 if df counted the query, else 0
    b = log(M / df)            for all other terms

    dot(i, j) = Σ Xit Xjt a²
    |i|²      = Σ Xit² a²
    |j|²      = Σ Xjt² b²  +  Σ over i's terms of Xjt² (a² − b²)

The last sum is never negative, so leaving it out bounds the cosine from above. The bound is one
matrix product; the exact cosine is computed only for the pairs that could reach the top k.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.core.progress import OnProgress, Progress, ignore
from genretui.engine.arrays import document_frequencies, inverse, scaled, weighted_sums
from genretui.engine.model import Floats, Ints, MapBlocks, in_turn, rounded

Bounds = NDArray[np.floating[Any]]

_FEW_QUERIES = 16  # Up to here, building the screen costs more than it saves.
_DENSE_SHARE = 0.07  # BLAS beats a sparse product on terms in more than this share of documents.
_DENSE_CELLS = 64_000_000
_BLOCK_ROWS = 256
_EXACT_QUERIES = 16  # Their tables fit in the CPU's cache.
_EXACT_PAIRS = 2000  # Each pair copies a row, so with a large k fewer queries go at once.
_FLOAT32_SLACK = 1e-3


@dataclass(frozen=True)
class Nearest:
    """Queries x k, best first. Where fewer than k have a similarity above 0, the rest is 0."""

    rows: Ints
    similarities: Floats

    def first(self, k: int) -> "Nearest":
        return Nearest(self.rows[:, :k], self.similarities[:, :k])


class Similarity:
    """Compares queries with a collection. With `held_out`, each query is one of its rows."""

    def __init__(self, counts: csr_array, *, held_out: bool) -> None:
        self.counts = counts
        self.held_out = held_out
        self.size = counts.shape[0] - held_out
        self.df = document_frequencies(counts)
        self.query_idf = self._idf(self.df - held_out)
        self._a2, b2 = self.query_idf**2, self._idf(self.df) ** 2
        self._growth = np.maximum(self._a2 - b2, 0)
        self._least_lengths2 = weighted_sums(counts, b2, power=2)

    def nearest(
        self,
        queries: csr_array | Ints,
        k: int,
        map_blocks: MapBlocks = in_turn,
        on_progress: OnProgress = ignore,
    ) -> Nearest:
        """`queries` is row numbers if they are held out, and counts if not."""
        total, k = queries.shape[0], max(1, min(k, self.size))
        blocks = [(queries[at : at + _BLOCK_ROWS], k) for at in range(0, total, _BLOCK_ROWS)]
        screen = _Screen(self) if total > _FEW_QUERIES else None
        found = [Nearest(np.zeros((0, k), np.intp), np.zeros((0, k)))]
        for done, block in enumerate(map_blocks(_nearest_in_block, (self, screen), blocks), 1):
            found.append(block)
            on_progress(Progress("Comparing artists", min(done * _BLOCK_ROWS, total), total))
        return Nearest(
            np.vstack([block.rows for block in found]),
            np.vstack([block.similarities for block in found]),
        )

    def contributions(self, queries: csr_array, rows: Ints) -> csr_array:
        """Pairs x terms: each shared term's part of the cosine of a query and its row."""
        products = queries.astype(np.float64).multiply(self.counts[rows])
        cosines = self.cosines(queries, np.arange(len(rows)), rows)
        parts = scaled(products, cosines * inverse(products @ self._a2), self._a2)
        parts.eliminate_zeros()
        return parts

    def lengths(self, queries: csr_array) -> Floats:
        lengths: Floats = np.sqrt(weighted_sums(queries, self._a2, power=2))
        return lengths

    @cached_property
    def inverse_least_lengths(self) -> Floats:
        # Not `inverse`: a document with no length of its own may gain one in a fold.
        return 1 / np.sqrt(np.maximum(self._least_lengths2, 1e-24))

    def bounds(self, queries: csr_array) -> Bounds:
        """Queries x collection, without a screen: one pass over the counts for each query."""
        weighted = scaled(queries, inverse(self.lengths(queries)), self._a2)
        weighted = weighted.astype(np.float32).toarray()
        dots: Floats = np.array([weighted_sums(self.counts, row) for row in weighted])
        return dots * self.inverse_least_lengths

    def cosines(self, queries: csr_array, query_rows: Ints, rows: Ints) -> Floats:
        """Exactly, for each pair of a query and a row of the collection, in the queries' order."""
        cosines, query_lengths = np.empty(len(rows)), self.lengths(queries)
        step = min(_EXACT_QUERIES, 1 + _EXACT_PAIRS * queries.shape[0] // max(len(rows), 1))
        for start in range(0, queries.shape[0], step):
            pairs = slice(*np.searchsorted(query_rows, (start, start + step)))
            if pairs.start < pairs.stop:
                few = queries[start : start + step]
                cosines[pairs] = self._projections(few, query_rows[pairs] - start, rows[pairs])
        return cosines * inverse(query_lengths)[query_rows]

    def _projections(self, queries: csr_array, query_rows: Ints, rows: Ints) -> Floats:
        """dot(i, j) / |j| for each pair."""
        # Each query gets a short dense table of its terms' weights, and the tables lie end to end.
        # Pointing a row's columns into its query's table makes a sum over shared terms a product.
        width = queries.nnz + 1
        slot_of = np.zeros(queries.shape[1], dtype=np.int32)  # Slot 0 is for all other terms.
        slot_of[queries.indices] = np.arange(1, width)
        tables = np.arange(queries.shape[0], dtype=np.int32) * width
        own_slots = slot_of[queries.indices] + np.repeat(tables, np.diff(queries.indptr))
        weights, growth = np.zeros((2, len(tables) * width))
        weights[own_slots] = queries.data * self._a2[queries.indices]
        growth[own_slots] = self._growth[queries.indices]

        others = self.counts[rows]
        slots = slot_of.take(others.indices) + np.repeat(tables[query_rows], np.diff(others.indptr))
        pointed = csr_array(
            (others.data.astype(np.float64), slots, others.indptr), (len(rows), len(weights))
        )
        dots = pointed @ weights
        pointed.data **= 2
        lengths = np.sqrt(self._least_lengths2[rows] + pointed @ growth)
        projections: Floats = dots * inverse(lengths)
        return projections

    def _idf(self, df: Ints) -> Floats:
        """0 for a term that the collection lacks."""
        known = (df > 0) & (df <= self.size)
        idf: Floats = np.log(np.where(known, self.size / np.maximum(df, 1), 1))
        return idf


class _Screen:
    """The upper bounds for many queries, in float32: dense for common terms, sparse for others."""

    def __init__(self, similarity: Similarity) -> None:
        self._similarity = similarity
        documents = similarity.counts.shape[0]
        df = np.where(similarity.query_idf > 0, similarity.df, 0)
        commonest = np.argsort(-df, kind="stable")[: _DENSE_CELLS // documents]
        self._common = np.sort(commonest[df[commonest] > _DENSE_SHARE * documents])
        df[self._common] = 0
        self._rare = np.flatnonzero(df)
        weighted = self._weighted(similarity.counts, similarity.inverse_least_lengths)
        self._dense = weighted[:, self._common].toarray().T
        self._sparse = weighted[:, self._rare].T.tocsr()

    def bounds(self, queries: csr_array) -> Bounds:
        weighted = self._weighted(queries, inverse(self._similarity.lengths(queries)))
        bounds: Bounds = weighted[:, self._common].toarray() @ self._dense
        bounds += (weighted[:, self._rare] @ self._sparse).toarray()
        return bounds

    def _weighted(self, counts: csr_array, row_scales: Floats) -> csr_array:
        idf = self._similarity.query_idf
        return scaled(counts, row_scales.astype(np.float32), idf.astype(np.float32))


def _nearest_in_block(
    shared: tuple[Similarity, _Screen | None], block: tuple[csr_array | Ints, int]
) -> Nearest:
    (similarity, screen), (asked, k) = shared, block
    queries = similarity.counts[asked] if similarity.held_out else asked
    bounds = (screen or similarity).bounds(queries)
    each = np.arange(len(bounds))
    if similarity.held_out:
        bounds[each, asked] = -1

    # The k best bounds give k exact cosines; only a bound above the least of them can displace one.
    query_rows = np.repeat(each, k)
    rows = np.argpartition(bounds, -k, axis=1)[:, -k:].ravel()
    cosines = similarity.cosines(queries, query_rows, rows)
    floors = np.maximum(cosines.reshape(-1, k).min(axis=1) * (1 - _FLOAT32_SLACK) - 1e-9, 0)
    bounds[query_rows, rows] = -1
    rival_queries, rivals = np.nonzero(bounds > floors.astype(bounds.dtype)[:, None])

    query_rows, rows = np.append(query_rows, rival_queries), np.append(rows, rivals)
    cosines = np.append(cosines, similarity.cosines(queries, rival_queries, rivals))
    order = np.lexsort((rows, -rounded(cosines), query_rows))
    best = order[np.searchsorted(query_rows[order], each)[:, None] + np.arange(k)]
    similar = rounded(cosines[best]) > 0
    return Nearest(rows[best] * similar, cosines[best] * similar)
