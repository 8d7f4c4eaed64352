"""`evaluate`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from genretui.commands.common import cluster_option, json_option, print_json, show
from genretui.commands.compare import repeats_json, show_experiment
from genretui.commands.flags import given_flags
from genretui.commands.options import (
    TakesSources,
    analysing,
    library_of,
    models_option,
    refuse_unused,
    repeats_option,
    settings_options,
    sources_options,
)
from genretui.core.errors import OptionError
from genretui.core.results import Evaluation, ModelResult
from genretui.core.settings import Settings


@click.command(cls=TakesSources)
@models_option
@sources_options
@click.option("--by-k", is_flag=True, help="Also show kNN's accuracy against k.")
@click.option(
    "--test",
    "tests",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Learn from the library, and score the artists in this list or folder.",
)
@repeats_option
@json_option
@settings_options
@cluster_option
def evaluate(
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    by_k: bool,
    tests: Sequence[Path],
    repeats: int,
    as_json: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Cross-validate the models on the labelled artists."""
    refuse_unused(settings, models)
    if tests and (flags := given_flags("folds", "repeats", "by_k")):
        raise OptionError(f"{flags[0]} is for cross-validation, and has no effect with --test.")
    settings = settings.for_repeats(repeats)
    is_layout_of_tests = tests and not sources
    with analysing(settings, cluster, sources, None if is_layout_of_tests else layout) as analysis:
        accuracy_by_k = analysis.accuracy_by_k() if by_k else {}
        if tests:
            evaluation = analysis.evaluate_on(library_of(tests, layout), models)
        else:
            evaluation = analysis.evaluate(models)
        repeated = analysis.compare(models, repeats) if repeats > 1 else None
    if as_json:
        found = _evaluation_json(evaluation)
        if by_k:
            found["accuracy_by_k"] = accuracy_by_k
        for result, run in zip(found["results"], repeated.runs if repeated else (), strict=False):
            result |= {"over_repeats": run.figures(), "repeats": repeats_json(run)}
        print_json(found)
    else:
        _show_evaluation(evaluation, accuracy_by_k)
        if repeated:
            show("")
            show_experiment(repeated)


def _show_evaluation(evaluation: Evaluation, accuracy_by_k: Mapping[int, float]) -> None:
    from genretui.report import sentences, sheets
    from genretui.report.tables import plain, titled

    for result in evaluation.results:
        if result.confusion:
            show(titled(f"{result.model}: confusion matrix", sheets.confusion(result)))
        show(titled(f"{result.model}: by genre", sheets.genre_scores(result)))
    if accuracy_by_k:
        sheet = sheets.accuracy_by_k(accuracy_by_k, evaluation.settings.multi_label)
        show(titled("kNN against k", sheet))
    if evaluation.comparisons:
        show(titled("Paired tests (McNemar)", sheets.comparisons(evaluation)))
    # The headline comes last, where the eye lands.
    show(titled("Results", sheets.accuracies(evaluation)), plain(""))
    notes = [sentences.scope(evaluation), *sentences.cautions(evaluation)]
    for reason in dict.fromkeys(skipped.reason for skipped in evaluation.skipped):
        names = [skipped.artist for skipped in evaluation.skipped if skipped.reason == reason]
        notes.append(f"Left out ({reason}): {sentences.some(names)}.")
    show(*map(plain, notes))


def _evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    multi_label = evaluation.settings.multi_label
    return {
        "results": [_result_json(result, multi_label) for result in evaluation.results],
        "skipped": [asdict(skipped) for skipped in evaluation.skipped],
        "unreadable": [asdict(page) for page in evaluation.unreadable],
        "evaluated": evaluation.evaluated,
        "total": evaluation.total,
        "commonest_genre": evaluation.commonest_genre,
        "commonest_share": evaluation.commonest_share,
        "comparisons": [asdict(comparison) for comparison in evaluation.comparisons],
        "sharing": evaluation.sharing,
        "small_genres": evaluation.small_genres,
        "settings": asdict(evaluation.settings),
        "hash": evaluation.fingerprint,
    }


def _result_json(result: ModelResult, multi_label: bool) -> dict[str, Any]:
    multi = {"micro_f1": result.micro_f1, "exact_match": result.accuracy}
    single = {
        "accuracy": result.accuracy,
        "correct": result.correct,
        "interval": result.interval,
        "confusion": result.confusion,
    }
    return {
        "model": result.model,
        "protocol": result.protocol,
        **(multi if multi_label else single),
        "macro_f1": result.macro_f1,
        "genres": result.genres,
        "per_genre": [asdict(score) for score in result.per_genre],
        "notes": result.notes,
        "predictions": [
            {
                "artist": prediction.artist,
                "genres": prediction.genres,
                "predicted": prediction.predicted if multi_label else prediction.predicted[0],
                "confidence": prediction.confidence,
                "fold": fold,
            }
            for prediction, fold in zip_longest(result.predictions, result.folds)
        ],
    }
