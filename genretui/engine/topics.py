"""Latent semantic analysis: the few directions along which documents differ most."""

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.model import Floats


def leading_axes(vectors: csr_array, count: int, passes: int = 2) -> Floats:
    """Terms x at most `count` orthonormal axes, strongest first, by subspace iteration."""
    rows = vectors.shape[0]
    basis = np.random.default_rng(0).standard_normal((rows, min(count + 8, rows)))
    for _ in range(passes):
        basis = np.linalg.qr(vectors @ (vectors.T @ basis)).Q
    spanning = vectors.T @ basis
    strengths, rotation = np.linalg.eigh(spanning.T @ spanning)
    kept = np.flatnonzero(strengths > 1e-9)[::-1][:count]
    axes: Floats = spanning @ (rotation[:, kept] / np.sqrt(strengths[kept]))
    return axes
