"""One model applied to one snapshot: its cross-validation, its answers and its explanations.

A labelled artist has one answer everywhere: that of its own fold in the evaluation.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pkgutil import resolve_name
from time import monotonic

import numpy as np

from genretui.analysis import explanation
from genretui.analysis.array_cache import ArrayCache, array_json, json_array
from genretui.analysis.caching import code_key, key_of
from genretui.analysis.classification import (
    as_classifications,
    chosen_genres,
    classify,
    no_answer,
    vectorise,
)
from genretui.analysis.snapshot import Snapshot
from genretui.core.crawling import StatedGenre
from genretui.core.errors import OptionError
from genretui.core.progress import Progress
from genretui.core.results import Classification, Explanation, Reliability
from genretui.core.settings import kind_of
from genretui.engine import folds
from genretui.engine.arrays import document_frequencies
from genretui.engine.model import Answers, Focus, Ints, Learner, Queries, learner_for

_KEPT_RESULTS = 24
WORTH_CACHING = 0.1  # Seconds. A quicker result is not worth a write to the library.
_FEW_REFITS = 8
_COUNTS_REFITTED_AT_ONCE = 28_000_000  # A refit takes about 40 bytes for each stored count.
_WEIGHTS_REFITTED_AT_ONCE = 10_000_000  # And a linear model about 64 for each term in each genre.

StatedByName = Mapping[str, Sequence[StatedGenre]]


@dataclass(frozen=True)
class Validation:
    """Every member's answer from a model that did not see its label."""

    folds: int
    """0 for leave-one-out."""
    answers: Answers
    notes: tuple[str, ...]

    @property
    def protocol(self) -> str:
        return protocol_of(self.folds)


def protocol_of(fold_count: int) -> str:
    return f"{fold_count}-fold" if fold_count else "leave-one-out"


def runner_for(model: str, snapshot: Snapshot) -> "ModelRunner":
    runner: type[ModelRunner] = resolve_name(kind_of(model).runner)
    if (settings := snapshot.settings.for_model(model)) != snapshot.settings:
        shared, snapshot = snapshot, Snapshot(snapshot.corpus, settings)
        if snapshot.member_of != shared.member_of:
            raise OptionError("With --words ascii, these options leave an artist with no terms.")
    return runner(model, snapshot)


