"""What the learned models and the map learn from: sublinear tf-idf vectors of unit length."""

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.arrays import document_frequencies, inverse, scaled, weighted_sums
from genretui.engine.model import Floats, Singles


def inverse_frequencies(counts: csr_array) -> Floats:
    """1 + ln((1 + N) / (1 + df)) for each term, and 0 for a term that no row has."""
    df = document_frequencies(counts)
    return np.where(df > 0, 1 + np.log((1 + counts.shape[0]) / (1 + df)), 0.0)


def unit_vectors(counts: csr_array, idf: Floats) -> csr_array:
    """(1 + ln tf) x idf, each row scaled to length 1. Stored entries match those of `counts`."""
    damped = with_values(counts, np.log(counts.data, dtype=np.float64))
    damped.data += 1
    return scaled(damped, inverse(np.sqrt(weighted_sums(damped, idf**2, power=2))), idf)


def single_precision(matrix: csr_array) -> csr_array:
    return with_values(matrix, matrix.data.astype(np.float32))


def with_values(matrix: csr_array, values: Floats | Singles) -> csr_array:
    """A matrix that shares the stored positions of `matrix`, and holds other values."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)
