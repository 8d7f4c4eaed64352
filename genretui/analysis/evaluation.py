"""From cross-validated answers to the figures that people read."""

from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np

from genretui.analysis.answers import verdicts
from genretui.analysis.snapshot import Snapshot
from genretui.analysis.validation import Validation, Validator
from genretui.core.results import (
    Comparison,
    Doubt,
    Evaluation,
    GenreScore,
    ModelResult,
    Prediction,
    Reliability,
)
from genretui.engine import metrics

_SMALL_GENRE = 3  # With one held out, a smaller genre has at most one example left.
_DOUBT_ODDS = 3  # How many times likelier than the label another genre must be.


def evaluate(validator: Validator, models: Sequence[str]) -> Evaluation:
    snapshot, data = validator.snapshot, validator.snapshot.dataset
    validations = validator.validate_all(list(models))
    results = tuple(_result(snapshot, *named) for named in validations.items())
    sizes = data.memberships.sum(axis=0)
    return Evaluation(
        results=results,
        comparisons=tuple(_compare(*pair) for pair in combinations(results, 2)),
        evaluated=len(data.names),
        skipped=snapshot.skipped,
        commonest_genre=data.genres[sizes.argmax()],
        commonest_share=float(sizes.max() / len(data.names)),
        sharing=snapshot.sharing,
        small_genres=tuple(compress(data.genres, sizes < _SMALL_GENRE)),
        settings=snapshot.settings,
        fingerprint=snapshot.fingerprint,
        revision=snapshot.revision,
    )


def accuracy_by_k(validator: Validator, ks: Sequence[int]) -> dict[int, float]:
    data = validator.snapshot.dataset
    ks = [k for k in ks if k < len(data.names)]
    validations = validator.validate_all([f"knn{k}" for k in ks]).values()
    return {
        k: float(metrics.measure(data.memberships, validation.answers.chosen).correct.mean())
        for k, validation in zip(ks, validations, strict=True)
    }


def reliability(validator: Validator, model: str, threshold: float) -> Reliability:
    result = _result(validator.snapshot, model, validator.validate(model))
    answered = [p for p in result.predictions if p.confidence >= threshold]
    correct = sum(set(p.predicted) <= set(p.genres) for p in answered)
    return Reliability(threshold, result.protocol, len(answered), correct, len(result.predictions))


def doubts(validator: Validator, model: str) -> list[Doubt]:
    """Artists for whom a model that never saw the label much prefers a genre that they lack."""
    snapshot, data = validator.snapshot, validator.snapshot.dataset
    answers = validator.validate(model).answers
    best = np.where(answers.chosen, answers.scores, -1).argmax(axis=1)
    confidence = answers.scores.max(axis=1)
    label_score = (answers.scores * data.memberships).max(axis=1)
    # A genre's only artist is always predicted wrongly, which says nothing about its label.
    learnable = (data.memberships @ data.memberships.sum(axis=0)) > data.memberships.sum(axis=1)
    doubted = learnable & (confidence > 0.5) & (confidence > _DOUBT_ODDS * label_score)
    found = []
    for member in np.flatnonzero(doubted):
        document, genre = (
            snapshot.documents[snapshot.member_rows[member]],
            data.genres[best[member]],
        )
        if genre not in document.genres:
            scores = float(confidence[member]), float(label_score[member])
            found.append(Doubt(document.artist, document.genres, genre, *scores))
    return sorted(found, key=lambda doubt: round(doubt.label_score - doubt.confidence, 9))


def _result(snapshot: Snapshot, model: str, validation: Validation) -> ModelResult:
    data, answers = snapshot.dataset, validation.answers
    measured = metrics.measure(data.memberships, answers.chosen)
    documents = (snapshot.documents[row] for row in snapshot.member_of)
    by_artist = zip(
        documents, verdicts(answers, data.genres), measured.correct.tolist(), strict=True
    )
    columns = (measured.support, measured.precision, measured.recall, measured.f1)
    multi_label = snapshot.settings.multi_label
    confusion = [] if multi_label else metrics.confusion(data.labels, answers.chosen).tolist()
    return ModelResult(
        model=model,
        protocol=validation.protocol,
        accuracy=float(measured.correct.mean()),
        interval=metrics.wilson_interval(int(measured.correct.sum()), len(data.names)),
        macro_f1=measured.macro_f1,
        micro_f1=measured.micro_f1,
        genres=tuple(data.genres),
        confusion=tuple(map(tuple, confusion)),
        per_genre=tuple(map(GenreScore, data.genres, *(column.tolist() for column in columns))),
        predictions=tuple(
            Prediction(document.artist, document.genres, *verdict, correct)
            for document, verdict, correct in by_artist
        ),
        notes=validation.notes,
    )


def _compare(first: ModelResult, second: ModelResult) -> Comparison:
    pairs = zip(first.predictions, second.predictions, strict=True)
    leads = [one.correct - other.correct for one, other in pairs]
    wins, losses = leads.count(1), leads.count(-1)
    return Comparison(first.model, second.model, wins, losses, metrics.mcnemar(wins, losses))
