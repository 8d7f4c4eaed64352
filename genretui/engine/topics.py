"""Latent semantic analysis: the few directions along which documents differ most."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genretui.engine.model import Floats


def leading_axes(
    vectors: csr_array, count: int, passes: int, gram: NDArray[np.float32] | None = None
) -> tuple[Floats, Floats]:
    """At most `count` orthonormal axes (terms x axes) and their eigenvalues, strongest first.

    Found by subspace iteration, which is quicker if `gram` holds vectors x vectorsᵀ.
    """
    rows = vectors.shape[0]
    single = vectors.astype(np.float32)
    basis: NDArray[Any] = np.random.default_rng(0).standard_normal((rows, min(count + 8, rows)))
    for _ in range(passes):
        basis = basis.astype(np.float32)
        basis = np.linalg.qr(single @ (single.T @ basis) if gram is None else gram @ basis).Q
    spanning = (single.T @ basis).astype(np.float64)
    strengths, rotation = np.linalg.eigh(spanning.T @ spanning)
    kept = np.flatnonzero(strengths > 1e-6)[::-1][:count]
    return spanning @ (rotation[:, kept] / np.sqrt(strengths[kept])), strengths[kept]


def unit_rows(points: Floats) -> Floats:
    """Each row scaled to length 1; a row of zeros stays as it is."""
    scaled: Floats = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return scaled
