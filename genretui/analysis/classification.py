"""The one way from a text to an answer, for any predictor: count, vectorise, predict, name."""

from collections.abc import Iterable, Sequence

import numpy as np

from genretui.analysis.vocabulary import count_texts
from genretui.core.results import Classification
from genretui.engine.model import Answers, Bools, Predictor, Queries, rounded
from genretui.text.matrix import TermCounts
from genretui.text.options import Rewriter, without_names

_FEW_TERMS = 50
_UNSURE_BELOW = 0.5


def vectorise(
    named_texts: Iterable[tuple[str, str]], rewriter: Rewriter, terms: Sequence[str]
) -> Queries:
    """Texts from outside a library, in a predictor's columns."""
    pairs = list(named_texts)
    tokens = count_texts((text for _, text in pairs), rewriter.options)
    return as_queries([name for name, _ in pairs], tokens, rewriter, terms)


def as_queries(
    names: Sequence[str], tokens: TermCounts, rewriter: Rewriter, terms: Sequence[str]
) -> Queries:
    if rewriter.options.hide_names:
        tokens = without_names(tokens, names, rewriter.options)
    counted = rewriter.apply(tokens)
    if rewriter.options.min_df > 1:  # A term that no labelled artist has is then too rare.
        return Queries(counted.in_columns(terms), names)
    known = set(terms)
    new = counted.keep(np.array([term not in known for term in counted.terms], dtype=bool))
    words, counts = [new.terms[at] for at in new.counts.indices.tolist()], new.counts.data.tolist()
    spans = map(slice, new.counts.indptr, new.counts.indptr[1:])
    unseen = [dict(zip(words[span], counts[span], strict=True)) for span in spans]
    return Queries(counted.in_columns(terms), names, unseen)


def classify(predictor: Predictor, queries: Queries, *, calibrated: bool) -> list[Classification]:
    answers = predictor.predict(queries)
    return as_classifications(queries, answers, predictor.genres, predictor.known_terms, calibrated)


def as_classifications(
    queries: Queries, answers: Answers, genres: Sequence[str], known_terms: Bools, calibrated: bool
) -> list[Classification]:
    """A predictor's arrays as records. A query with no known term gets no answer."""
    found = []
    lengths, known = queries.counts.sum(axis=1), queries.counts @ known_terms > 0
    for row, (predicted, confidence) in enumerate(chosen_genres(answers, genres)):
        name, scores = queries.names[row], rounded(answers.scores[row]).tolist()
        if not (known[row] and any(scores)):
            has_words = lengths[row] or (queries.unseen and queries.unseen[row])
            why = "no telling words in common with the labelled artists"
            found.append(no_answer(name, why if has_words else "no usable words in its text"))
            continue
        by_genre = sorted(
            zip(genres, scores, strict=True), key=lambda p: (p[0] not in predicted, -p[1])
        )
        reason = answers.cautions.get(row)
        if calibrated and not reason:
            reason = caution(int(lengths[row]), confidence)
        found.append(
            Classification(name, predicted, confidence, dict(by_genre), reason, basis="labels")
        )
    return found


def chosen_genres(answers: Answers, genres: Sequence[str]) -> list[tuple[tuple[str, ...], float]]:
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


def no_answer(name: str, reason: str) -> Classification:
    return Classification(name, (), None, {}, reason)


def caution(length: int | None, confidence: float) -> str | None:
    if length is not None and length < _FEW_TERMS:
        return f"too little text to be sure (words: {length})"
    return "unsure" if confidence < _UNSURE_BELOW else None
