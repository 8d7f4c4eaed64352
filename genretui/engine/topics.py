"""Latent semantic analysis: the few directions along which documents differ most."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from scipy.sparse import csc_array

from genretui.engine.model import Floats, Singles

SPARE_DIRECTIONS = 8

Points = TypeVar("Points", Floats, Singles)


@dataclass(frozen=True)
class Topics:
    """Strongest first."""

    places: Floats
    """Documents x topics: where each document lies."""
    coefficients: Floats
    """Documents x topics: each topic's axis as a mixture of the documents' vectors."""
    strengths: Floats
    """Eigenvalues."""


def find_topics(documents: csc_array | Singles, count: int, passes: int) -> Topics:
    """At most `count`, by subspace iteration. Takes sparse vectors, or their Gram matrix."""

    def gram_times(columns: Floats) -> Floats:
        narrow = columns.astype(np.float32)
        right = narrow if isinstance(documents, np.ndarray) else documents.T @ narrow
        product: Floats = (documents @ right).astype(np.float64)
        return product

    shape = documents.shape[0], count + SPARE_DIRECTIONS
    basis = np.random.default_rng(0).standard_normal(shape)
    for _ in range(passes):
        basis = gram_times(basis)
        basis = basis @ _whitening(basis.T @ basis, floor=1e-12)[0]
    image = gram_times(basis)
    rotation, strengths = _whitening(basis.T @ image, floor=1e-6)
    return Topics(image @ rotation[:, :count], basis @ rotation[:, :count], strengths[:count])


def _whitening(products: Floats, floor: float) -> tuple[Floats, Floats]:
    """R with Rᵀ products R = I, and the eigenvalues. Those under `floor` x the greatest go."""
    values, directions = np.linalg.eigh(products)
    kept = np.flatnonzero(values > floor * values.max(initial=0))[::-1]
    return directions[:, kept] / np.sqrt(values[kept]), values[kept]


def unit_rows(points: Points) -> Points:
    """Each row scaled to length 1; a row of zeros stays as it is."""
    scaled: Points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-6)
    return scaled
