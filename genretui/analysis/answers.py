"""A model's arrays as answers that name their genres."""

from collections.abc import Sequence

import numpy as np

from genretui.core.results import Classification
from genretui.engine.model import Answers, Bools, Queries, rounded

_FEW_TERMS = 50
_UNSURE_BELOW = 0.5


def verdicts(answers: Answers, genres: Sequence[str]) -> list[tuple[tuple[str, ...], float]]:
    """For each row, the chosen genres, best first, and the score of the least of them."""
    scores = rounded(answers.scores)
    ranked = np.argsort(np.where(answers.chosen, -scores, 1), axis=1, kind="stable")
    sizes = answers.chosen.sum(axis=1)
    confidences = np.where(answers.chosen, scores, 1).min(axis=1, initial=1)
    ranked = ranked[:, : sizes.max(initial=0)]
    return [
        (tuple(genres[genre] for genre in order[:size]), confidence)
        for order, size, confidence in zip(
            ranked.tolist(), sizes.tolist(), confidences.tolist(), strict=True
        )
    ]


def classifications(
    queries: Queries, answers: Answers, genres: Sequence[str], known: Bools, *, calibrated: bool
) -> list[Classification]:
    """`known` marks the queries that have a term which the model has seen."""
    found = []
    lengths = queries.counts.sum(axis=1)
    for row, (predicted, confidence) in enumerate(verdicts(answers, genres)):
        name, scores = queries.names[row], rounded(answers.scores[row]).tolist()
        if not (known[row] and any(scores)):
            reason = "no telling words in common with the labelled artists"
            found.append(no_answer(name, reason if lengths[row] else "no usable words in its text"))
            continue
        by_genre = sorted(
            zip(genres, scores, strict=True), key=lambda p: (p[0] not in predicted, -p[1])
        )
        caution = _caution(int(lengths[row]), confidence) if calibrated else None
        found.append(Classification(name, predicted, confidence, dict(by_genre), caution))
    return found


def no_answer(name: str, reason: str) -> Classification:
    return Classification(name, (), None, {}, reason)


def _caution(length: int, confidence: float) -> str | None:
    if length < _FEW_TERMS:
        return f"too little text to be sure (words: {length})"
    return "unsure" if confidence < _UNSURE_BELOW else None
