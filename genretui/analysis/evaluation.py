"""From cross-validated answers to the figures that people read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from genretui.analysis.classification import chosen_genres
from genretui.analysis.runner import ModelRunner, Validation
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.vocabulary import encode_labels
from genretui.core.artists import Document
from genretui.core.results import (
    Classification,
    Comparison,
    Doubt,
    Evaluation,
    GenreScore,
    ModelResult,
)
from genretui.core.settings import Settings, voters_of
from genretui.engine import folds, metrics
from genretui.engine.model import Answers, Bools, Dataset

_SMALL_GENRE = 3  # With one held out, a smaller genre has at most one example left.
_DOUBT_ODDS = 3  # How many times likelier than the label another genre must be.
_MOST_TO_RUN_AGAIN = 5000  # Artists. With more, a second protocol would double a long wait.


def evaluate(snapshot: Snapshot, runners: Sequence[ModelRunner]) -> Evaluation:
    data, sizes = snapshot.dataset, snapshot.dataset.memberships.sum(axis=0)
    validations = validate_all(runners)
    return Evaluation(
        results=tuple(result_of(snapshot, *named) for named in validations.items()),
        comparisons=tuple(_comparisons(snapshot, runners)),
        evaluated=len(data.names),
        skipped=snapshot.skipped,
        commonest_genre=data.genres[sizes.argmax()],
        commonest_share=float(sizes.max() / len(data.names)),
        sharing=snapshot.sharing,
        small_genres=small_genres(data),
        settings=snapshot.settings,
        fingerprint=snapshot.fingerprint,
        revision=snapshot.revision,
        unreadable=snapshot.unreadable,
    )


def validate_all(runners: Sequence[ModelRunner]) -> dict[str, Validation]:
    # The greatest k goes first, as its search for neighbours serves the others.
    for runner in sorted(runners, key=lambda runner: -(voters_of(runner.name) or 0)):
        runner.validate()
    return {runner.name: runner.validate() for runner in runners}


def correct(snapshot: Snapshot, validation: Validation) -> Bools:
    """By member: whether its whole set of genres is right."""
    return np.asarray((snapshot.dataset.memberships == validation.answers.chosen).all(axis=1))


def result_of(snapshot: Snapshot, model: str, validation: Validation) -> ModelResult:
    data = snapshot.dataset
    numbers = np.arange(1, len(data.names) + 1)
    if validation.folds:
        split = folds.split(data.names, validation.folds, snapshot.settings.seed)
        for number, rows in enumerate(split, 1):
            numbers[rows] = number
    documents = [snapshot.documents[row] for row in snapshot.member_of]
    result = scored(
        model, validation.protocol, documents, data.genres, validation.answers, snapshot.settings
    )
    return replace(result, notes=validation.notes, folds=tuple(numbers.tolist()))


def scored(
    model: str,
    protocol: str,
    documents: Sequence[Document],
    genres: Sequence[str],
    answers: Answers,
    settings: Settings,
) -> ModelResult:
    """The figures of some answers, whose columns `genres` hold all of the documents' labels."""
    labels, memberships = encode_labels(
        [settings.learnt_genres(d.genres) for d in documents], genres
    )
    measured = metrics.measure(memberships, answers.chosen)
    right, total = int(measured.correct.sum()), len(documents)
    choices = chosen_genres(answers, genres)
    by_artist = zip(documents, choices, measured.correct.tolist(), strict=True)
    columns = (measured.support, measured.precision, measured.recall, measured.f1)
    confusion = [] if settings.multi_label else metrics.confusion(labels, answers.chosen).tolist()
    return ModelResult(
        model=model,
        protocol=protocol,
        correct=right,
        evaluated=total,
        accuracy=right / total,
        interval=metrics.wilson_interval(right, total),
        macro_f1=measured.macro_f1,
        micro_f1=measured.micro_f1,
        genres=tuple(genres),
        confusion=tuple(map(tuple, confusion)),
        per_genre=tuple(map(GenreScore, genres, *(column.tolist() for column in columns))),
        predictions=tuple(
            Classification(d.artist, *chosen, {}, answers.cautions.get(member), d.genres, is_right)
            for member, (d, chosen, is_right) in enumerate(by_artist)
        ),
        notes=(),
    )


def paired_test(first: str, second: str, right: tuple[Bools, Bools], protocol: str) -> Comparison:
    """From which artists each model gets right, under one protocol."""
    wins, losses = int((right[0] & ~right[1]).sum()), int((right[1] & ~right[0]).sum())
    return Comparison(first, second, wins, losses, metrics.mcnemar(wins, losses), protocol)


def doubts(runner: ModelRunner) -> list[Doubt]:
    """Artists for whom a model that never saw the label much prefers a genre that they lack."""
    snapshot, data = runner.snapshot, runner.snapshot.dataset
    answers = runner.validate().answers
    best = np.where(answers.chosen, answers.scores, -1).argmax(axis=1)
    confidence = answers.scores.max(axis=1)
    label_score = (answers.scores * data.memberships).max(axis=1)
    # A genre's only artist is always predicted wrongly, which says nothing about its label.
    learnable = (data.memberships @ data.memberships.sum(axis=0)) > data.memberships.sum(axis=1)
    doubted = learnable & (confidence > 0.5) & (confidence > _DOUBT_ODDS * label_score)
    found = []
    for member in np.flatnonzero(doubted):
        document = snapshot.documents[snapshot.member_rows[member]]
        if (genre := data.genres[best[member]]) not in document.genres:
            scores = float(confidence[member]), float(label_score[member])
            found.append(Doubt(document.artist, document.genres, genre, *scores))
    return sorted(found, key=lambda doubt: round(doubt.label_score - doubt.confidence, 9))


def shared_fold_count(snapshot: Snapshot, runners: Sequence[ModelRunner]) -> int | None:
    """The protocol for a paired test: where they differ, the one with the fewest folds."""
    counts = {runner.fold_count for runner in runners}
    if len(counts) > 1 and len(snapshot.member_of) > _MOST_TO_RUN_AGAIN:
        return None
    return min(counts - {0}, default=0)


def small_genres(data: Dataset) -> tuple[str, ...]:
    return tuple(compress(data.genres, data.memberships.sum(axis=0) < _SMALL_GENRE))


def _comparisons(snapshot: Snapshot, runners: Sequence[ModelRunner]) -> Iterator[Comparison]:
    for first, second in combinations(runners, 2):
        if (count := shared_fold_count(snapshot, (first, second))) is not None:
            one, other = first.validate(count), second.validate(count)
            right = correct(snapshot, one), correct(snapshot, other)
            yield paired_test(first.name, second.name, right, one.protocol)