class ModelRunner:
    """Serves any `Learner`. A model that draws on more than the labels names a subclass."""

    def __init__(self, name: str, snapshot: Snapshot) -> None:
        self.name, self.snapshot, self.calibrated = name, snapshot, kind_of(name).calibrated
        self._validations: dict[int, Validation] = {}
        self._cache = ArrayCache(snapshot.corpus.library.cache, "results", _KEPT_RESULTS)

    @cached_property
    def learner(self) -> Learner:
        """Over the whole dataset."""
        snapshot = self.snapshot
        return learner_for(self.name)(
            snapshot.dataset, snapshot.settings, snapshot.corpus.on_progress, snapshot.runtime
        )

    @property
    def fold_count(self) -> int:
        """0 for leave-one-out."""
        asked = self.snapshot.settings.folds
        count = self.learner.default_folds if asked is None else asked
        return 0 if count >= len(self.snapshot.dataset.names) else count

    @property
    def results_key(self) -> str:
        """Changes with all that the cross-validated answers depend on."""
        snapshot = self.snapshot
        code = code_key("engine", "analysis")
        return key_of(snapshot.counts_key, snapshot.fingerprint, snapshot.settings, self.name, code)

    def validate(self, fold_count: int | None = None) -> Validation:
        """By the model's own protocol, unless given another."""
        count = self.fold_count if fold_count is None else fold_count
        if count not in self._validations:
            key = key_of(self.results_key, count)
            self._validations[count] = self._load(key, count) or self._validate(key, count)
        return self._validations[count]

    def refit(self, count: int) -> Answers:
        """By `count` folds, with a new learner for each."""
        held_out = self._folds(count)
        return folds.joined(held_out, self._answer_folds(held_out))

    def test_rows(self, rows: Sequence[int]) -> Answers:
        """Answers among the dataset's genres, as an evaluation gives, for unlabelled rows."""
        return self.learner.predict(self.snapshot.queries(rows))

    def test_outside(self, test: Snapshot, rows: Sequence[int]) -> Answers:
        """The same for some rows of another library."""
        ours = self.snapshot
        return self.learner.predict(test.queries_for(rows, ours.rewriter, ours.counted.terms))

    def classify_rows(
        self, rows: Sequence[int], genres: Sequence[str] | None = None
    ) -> list[Classification]:
        self._refuse(genres)
        snapshot, learner = self.snapshot, self.learner
        reasons = {row: snapshot.lack_of_text(row) for row in rows}
        found = {row: no_answer(snapshot.names[row], why) for row, why in reasons.items() if why}
        if others := [row for row in reasons if row not in found and row not in snapshot.member_of]:
            records = classify(learner, snapshot.queries(others), calibrated=self.calibrated)
            found.update(zip(others, records, strict=True))
        if labelled := [row for row in reasons if row in snapshot.member_of]:
            answers = self._held_out_answers([snapshot.member_of[row] for row in labelled])
            queries = snapshot.queries(labelled)
            known = document_frequencies(learner.data.counts) > 1  # Some other artist has it.
            records = as_classifications(queries, answers, learner.genres, known, self.calibrated)
            found.update(zip(labelled, records, strict=True))
        return [self.marked(found[row], row) for row in rows]

    def classify_texts(
        self,
        texts: Mapping[str, str],
        genres: Sequence[str] | None = None,
        stated: StatedByName | None = None,
    ) -> list[Classification]:
        self._refuse(genres)
        return classify(self.learner, self.vectorise(texts), calibrated=self.calibrated)

    def explain_row(self, row: int, focus: Focus) -> Explanation:
        snapshot, [answer] = self.snapshot, self.classify_rows([row])
        if snapshot.lack_of_text(row):
            return Explanation(self.name, answer)
        learner = self.learner
        if row in snapshot.member_of:
            [fold] = self._folds_of([snapshot.member_of[row]])
            others, on_progress = snapshot.dataset.without(fold), snapshot.corpus.on_progress
            learner = learner_for(self.name)(others, snapshot.settings, on_progress)
        query, pages = snapshot.queries([row]), explanation.page_counts(snapshot, row)
        return explanation.explain(self.name, answer, learner, query, focus, pages)

    def explain_text(
        self, name: str, text: str, focus: Focus, stated: StatedByName | None = None
    ) -> Explanation:
        [answer], query = self.classify_texts({name: text}), self.vectorise({name: text})
        return explanation.explain(self.name, answer, self.learner, query, focus)

    def warnings(self, genres: Sequence[str] | None) -> list[str]:
        """What is amiss with a list of genres to choose among."""
        return []

    def reliability(self, threshold: float, genres: Sequence[str] | None = None) -> Reliability:
        self._refuse(genres)
        validation, data = self.validate(), self.snapshot.dataset
        confidences = [chance for _, chance in chosen_genres(validation.answers, data.genres)]
        answered = np.array(confidences) >= threshold
        right = answered & ~(validation.answers.chosen & ~data.memberships).any(axis=1)
        counts = int(answered.sum()), int(right.sum()), len(answered)
        return Reliability(threshold, validation.protocol, *counts)

    def vectorise(self, texts: Mapping[str, str]) -> Queries:
        return vectorise(texts.items(), self.snapshot.rewriter, self.snapshot.counted.terms)

    def marked(self, answer: Classification, row: int) -> Classification:
        """With the user's genres, and whether it agrees with them."""
        if not (genres := self.snapshot.documents[row].genres):
            return answer
        truth = self.snapshot.settings.learnt_genres(genres)
        return replace(answer, genres=genres, correct=set(answer.predicted) == set(truth))

    def _refuse(self, genres: Sequence[str] | None) -> None:
        if genres is not None:
            raise OptionError(f"{self.name} chooses among the labelled genres, and takes no list.")

    def _held_out_answers(self, members: list[int]) -> Answers:
        """For a few artists, their own folds are quicker than all the folds, and the same."""
        needed = self._folds_of(members)
        if len(needed) > _FEW_REFITS or self.fold_count in self._validations:
            return self.validate().answers.rows(members)
        answers = folds.joined(needed, self._answer_folds(needed))
        return answers.rows(np.searchsorted(np.sort(np.concatenate(needed)), members))

    def _folds(self, count: int) -> list[Ints]:
        return folds.split(self.snapshot.dataset.names, count, self.snapshot.settings.seed)

    def _folds_of(self, members: list[int]) -> list[Ints]:
        if not self.fold_count:
            return [np.array([member]) for member in members]
        return [rows for rows in self._folds(self.fold_count) if np.isin(rows, members).any()]

    def _answer_folds(self, held_out: list[Ints]) -> Iterator[Answers]:
        data, corpus = self.snapshot.dataset, self.snapshot.corpus
        make_learner = partial(learner_for(self.name), settings=self.snapshot.settings)
        at_once = min(
            _COUNTS_REFITTED_AT_ONCE // data.counts.nnz,
            _WEIGHTS_REFITTED_AT_ONCE // (len(data.terms) * len(data.genres)),
        )
        results = corpus.workers.map_shared(
            folds.held_out_answers, (make_learner, data), held_out, most_threads=at_once
        )
        for done, answers in enumerate(results, 1):
            corpus.on_progress(Progress(f"Evaluating {self.name}", done, len(held_out)))
            yield answers

    def _validate(self, key: str, count: int) -> Validation:
        start, learner = monotonic(), self.learner
        self.snapshot.corpus.on_progress(Progress(f"Evaluating {self.name}", 0, count))
        answers = None if count else learner.leave_one_out()
        answers = answers or self.refit(count or len(learner.data.names))
        about = json_array([learner.notes, list(answers.cautions.items())])
        if monotonic() - start > WORTH_CACHING:
            self._cache.put(key, [answers.scores, answers.chosen, about])
        return Validation(count, answers, learner.notes)

    def _load(self, key: str, count: int) -> Validation | None:
        if (arrays := self._cache.get(key)) is None:
            return None
        scores, chosen, about = arrays
        notes, cautions = array_json(about)
        return Validation(count, Answers(scores, chosen, dict(cautions)), tuple(notes))
