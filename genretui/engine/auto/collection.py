"""The work that depends on no label, done once for every fold and kept across new labels."""

from collections.abc import Sequence
from functools import cached_property
from threading import Lock

import numpy as np
from scipy.sparse import csr_array

from genretui.engine.auto import features as feature_space
from genretui.engine.auto.base_models import KernelInverse
from genretui.engine.auto.features import Features
from genretui.engine.auto.prior import Prior
from genretui.engine.auto.reading import Reading
from genretui.engine.auto.stacker import Inputs
from genretui.engine.model import Bools, Ints

_ONE_PRIOR_AT_A_TIME = Lock()  # Folds in other threads usually want the same one.


class Collection:
    """A library's texts, labelled or not. Every row has terms."""

    def __init__(self, counts: csr_array, terms: Sequence[str], reading: Reading | None) -> None:
        self.counts, self.terms = counts, terms
        self.embedding = (
            reading.embedding if reading else np.zeros((counts.shape[0], 0), np.float32)
        )
        self._inverse: KernelInverse | None = None
        self._prior: tuple[tuple[object, ...], Reading, Prior] | None = None

    @cached_property
    def features(self) -> Features:
        return Features(self.counts, self.terms, self.embedding)

    def inverse(self, labelled: Ints) -> KernelInverse | None:
        """The last is kept, as it depends on which rows are labelled and not on their labels."""
        if len(labelled) > feature_space.EXACT_LIMIT:
            return None
        if self._inverse is None or not np.array_equal(self._inverse.rows, labelled):
            self._inverse = KernelInverse(self.features, labelled)
        return self._inverse

    def prior(
        self, reading: Reading, genres: Sequence[str], listed: Bools, mentions: Inputs
    ) -> Prior:
        """The last is kept, as a new label seldom changes the list of genres."""
        key = (*genres, listed.tobytes())
        with _ONE_PRIOR_AT_A_TIME:
            if self._prior is None or self._prior[0] != key or self._prior[1] is not reading:
                self._prior = None  # Freed first, as it can be large.
                self._prior = key, reading, Prior(self.features, reading, genres, listed, mentions)
            return self._prior[2]

    def forget_prior(self) -> None:
        with _ONE_PRIOR_AT_A_TIME:
            self._prior = None
