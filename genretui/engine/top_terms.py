"""The terms that best tell each genre from the rest."""

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.arrays import document_frequencies, inverse
from genretui.engine.model import Dataset, Ints, greatest


def top_terms(data: Dataset, how_many: int) -> list[Ints]:
    """For each genre, the terms whose presence correlates most with it (the phi coefficient).

    Presence rather than counts, so that one artist's much repeated name cannot lead.
    """
    artists, present = len(data.names), data.counts.sign()
    df = document_frequencies(present).astype(np.float64)
    inside = csr_array(data.memberships.T, dtype=np.int32) @ present
    best = []
    for genre, size in enumerate(data.memberships.sum(axis=0)):
        row = inside[[genre]].sorted_indices()
        spread = np.sqrt(df[row.indices] * (artists - df[row.indices]) * size * (artists - size))
        phi = (row.data * float(artists) - df[row.indices] * size) * inverse(spread)
        best.append(row.indices[greatest(phi, how_many)])
    return best
