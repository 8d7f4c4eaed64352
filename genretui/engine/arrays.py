"""Small operations on sparse counts, written so as not to copy a large matrix."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.engine.model import Floats, Ints

_PIECE = 500_000  # Stored counts. Their floats fit in the CPU's cache.


def document_frequencies(counts: csr_array) -> Ints:
    df = np.zeros(counts.shape[1], dtype=np.intp)
    np.add.at(df, counts.indices, 1)
    return df


def weighted_sums(
    counts: csr_array, weights: NDArray[np.floating[Any]], *, power: int = 1
) -> Floats:
    """Each row's Σ count^power × weight, worked out in the precision of `weights`."""
    sums = []
    for rows, span in _pieces(counts):
        ends = counts.indptr[rows.start : rows.stop + 1]
        data = counts.data[span].astype(weights.dtype)
        if power != 1:
            data **= power
        parts = data, counts.indices[span], ends - ends[0]
        sums.append(csr_array(parts, shape=(len(ends) - 1, counts.shape[1])) @ weights)
    return np.concatenate(sums, dtype=np.float64)


def scaled(
    matrix: csr_array, by_row: NDArray[np.floating[Any]], by_column: NDArray[np.floating[Any]]
) -> csr_array:
    """In the precision of `by_column`."""
    data = by_column[matrix.indices]
    data *= matrix.data
    for rows, span in _pieces(matrix):
        data[span] *= np.repeat(by_row[rows], np.diff(matrix.indptr[rows.start : rows.stop + 1]))
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def inverse(values: NDArray[Any]) -> Floats:
    """1/x, and 0 for 0."""
    inverted: Floats = np.divide(1, values, out=np.zeros(values.shape), where=values > 0)
    return inverted


def _pieces(matrix: csr_array) -> Iterator[tuple[slice, slice]]:
    """Runs of rows, each with the span of its stored entries."""
    cuts = np.searchsorted(matrix.indptr, np.arange(_PIECE, matrix.nnz, _PIECE)).tolist()
    for first, last in zip([0, *cuts], [*cuts, matrix.shape[0]], strict=True):
        yield slice(first, last), slice(matrix.indptr[first], matrix.indptr[last])
