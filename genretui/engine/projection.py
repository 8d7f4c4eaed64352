"""A map of the artists in two dimensions, made without their labels.

It starts from the embeddings that `similar` uses. Some artists are laid out by t-SNE (van der
Maaten and Hinton, 2008), and each of the rest is put among the nearest of those.
"""

import numpy as np

from genretui.engine.model import Floats, Singles
from genretui.engine.threads import own_threads
from genretui.engine.topics import unit_rows

DIMENSIONS = 32
LANDMARKS = 500
NEIGHBOURS = 25
ANCHORS = 4
STEPS = 200
EXAGGERATED_STEPS = 60


@own_threads()
def project(embeddings: Singles) -> Floats:
    """Rows x 2. Similar rows lie close together; the axes and long distances mean little."""
    rows = len(embeddings)
    if rows < 3 or not embeddings.any():
        return np.column_stack([np.arange(rows, dtype=np.float64), np.zeros(rows)])
    topics = unit_rows(embeddings[:, :DIMENSIONS].astype(np.float64))
    chosen = np.linspace(0, rows - 1, min(LANDMARKS, rows)).astype(int)
    layout = _lay_out(_affinities(topics[chosen]), _first_guess(topics[chosen]))
    if rows == len(chosen):
        return layout
    points = _among_nearest(topics @ topics[chosen].T, layout)
    points[chosen] = layout
    return points


def _first_guess(topics: Floats) -> Floats:
    """The two strongest topics, turned the same way each time so that a growing map holds still."""
    guess = np.random.default_rng(0).normal(scale=0.01, size=(len(topics), 2))
    strongest = topics[:, :2]
    guess[:, : strongest.shape[1]] += strongest * np.where(np.sum(strongest**3, axis=0) < 0, -1, 1)
    return guess


def _affinities(topics: Floats) -> Singles:
    """Symmetric, and summing to 1. They fall off with a neighbour's rank, not its distance."""
    similarities = topics @ topics.T
    np.fill_diagonal(similarities, -np.inf)
    ranks = np.argsort(np.argsort(-similarities, axis=1, kind="stable"), axis=1)
    weights = np.exp(-ranks / min(NEIGHBOURS / 2, len(topics) / 8))
    np.fill_diagonal(weights, 0)
    affinities: Singles = ((weights + weights.T) / (2 * weights.sum())).astype(np.float32)
    return affinities


def _lay_out(affinities: Singles, guess: Floats) -> Floats:
    points = guess.astype(np.float32)
    velocity = np.zeros_like(points)
    for step in range(STEPS):
        exaggeration = 4 if step < EXAGGERATED_STEPS else 1.5
        squares = np.square(points).sum(axis=1) + 0.5
        closeness = 1 / (squares[:, None] + squares - 2 * points @ points.T)
        np.fill_diagonal(closeness, 0)
        pulls = (exaggeration * affinities - closeness / closeness.sum()) * closeness
        gradient = pulls.sum(axis=1)[:, None] * points - pulls @ points
        velocity = 0.8 * velocity - len(points) / exaggeration * gradient
        points += velocity
    return points.astype(np.float64)


def _among_nearest(similarities: Floats, layout: Floats) -> Floats:
    nearest = np.argpartition(-similarities, range(ANCHORS), axis=1)[:, :ANCHORS]
    anchors = layout[nearest]
    near = np.take_along_axis(similarities, nearest, axis=1)
    # An anchor in another cluster counts for little, or the point would land between the two.
    apart = np.square(anchors - anchors[:, :1]).sum(axis=2)
    weights = np.exp(10 * (near - near[:, :1])) / (1 + apart / 4)
    points: Floats = np.einsum("ra,rad->rd", weights / weights.sum(axis=1, keepdims=True), anchors)
    return points
