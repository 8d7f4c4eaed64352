"""The ways in which two artists can be alike, each as vectors whose dot product measures it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack

from genretui.engine.arrays import document_frequencies
from genretui.engine.builtin.model import Guesses
from genretui.engine.features import single_precision, unit_vectors
from genretui.engine.model import Bools, Floats, Singles
from genretui.engine.topics import find_topics, unit_rows

DIMENSIONS = 128
TERMS = 100
"""How many of its heaviest terms an artist keeps."""

_TOPICS_WEIGHT, _BUILT_IN_WEIGHT, _STYLES_WEIGHT, _YEARS_WEIGHT = 1.0, 1.0, 0.4, 0.2
_LINKS_WEIGHT = 0.5  # Beside the words, in finding topics.
_MOST_TOPICS = 96
_TOPIC_SAMPLE = 6000  # Artists. More take longer, and give much the same topics.
_STYLE_COLUMNS = 128
_YEAR = re.compile(r"(?:19|20)\d\d")
_ERAS = np.arange(1920, 2040, 4)
_ERA_WIDTH = 3  # Years.


def term_vectors(counts: csr_array, own_names: csr_array) -> csr_array:
    """Sublinear tf-idf. An artist's own name is left out, or Billy Idol would match on "idol"."""
    counts = counts - counts.multiply(own_names)
    df = document_frequencies(counts)
    idf = np.log((counts.shape[0] + 1) / np.maximum(df, 1)) * (df > 1)
    vectors = single_precision(unit_vectors(counts, idf))
    vectors.eliminate_zeros()
    return vectors


def heaviest_terms(vectors: csr_array) -> tuple[NDArray[np.int32], Singles]:
    """Rows x `TERMS`: columns and their weights, of unit length. A short row ends in zeros."""
    columns = np.zeros((vectors.shape[0], TERMS), dtype=np.int32)
    weights: Singles = np.zeros(columns.shape, dtype=np.float32)
    for row, (start, end) in enumerate(zip(vectors.indptr, vectors.indptr[1:], strict=False)):
        best = start + np.argsort(-vectors.data[start:end], kind="stable")[:TERMS]
        columns[row, : len(best)] = vectors.indices[best]
        weights[row, : len(best)] = vectors.data[best]
    return columns, unit_rows(weights)


def embed(vectors: csr_array, namings: csr_array, years: Singles, guesses: Guesses) -> Singles:
    """Rows x at most `DIMENSIONS`, of unit length, with the strongest direction first."""
    described = hstack([vectors, _LINKS_WEIGHT * _links(namings)], format="csr")
    views = [
        (_TOPICS_WEIGHT, _topics(described)),
        (_BUILT_IN_WEIGHT, _centred(guesses.vectors, guesses.applies)),
        (_STYLES_WEIGHT, _centred(_styles(guesses), guesses.applies)),
        (_YEARS_WEIGHT, _centred(years, years.sum(axis=1) > 0)),
    ]
    joined = np.hstack([weight**0.5 * unit_rows(view) for weight, view in views])
    axes = np.linalg.eigh((joined.T @ joined).astype(np.float64))[1][:, : -DIMENSIONS - 1 : -1]
    embedded: Singles = unit_rows(joined @ axes.astype(np.float32))
    return embedded


def _links(namings: csr_array) -> csr_array:
    """Tf-idf over the artists that each names or is named by, and itself if there are any."""
    links = namings + namings.T
    links = (links + diags_array(5.0 * (links.sum(axis=1) > 0))).tocsr()
    idf = np.log((links.shape[0] + 1) / np.maximum(document_frequencies(links), 1))
    return single_precision(unit_vectors(links, idf))


def _centred(view: Singles, known: Bools) -> Singles:
    """What sets each row apart. A row of which nothing is known is neither like nor unlike any.

    The mean is shrunk, so that the artists of a tiny library are not all opposites.
    """
    mean = view[known].sum(axis=0) / np.float32(known.sum() + 5)
    centred: Singles = (view - mean) * known[:, None]
    return centred


def _topics(vectors: csr_array) -> Singles:
    rows = vectors.shape[0]
    sample = vectors[np.linspace(0, rows - 1, min(rows, _TOPIC_SAMPLE)).astype(int)]
    used = np.flatnonzero(document_frequencies(sample))
    sample = sample[:, used].tocsc()
    topics = find_topics(sample, min(_MOST_TOPICS, 2 + int(2.5 * rows**0.5)), passes=2)
    # Strong topics are stretched, since the weak ones are largely noise.
    axes = sample.T @ (topics.coefficients * topics.strengths**0.25).astype(np.float32)
    places: Singles = vectors[:, used] @ axes
    return _centred(unit_rows(places), np.abs(places).sum(axis=1) > 0)


def _styles(guesses: Guesses) -> Singles:
    """The root of each genre's share with its styles', for the genres that the library has most."""
    above = guesses.model.above
    totals = sum((shares.sum(axis=0) for _, shares in guesses.shares()), np.zeros(above.shape[0]))
    commonest = above[:, np.argsort(-totals @ above, kind="stable")[:_STYLE_COLUMNS]]
    return np.vstack([np.sqrt(shares @ commonest) for _, shares in guesses.shares()])


def year_profiles(counts: csr_array, terms: Sequence[str]) -> Singles:
    """Rows x eras: when each artist was active, by the years that its text mentions."""
    columns = [column for column, term in enumerate(terms) if _YEAR.fullmatch(term)]
    years = np.array([int(terms[column]) for column in columns])
    nearness: Floats = np.exp(-0.5 * np.square((years[:, None] - _ERAS) / _ERA_WIDTH))
    profiles: Singles = (counts[:, columns] @ nearness).astype(np.float32)
    return unit_rows(profiles)
