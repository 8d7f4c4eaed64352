"""Everything that can be asked of the models, about one state of a library."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from genretui.analysis import classification, evaluation
from genretui.analysis.neighbours import NeighbourFinder
from genretui.analysis.snapshot import Snapshot, read
from genretui.analysis.validation import Validator
from genretui.analysis.workers import Workers
from genretui.core.errors import OptionError
from genretui.core.progress import OnProgress, ignore
from genretui.core.results import (
    Classification,
    Doubt,
    Evaluation,
    Explanation,
    Neighbourhood,
    Point,
    Reliability,
)
from genretui.core.settings import Settings, checked_model, checked_models
from genretui.engine.model import Dataset
from genretui.engine.telling import telling_terms
from genretui.library.store import Library

KS = (1, 3, 5, 7, 9, 11, 15, 21)


class Analysis:
    """Slow to make when pages are new, and quick to ask. Later edits do not reach it."""

    def __init__(
        self,
        library: Library,
        settings: Settings | None = None,
        on_progress: OnProgress = ignore,
        cluster: str | None = None,
    ) -> None:
        self.library, self.on_progress, self._workers = library, on_progress, Workers(cluster)
        settings = settings or Settings()
        self._begin(Snapshot(read(library, settings, self._workers, on_progress), settings))

    def _begin(self, snapshot: Snapshot) -> None:
        self.snapshot, self.settings, self.revision = snapshot, snapshot.settings, snapshot.revision
        self.validator = Validator(snapshot, self.library.cache, self._workers, self.on_progress)
        self.finder = NeighbourFinder(snapshot, self.library.cache)

    def with_genres_hidden(self) -> "Analysis":
        """The same state of the library, without the words of the genres' own names."""
        settings = replace(self.settings, text=replace(self.settings.text, hide_genres=True))
        hidden = copy(self)
        hidden._begin(Snapshot(self.snapshot.reading, settings))
        return hidden

    @property
    def dataset(self) -> Dataset:
        """The counts and labels that the models learn from."""
        return self.snapshot.dataset

    def evaluate(self, models: Iterable[str] = ()) -> Evaluation:
        """Cross-validate. By default, the three classic models and `auto`."""
        return evaluation.evaluate(self.validator, checked_models(models))

    def neighbours(self, name: str, k: int = 7, among_all: bool = False) -> Neighbourhood:
        """The nearest labelled artists, or the nearest of all."""
        if k < 1:
            raise OptionError("k must be at least 1.")
        return self.finder.around(self.snapshot.row_of(name), k, among_all=among_all)

    def classify(
        self, names: Iterable[str] | None = None, model: str = "auto"
    ) -> list[Classification]:
        """By default, every artist with no genre. A labelled one is held out first."""
        if names is None:
            documents = enumerate(self.snapshot.documents)
            rows = [row for row, document in documents if not document.genres + document.accepted]
        else:
            rows = list(map(self.snapshot.row_of, names))
        return classification.classify_rows(self.validator, checked_model(model), rows)

    def classify_texts(self, texts: Mapping[str, str], model: str = "auto") -> list[Classification]:
        """Texts from outside the library, by name."""
        return classification.classify_texts(self.validator, checked_model(model), texts)

    def reliability(self, model: str, threshold: float) -> Reliability:
        """How many cross-validated answers reach a confidence, and how many of those are right."""
        return evaluation.reliability(self.validator, checked_model(model), threshold)

    def explain(self, name: str, model: str = "auto") -> Explanation:
        from genretui.analysis.explanation import explain

        return explain(
            self.library, self.validator, checked_model(model), self.snapshot.row_of(name)
        )

    def telling_terms(self, how_many: int = 10) -> dict[str, tuple[str, ...]]:
        data = self.dataset
        best = zip(data.genres, telling_terms(data, how_many), strict=True)
        return {genre: tuple(data.terms[term] for term in terms) for genre, terms in best}

    def doubts(self, model: str = "auto") -> list[Doubt]:
        """Artists whose label is probably wrong, the likeliest first."""
        return evaluation.doubts(self.validator, checked_model(model))

    def accuracy_by_k(self, ks: Sequence[int] = KS) -> dict[int, float]:
        return evaluation.accuracy_by_k(self.validator, ks)

    def map(self) -> list[Point]:
        """Every artist that has text, in two dimensions. Labels play no part."""
        from genretui.engine.projection import project

        rows = np.flatnonzero(self.snapshot.has_terms)
        places = project(self.snapshot.counted.rows(rows)).tolist() if len(rows) else []
        documents = (self.snapshot.documents[row] for row in rows)
        return [
            Point(document.artist, next(iter(document.genres + document.accepted), None), x, y)
            for document, (x, y) in zip(documents, places, strict=True)
        ]
