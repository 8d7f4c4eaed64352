"""Active learning: the artists whose labels would teach the most.

A label teaches about the artists near it, and most where the model is unsure of them. So this is
greedy facility location: each pick most raises Σ need(j) x likeness(j, nearest labelled or picked),
weighted by its own need.
"""

import numpy as np

from genretui.engine.auto.features import Vectors
from genretui.engine.model import Bools, Floats, Ints
from genretui.engine.topics import unit_rows

POOL = 2000
"""The most artists that are compared, each with each."""


def most_instructive(
    vectors: Vectors, labelled: Bools, skipped: Bools, needs: Floats, count: int
) -> Ints:
    """Up to `count` unlabelled rows, best first. `needs` is each row's chance of a wrong answer."""
    places = unit_rows(np.hstack([vectors.topics, vectors.styles])).astype(np.float32)
    rows = np.flatnonzero(~labelled)
    if len(rows) > POOL:
        by_need = rows[np.argsort(-needs[rows], kind="stable")]
        spread = np.linspace(0, 1, POOL) ** 2 * (len(rows) - POOL) + np.arange(POOL)
        rows = np.sort(by_need[spread.astype(int)])
    pool, weights = places[rows], needs[rows].astype(np.float32)
    # A label's own artist is set right too, but that teaches nothing about the others.
    likeness = pool @ pool.T
    np.fill_diagonal(likeness, likeness.diagonal() / 2)
    covered = np.zeros(len(rows), dtype=np.float32)
    for some in np.array_split(places[labelled], 1 + labelled.sum() // POOL):
        covered = np.maximum(covered, (some @ pool.T).max(axis=0, initial=0))

    picked: list[int] = []
    for _ in range(min(count, int((~skipped[rows]).sum()))):
        gains = (np.maximum(likeness - covered, 0) @ weights + 1e-3) * (weights + 0.01)
        gains[picked] = gains[skipped[rows]] = -1
        picked.append(best := int(gains.round(5).argmax()))
        covered = np.maximum(covered, likeness[best])
    return rows[picked]
