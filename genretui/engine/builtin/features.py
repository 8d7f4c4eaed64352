"""What the built-in model sees in a text, worked out alike in training and in use."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from genretui.engine.builtin.scanning import MARKS, Scan
from genretui.engine.model import Ints, Singles

_OPENING_WORDS = 40
_OPENING_WEIGHT = 2.0
_BEFORE, _AFTER = 8, 5  # Words of context round a genre's name.
_PLACES = 16  # Powers of two.


def word_vectors(scan: Scan, idf: Singles) -> csr_array:
    """Texts x words: ln(1 + count) × idf, of unit length. Words near the start count for more."""
    used = np.flatnonzero(idf[scan.words] > 0)
    weights = 1 + _OPENING_WEIGHT * np.exp(scan.places[used] / -_OPENING_WORDS, dtype=np.float32)
    # Converting by columns first leaves each row sorted, which is quicker than sorting it.
    shape = len(idf), len(scan.lengths)
    vectors = coo_array((weights, (scan.words[used], scan.rows[used])), shape).tocsr().T.tocsr()
    vectors.data = np.log1p(vectors.data) * idf[vectors.indices]
    return _unit_rows(vectors, slack=25)


def _unit_rows(matrix: csr_array, slack: float) -> csr_array:
    """`slack` is added to each squared length, so that a row with little in it stays short."""
    norms = np.sqrt(matrix.power(2).sum(axis=1) + slack, dtype=np.float32)
    matrix.data /= np.repeat(norms, np.diff(matrix.indptr))
    return matrix


def mention_contexts(
    scan: Scan, first: Ints, last: Ints, phrases: Ints, words: int, phrase_count: int
) -> tuple[Ints, int]:
    """The numbers of each mention's features, and how many features there are.

    They tell "a jazz trio" from "the Montreux Jazz Festival" and "her father played jazz".
    """
    place, length = scan.places[first], scan.lengths[scan.rows[first]]
    remaining = length - scan.places[last] - 1

    def before(values: NDArray[np.generic], distance: int) -> Ints:
        return np.where(place >= distance, values.take(first - distance, mode="clip"), 0)

    def after(values: NDArray[np.generic], distance: int) -> Ints:
        return np.where(remaining >= distance, values.take(last + distance, mode="clip"), 0)

    capitals = 4 * scan.capitals[first] + 2 * before(scan.capitals, 1) + after(scan.capitals, 1)
    marks = len(MARKS) + 1
    groups: list[tuple[int, list[NDArray[np.integer]]]] = [
        (phrase_count, [phrases]),
        (2 * phrase_count, [2 * phrases + scan.capitals[first]]),
        (16, [capitals + 8 * (last > first)]),
        (marks**2, [marks * before(scan.marks, 1).astype(np.intp) + scan.marks[last]]),
        (_PLACES, [np.log2(place + 1).astype(np.intp)]),
        (_PLACES, [np.log2(length).astype(np.intp)]),
        (words, [before(scan.words, 1)]),
        (words, [after(scan.words, 1)]),
        (words, [before(scan.words, distance) for distance in range(2, _BEFORE + 1)]),
        (words, [after(scan.words, distance) for distance in range(2, _AFTER + 1)]),
    ]
    offsets = np.cumsum([0, *(size for size, _ in groups)])
    columns = [each + offsets[n] for n, (_, group) in enumerate(groups) for each in group]
    return np.stack(columns, axis=1), int(offsets[-1])


@dataclass(frozen=True)
class Mentions:
    """Texts x genres. Each mention has a chance of naming one of the artist's own genres."""

    best: csr_array
    total: csr_array

    @staticmethod
    def gathered(rows: Ints, genres: Ints, chances: Singles, shape: tuple[int, int]) -> "Mentions":
        cells, cell_of = np.unique(rows * shape[1] + genres, return_inverse=True)
        best, total = np.zeros((2, len(cells)), dtype=np.float32)
        np.maximum.at(best, cell_of, chances)
        np.add.at(total, cell_of, chances)
        where = np.divmod(cells, shape[1])
        return Mentions(csr_array((best, where), shape), csr_array((total, where), shape))

    def rows(self, wanted: Ints | slice) -> "Mentions":
        return Mentions(self.best[wanted], self.total[wanted])

    def vectors(self, above: csr_array) -> csr_array:
        """A mention also counts for the genres above it."""
        return _unit_rows((self.total @ above).sqrt(), slack=1)

    def signals(self, above: csr_array, families: csr_array) -> list[csr_array]:
        """Evidence for each genre that means the same whichever genre it is.

        `above` is genres x genres, and marks each genre's ancestors and itself. `families` is
        genres x families.
        """
        shares = _unit_rows(self.total.sqrt(), slack=0.5).power(2)
        return [
            self.best.sign(),
            self.best,
            self.best.sqrt(),
            self.total.log1p(),
            shares.sqrt(),
            (shares @ above).sqrt(),
            (shares @ above.T).sqrt(),
            ((shares @ families).sqrt() @ families.T),
            ((shares @ families) @ families.T),
        ]
