"""All the views of one collection, asked together."""

from concurrent.futures import Executor

import numpy as np

from genretui.engine.auto.clues import Views
from genretui.engine.auto.likelihood import WordLikelihood
from genretui.engine.auto.space import Space
from genretui.engine.auto.topic_views import Centroids, TopicRidge
from genretui.engine.auto.word_ridge import word_ridge
from genretui.engine.model import Bools, Dataset, Ints, Queries

NameColumns = tuple[int, ...]


class Panel:
    def __init__(self, data: Dataset, pool: Executor) -> None:
        self._targets = data.memberships.astype(np.float64)
        self._space = Space(data, pool)
        self._words = word_ridge(self._space, self._targets)
        self.testable = self._words.testable
        self._centroids = Centroids(self._space, self._targets)
        self._likelihood = WordLikelihood(self._space, self._targets, self.testable)
        self._topic_ridges: dict[NameColumns, TopicRidge] = {}

    def name_columns(self, known: Bools) -> NameColumns:
        """The words that name the known rows' genres. Even the list of genres comes from labels."""
        genres = np.flatnonzero(self._targets[known].any(axis=0))
        return tuple(self._space.names.columns_of(genres))

    def left_out(self, known: Bools, rows: Ints, names: NameColumns) -> Views:
        """Views of some known rows, each as learned from the other known rows."""
        points = self._space.points
        return Views(
            self._words.left_out(known, rows),
            self._topic_ridge(names).left_out(known, rows),
            self._centroids.left_out(known, rows),
            self._likelihood.left_out(known, rows),
            points.name_rate[rows],
            points.name_parts[rows],
            points.breadth[rows],
            self._space.shared_length[rows, None],
        )

    def view(self, queries: Queries) -> Views:
        """Views of outside documents, as learned from every row."""
        points = self._space.locate(queries.counts)
        names = self.name_columns(np.ones(self._space.size, dtype=bool))
        return Views(
            self._words.score(points),
            self._topic_ridge(names).score(points),
            self._centroids.score(points),
            self._likelihood.score(points),
            points.name_rate,
            points.name_parts,
            points.breadth,
            np.ones_like(points.breadth),
        )

    def _topic_ridge(self, names: NameColumns) -> TopicRidge:
        if names not in self._topic_ridges:
            self._topic_ridges[names] = TopicRidge(self._space, self._targets, names)
        return self._topic_ridges[names]
