"""What the learned models and the map learn from: sublinear tf-idf vectors of unit length."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.engine.model import Floats

Singles = NDArray[np.float32]
"""For N x N matrices, where single precision halves the time and the memory."""


def inverse_frequencies(counts: csr_array) -> Floats:
    """1 + ln((1 + N) / (1 + df)) for each term, and 0 for a term that no row has."""
    df = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.where(df > 0, 1 + np.log((1 + counts.shape[0]) / (1 + df)), 0.0)


def unit_vectors(counts: csr_array, idf: Floats) -> csr_array:
    """(1 + ln tf) x idf, each row scaled to length 1. Stored entries match those of `counts`."""
    weights = np.log(counts.data, dtype=np.float64)
    weights += 1
    weights *= idf[counts.indices]
    vectors = with_values(counts, weights)
    scale_to_unit_rows(vectors)
    return vectors


def scale_to_unit_rows(vectors: csr_array) -> Floats:
    """Scales in place, and returns the lengths that the rows had."""
    lengths: Floats = np.sqrt(with_values(vectors, np.square(vectors.data)).sum(axis=1))
    vectors.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(vectors.indptr))
    return lengths


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """A matrix with the same stored entries as `matrix`, holding other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
