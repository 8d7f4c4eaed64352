"""`evaluate` and `export`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from genretui import api
from genretui.commands.common import cluster_option, json_option, print_json, say, show
from genretui.commands.flags import Command
from genretui.commands.options import analysing, complete_model, settings_options
from genretui.commands.transfer import layout_option
from genretui.core.errors import OptionError
from genretui.core.files import atomic_write
from genretui.core.results import Evaluation, ModelResult
from genretui.core.settings import DEFAULT_MODELS, Settings, checked_models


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
    callback=lambda _context, _option, typed: checked_models(
        name for names in typed for name in names.split(",") if name.strip()
    ),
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
@settings_options
@cluster_option
def export(
    file: Path,
    models: Sequence[str],
    sources: Sequence[Path],
    layout: str | None,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Write the markdown report to FILE, or with - to stdout."""
    from genretui.report.markdown import report_markdown

    if file.is_file() and file.suffix.lower() not in (".md", ".markdown"):
        raise OptionError(f"{file} exists and is not markdown, so it is left alone.")
    with analysing(settings, cluster, sources, layout) as analysis:
        markdown = report_markdown(api.build_report(analysis, models)).encode()
    if str(file) == "-":
        click.echo(markdown, nl=False)
        return
    with atomic_write(file) as report:
        report.write(markdown)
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
        show(titled("kNN against k", sheets.accuracy_by_k(accuracy_by_k)))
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
        "interval": result.interval,
        "confusion": result.confusion,
    }
    return {
        "model": result.model,
        "protocol": result.protocol,
        **({"micro_f1": result.micro_f1} if multi_label else single),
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
