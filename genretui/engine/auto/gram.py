"""The cosine of every pair of documents, and the inverse that kernel ridge regression needs."""

from concurrent.futures import Executor

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from genretui.engine.arrays import document_frequencies
from genretui.engine.features import Singles, single_precision
from genretui.engine.model import Bools

# Above this share of the documents, a term costs less in a dense product than in a sparse one.
DENSE_SHARE = 1 / 22
BLOCK = 512


def gram_matrix(vectors: csr_array, pool: Executor) -> Singles:
    """vectors x vectorsᵀ, as a dense array."""
    single = single_precision(vectors)
    common = document_frequencies(vectors) > vectors.shape[0] * DENSE_SHARE
    dense_part = pool.submit(_dense_gram, single, common)
    sparse_part = pool.submit(_sparse_gram, single, ~common)
    gram = dense_part.result()
    gram += sparse_part.result()
    return gram


def _dense_gram(vectors: csr_array, terms: Bools) -> Singles:
    dense: Singles = vectors[:, terms].toarray()
    return dense @ dense.T


def _sparse_gram(vectors: csr_array, terms: Bools) -> Singles:
    """One triangle is worked out, in blocks, and mirrored."""
    rows, rare = vectors.shape[0], vectors[:, terms]
    gram = np.empty((rows, rows), dtype=np.float32)
    for start in range(0, rows, BLOCK):
        end = start + BLOCK
        block = (rare[:end] @ rare[start:end].T).toarray()
        gram[:end, start:end] = block
        gram[start:end, :start] = block[:start].T
    return gram


def ridge_inverse(gram: Singles, constant: float, penalty: float) -> Singles:
    """(gram + constant + penalty x I)⁻¹, by Cholesky's method."""
    kernel = gram + np.float32(constant)
    kernel[np.diag_indices_from(kernel)] += penalty
    # LAPACK works in place on the transpose, and fills one triangle.
    factor, _ = lapack.spotrf(kernel.T, lower=True, overwrite_a=True)
    triangle, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    inverse: Singles = np.add(triangle, triangle.T, order="C")
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse
