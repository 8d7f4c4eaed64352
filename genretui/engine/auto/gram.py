"""The cosine of every pair of documents, and the inverse that kernel ridge regression needs."""

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from genretui.engine.features import Singles

# Above this share of the documents, a term costs less in a dense product than in a sparse one.
DENSE_SHARE = 1 / 22
BLOCK = 512


def gram_matrix(vectors: csr_array) -> Singles:
    """vectors x vectorsᵀ, as a dense array."""
    rows = vectors.shape[0]
    single = vectors.astype(np.float32)
    common = np.bincount(vectors.indices, minlength=vectors.shape[1]) > rows * DENSE_SHARE
    dense = single[:, common].toarray()
    gram: Singles = dense @ dense.T
    rare = single[:, ~common]
    for start in range(0, rows, BLOCK):
        end = start + BLOCK
        block = (rare[:end] @ rare[start:end].T).toarray()
        gram[:end, start:end] += block
        gram[start:end, :start] += block[:start].T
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
