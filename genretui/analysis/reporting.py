"""Gathering all that the markdown report shows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from genretui.analysis.analysis import Analysis
from genretui.analysis.evaluation import result_of, validate_all
from genretui.core.artists import Artist
from genretui.core.errors import NotEnoughDataError
from genretui.core.results import Classification, Evaluation, ModelResult, Neighbour, Report
from genretui.core.settings import checked_models, voters_of

_NEIGHBOURS_SHOWN = 3
_SCORES_KEPT = 50  # An artist's best. With a thousand genres, all would take hundreds of megabytes.


def build_report(
    analysis: Analysis,
    models: str | Iterable[str] = (),
    notice: str | None = None,
) -> Report:
    models = checked_models(models)
    # First, so that its models are freed before the others, which the analysis keeps, are made.
    names_hidden = _with_names_hidden(analysis, models)
    # Next, as its search for neighbours is the widest and serves all that follow.
    accuracy_by_k = analysis.accuracy_by_k() if any(map(voters_of, models)) else {}
    evaluation = analysis.evaluate(models)
    documents = analysis.snapshot.documents
    unlabelled = [document.artist for document in documents if not document.genres]
    return Report(
        evaluation=evaluation,
        names_hidden=names_hidden,
        accuracy_by_k=accuracy_by_k,
        nearest=_neighbours_of_misclassified(analysis, evaluation),
        telling_terms=analysis.telling_terms(),
        artists=tuple(Artist(d.artist, d.genres, d.accepted, len(d.page_keys)) for d in documents),
        unlabelled={model: _answers(analysis, unlabelled, model) for model in models},
        notice=notice,
    )


def _answers(analysis: Analysis, names: Sequence[str], model: str) -> tuple[Classification, ...]:
    return tuple(
        replace(answer, scores=dict(islice(answer.scores.items(), _SCORES_KEPT)))
        for answer in analysis.classify(names, model)
    )


def _with_names_hidden(analysis: Analysis, models: Sequence[str]) -> dict[str, ModelResult]:
    if analysis.settings.text.hide_genres:
        return {}
    try:
        hidden = analysis.variant(analysis.settings.updated({"hide_genres": True}))
        validations = validate_all([hidden.runner(model) for model in models])
        return {model: result_of(hidden.snapshot, model, validations[model]) for model in models}
    except NotEnoughDataError:  # The texts held nothing but the genres' names.
        return {}


def _neighbours_of_misclassified(
    analysis: Analysis, evaluation: Evaluation
) -> dict[str, tuple[Neighbour, ...]]:
    correct = [[bool(p.correct) for p in result.predictions] for result in evaluation.results]
    members = np.flatnonzero(~np.all(correct, axis=0))
    found = analysis.finder.of_members(members, _NEIGHBOURS_SHOWN)
    return dict(
        zip((analysis.dataset.names[member] for member in members.tolist()), found, strict=True)
    )
