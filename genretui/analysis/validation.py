"""Each model's cross-validated answers, computed once and cached."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from genretui.analysis.caching import Arrays, Shelf, array_text, key_of, text_array
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.workers import Workers
from genretui.core.progress import OnProgress, Progress
from genretui.core.settings import voters_of
from genretui.engine import folds
from genretui.engine.catalogue import maker_of
from genretui.engine.knn import Knn
from genretui.engine.model import Answers, Ints, Model
from genretui.engine.similarity import Nearest, Similarity
from genretui.library.cache import Cache

LEAVE_ONE_OUT = "leave-one-out"
_KEPT_RESULTS = 24
_COUNTS_REFITTED_AT_ONCE = 28_000_000  # A refit takes about 40 bytes for each stored count.


@dataclass(frozen=True)
class Validation:
    protocol: str
    answers: Answers
    notes: tuple[str, ...]


class Validator:
    def __init__(
        self, snapshot: Snapshot, cache: Cache, workers: Workers, on_progress: OnProgress
    ) -> None:
        self.snapshot = snapshot
        self._shelf = Shelf(cache, "results", _KEPT_RESULTS)
        self._workers, self._on_progress = workers, on_progress
        self._nearest, self._searched = Nearest(np.zeros((0, 0), np.intp), np.zeros((0, 0))), 0
        self._models: dict[str, Model] = {}

    def model(self, name: str) -> Model:
        """Over the whole dataset. It keeps what it learns."""
        if name not in self._models:
            data, settings = self.snapshot.dataset, self.snapshot.settings
            self._models[name] = maker_of(name)(data, settings, self._on_progress)
        return self._models[name]

    def model_without(self, name: str, member: int) -> Model:
        data = self.snapshot.dataset.without(np.array([member]))
        return maker_of(name)(data, self.snapshot.settings, self._on_progress)

    def fold_count(self, name: str) -> int:
        """0 for leave-one-out."""
        asked = self.snapshot.settings.folds
        count = self.model(name).default_folds if asked is None else asked
        return 0 if count >= len(self.snapshot.dataset.names) else count

    def nearest(self, k: int) -> Nearest:
        """Every member's leave-one-out neighbours. Ask for the greatest k first."""
        if k > self._searched:
            everyone = np.arange(len(self.snapshot.dataset.names))
            key = key_of(self.snapshot.counts_key, k)
            search = partial(self._search, everyone, k)
            self._nearest, self._searched = Nearest(*self._shelf.get_or_make(key, search)), k
        return self._nearest.first(k)

    def nearest_to(self, members: Ints, k: int) -> Nearest:
        """The same for some members, without a search for all the others."""
        if k > self._searched:
            return Nearest(*self._search(members, k))
        return Nearest(self._nearest.rows[members], self._nearest.similarities[members]).first(k)

    def validate_all(self, names: list[str]) -> dict[str, Validation]:
        by_k = sorted(names, key=lambda name: -(voters_of(name) or 0))
        validations = {name: self.validate(name) for name in by_k}
        return {name: validations[name] for name in names}

    def validate(self, name: str) -> Validation:
        model, count = self.model(name), self.fold_count(name)
        protocol = f"{count}-fold" if count else LEAVE_ONE_OUT
        if isinstance(model, Knn) and not count:
            return Validation(protocol, model.leave_one_out(self.nearest(model.k)), model.notes)

        def answer() -> Arrays:
            self._on_progress(Progress(f"Evaluating {name}", 0, count))
            answers = None if count else model.leave_one_out()
            answers = answers or self.refit(name, count or len(model.data.names))
            return answers.scores, answers.chosen, text_array(json.dumps(model.notes))

        snapshot = self.snapshot
        key = key_of(snapshot.counts_key, snapshot.fingerprint, snapshot.settings, name)
        scores, chosen, notes = self._shelf.get_or_make(key, answer)
        return Validation(protocol, Answers(scores, chosen), tuple(json.loads(array_text(notes))))

    def _search(self, members: Ints, k: int) -> Arrays:
        nearest = Similarity(self.snapshot.dataset.counts, held_out=True).nearest(
            members, k, self._workers.map_shared, self._on_progress
        )
        return nearest.rows, nearest.similarities

    def refit(self, name: str, count: int) -> Answers:
        """By `count` folds, with a new model for each."""
        data, settings = self.snapshot.dataset, self.snapshot.settings
        held_out = folds.split(data.names, count, settings.seed)
        return folds.joined(held_out, self._answer_folds(name, held_out))

    def _answer_folds(self, name: str, held_out: list[Ints]) -> Iterator[Answers]:
        make_model = partial(maker_of(name), settings=self.snapshot.settings)
        data = self.snapshot.dataset
        at_once = _COUNTS_REFITTED_AT_ONCE // data.counts.nnz
        results = self._workers.map_shared(
            folds.held_out_answers, (make_model, data), held_out, most_threads=at_once
        )
        for done, answers in enumerate(results, 1):
            self._on_progress(Progress(f"Evaluating {name}", done, len(held_out)))
            yield answers
