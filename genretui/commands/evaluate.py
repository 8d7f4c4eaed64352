"""`evaluate` and `export`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from genretui.commands.common import (
    cluster_option,
    force_option,
    json_option,
    print_json,
    say,
    show,
)
from genretui.commands.flags import Command
from genretui.commands.options import (
    analysing,
    complete_model,
    given_flags,
    library_of,
    refuse_unused,
    settings_options,
)
from genretui.commands.transfer import layout_option
from genretui.core.errors import OptionError
from genretui.core.files import atomic_write, check_output, starts_with
from genretui.core.results import Evaluation, ModelResult
from genretui.core.settings import DEFAULT_MODELS, Settings, checked_models

_REPORT_SUFFIXES = (".md", ".markdown", ".txt", "")


class _TakesSources(click.Command):
    """Lets one `--from` take several paths, which click's options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for arg in args:
            if spread[-2:-1] == ["--from"] and not arg.startswith("-") and not arg.endswith(".md"):
                spread.append("--from")
            spread.append(arg)
        return super().parse_args(ctx, spread)


_models_option: Callable[[Command], Command] = click.option(
    "--model",
    "models",
    multiple=True,
    metavar="A,B,…",
    callback=lambda _context, _option, typed: checked_models(typed),
    shell_complete=complete_model,
    help=f"By default, {','.join(DEFAULT_MODELS)}.",
)
_sources_option: Callable[[Command], Command] = click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="PATH…",
    type=click.Path(path_type=Path),
    help="Read these lists and folders instead of the library.",
)


@click.command(cls=_TakesSources)
@_models_option
@_sources_option
@layout_option
@click.option("--by-k", is_flag=True, help="Also show kNN's accuracy against k.")
@json_option
@settings_options
@cluster_option
def evaluate(
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    by_k: bool,
    as_json: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Cross-validate the models on the labelled artists."""
    refuse_unused(settings, models)
    with analysing(settings, cluster, sources, layout) as analysis:
        accuracy_by_k = analysis.accuracy_by_k() if by_k else {}
        evaluation = analysis.evaluate(models)
    if as_json:
        print_json(
            _evaluation_json(evaluation) | ({"accuracy_by_k": accuracy_by_k} if by_k else {})
        )
    else:
        _show_evaluation(evaluation, accuracy_by_k)


@click.command(cls=_TakesSources)
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@_models_option
@_sources_option
@layout_option
@force_option
@settings_options
@cluster_option
def export(
    file: Path,
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    force: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Write the report to FILE.md, or the artists with their genres to FILE.csv.

    With - for FILE, print the report.
    """
    from genretui.report import markdown, spreadsheet

    is_table = file.suffix.lower() == ".csv"
    if not is_table and file.suffix.lower() not in _REPORT_SUFFIXES:
        raise OptionError(
            f"Cannot export as {file.suffix}. Name a .md file for the report, "
            "or a .csv file for the artists and their genres."
        )
    same_kind = starts_with(",".join(spreadsheet.ARTIST_COLUMNS) if is_table else markdown.TITLE)
    check_output(file, same_kind=same_kind, force=force)
    if is_table:
        if flags := given_flags("models", "cluster", *settings.values()):
            raise OptionError(f"{flags[0]} is for the report, and has no effect on a .csv file.")
        artists = library_of(sources, layout).artists.all()
        content = spreadsheet.csv_file(spreadsheet.artist_rows(artists))
    else:
        from genretui.analysis.reporting import build_report

        refuse_unused(settings, models)
        with analysing(settings, cluster, sources, layout) as analysis:
            content = markdown.report_markdown(build_report(analysis, models)).encode()
    with atomic_write(file, same_kind=same_kind, force=force) as output:
        output.write(content)
    if str(file) != "-":
        say(f"Wrote {file}.")


def _show_evaluation(evaluation: Evaluation, accuracy_by_k: Mapping[int, float]) -> None:
    from genretui.report import sentences, sheets
    from genretui.report.tables import titled
    from genretui.report.text import plain

    for result in evaluation.results:
        if result.confusion:
            show(titled(f"{result.model}: confusion matrix", sheets.confusion(result)))
        show(titled(f"{result.model}: by genre", sheets.genre_scores(result)))
    if accuracy_by_k:
        show(
            titled(
                "kNN against k",
                sheets.accuracy_by_k(accuracy_by_k, evaluation.settings.multi_label),
            )
        )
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
    single = {
        "accuracy": result.accuracy,
        "correct": result.correct,
        "interval": result.interval,
        "confusion": result.confusion,
    }
    return {
        "model": result.model,
        "protocol": result.protocol,
        **(
            {"micro_f1": result.micro_f1, "exact_match": result.accuracy} if multi_label else single
        ),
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
