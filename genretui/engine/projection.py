"""A map of the artists in two dimensions, made without their labels."""

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.features import inverse_frequencies, unit_vectors
from genretui.engine.model import Floats
from genretui.engine.topics import find_topics


def project(counts: csr_array) -> Floats:
    """Rows x 2. Similar rows lie close together; the axes mean nothing."""
    vectors = unit_vectors(counts, inverse_frequencies(counts))
    points = np.zeros((counts.shape[0], 2))
    topics = find_topics(vectors, 3, 2).places[:, 1:]
    points[:, : topics.shape[1]] = topics
    return points
