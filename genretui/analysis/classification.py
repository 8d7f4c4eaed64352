"""Classifying artists and texts, each alone, as one more held-out document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from genretui.analysis.answers import classifications, no_answer
from genretui.analysis.validation import Validator
from genretui.analysis.vocabulary import count_texts
from genretui.core.results import Classification
from genretui.engine.arrays import document_frequencies
from genretui.engine.bayes import NaiveBayes
from genretui.engine.knn import Knn
from genretui.engine.model import Answers, Dataset, Model, Queries
from genretui.text.matrix import TermCounts, stack
from genretui.text.options import Rewriter

_FEW_REFITS = 8


def classify_rows(validator: Validator, name: str, rows: Sequence[int]) -> list[Classification]:
    snapshot, model = validator.snapshot, validator.model(name)
    found = {
        row: no_answer(snapshot.names[row], reason)
        for row in rows
        if (reason := snapshot.lack_of_text(row))
    }
    if outsiders := [row for row in rows if row not in found and row not in snapshot.member_of]:
        queries = snapshot.queries(outsiders)
        records = answered(name, model.data, queries, model.predict(queries))
        found.update(zip(outsiders, records, strict=True))
    if labelled := [row for row in rows if row in snapshot.member_of]:
        answers = _held_out_answers(validator, name, [snapshot.member_of[row] for row in labelled])
        records = answered(name, model.data, snapshot.queries(labelled), answers, held_out=True)
        found.update(zip(labelled, records, strict=True))
    return [found[row] for row in rows]


def classify_texts(
    validator: Validator, name: str, texts: Mapping[str, str]
) -> list[Classification]:
    model, queries = facing(validator.model(name), validator.snapshot.rewriter, [*texts.items()])
    return answered(name, model.data, queries, model.predict(queries))


def facing(
    model: Model, rewriter: Rewriter, named_texts: Sequence[tuple[str, str]]
) -> tuple[Model, Queries]:
    """The texts in the model's columns, with a model that is ready for them."""
    data, names = model.data, [name for name, _ in named_texts]
    counted = rewriter.apply(count_texts((text for _, text in named_texts), rewriter.options))
    if isinstance(model, NaiveBayes) and rewriter.options.min_df == 1:
        # A query's unseen words are part of V, so they need columns too.
        both, size = (
            stack([TermCounts(list(data.terms), data.counts), counted]).tidy(),
            len(data.names),
        )
        wider = replace(data, counts=both.counts[:size], terms=both.terms)
        return NaiveBayes(wider, model.settings), Queries(both.counts[size:], names)
    return model, Queries(counted.in_columns(data.terms), names)


def answered(
    name: str, data: Dataset, queries: Queries, answers: Answers, *, held_out: bool = False
) -> list[Classification]:
    """With `held_out`, the queries are artists of the dataset."""
    df = document_frequencies(data.counts)
    known = queries.counts @ (df > held_out) > 0
    return classifications(queries, answers, data.genres, known, calibrated=name == "auto")


def _held_out_answers(validator: Validator, name: str, members: list[int]) -> Answers:
    # For a few artists, a classic model's own folds are quicker than all N, and the same.
    few = isinstance(validator.model(name), Knn | NaiveBayes) and len(members) <= _FEW_REFITS
    if not few and not validator.fold_count(name):
        return validator.validate(name).answers.rows(members)
    data = validator.snapshot.dataset
    return Answers.stacked(
        validator.model_without(name, member).predict(data.as_queries(np.array([member])))
        for member in members
    )
