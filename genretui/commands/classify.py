"""`classify`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from genretui.commands.common import (
    cluster_option,
    json_option,
    open_library,
    print_json,
    say,
    show_sheet,
)
from genretui.commands.flags import given_flags
from genretui.commands.options import analysing, model_option, refuse_unused, settings_options
from genretui.core.crawling import StatedGenre
from genretui.core.errors import NotEnoughDataError, OptionError
from genretui.core.results import NO_PAGES, Classification
from genretui.core.settings import Settings, calibrated_model, kind_of
from genretui.report import sentences, sheets

_file = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("artists", nargs=-1)
@click.option("--file", "files", multiple=True, type=_file, help="Classify a saved page.")
@click.option("--url", "urls", multiple=True, metavar="URL", help="Fetch a page and classify it.")
@click.option(
    "--genres", metavar="A;B;C", help="Choose among these, which need no labelled artist."
)
@model_option
@click.option("--model-file", type=_file, help="Use a model that `train` saved.")
@click.option("--accept", is_flag=True, help="Store the sure answers in the library, as guesses.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.8,
    show_default=True,
    metavar="P",
    help="Accept only answers at least this sure.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@settings_options
@cluster_option
def classify(
    artists: Sequence[str],
    files: Sequence[Path],
    urls: Sequence[str],
    genres: str | None,
    model: str,
    model_file: Path | None,
    accept: bool,
    min_confidence: float,
    as_json: bool,
    as_csv: bool,
    settings: Settings,
    cluster: str | None,
) -> None:
    """Predict genres: by default, for every artist that has none.

    auto needs no labels, and each label makes it better. Where none of your genres fits, it
    offers a built-in family. An artist with a genre of yours is held out first, and --accept
    never changes it.
    """
    if accept and (files or urls or model_file):
        raise OptionError("--accept tags the library's artists, with a model learnt from it.")
    if as_json and as_csv:
        raise OptionError("Choose --json or --csv.")
    if not accept and given_flags("min_confidence"):
        raise OptionError("--min-confidence is for --accept.")
    names = artists if artists or files or urls else None
    if model_file:
        answers, settings = _by_saved_model(model_file, names, files, urls, settings.method)
    else:
        refuse_unused(settings, [calibrated_model(model) if accept else model])
        listed = None if genres is None else genres.split(";")
        only_texts = names == () and not kind_of(model).needs_labels
        with analysing(settings, cluster, lazy=True, may_be_empty=only_texts) as analysis:
            answers = analysis.classify(names, model, listed)
            texts, stated = _external_texts(files, urls, analysis.settings)
            answers += analysis.classify_texts(texts, model, listed, stated) if texts else []
            reliability = analysis.reliability(model, min_confidence, listed) if accept else None
            warnings = analysis.runner(model).warnings(listed)
        for warning in warnings:
            say(warning)
        if reliability:
            from genretui.actions import edits

            say(sentences.reliability(reliability))
            say(edits.accept_answers(analysis.library, answers, min_confidence))
        if not (answers or analysis.snapshot.names):
            raise NotEnoughDataError("The library has no artists. Add or import some first.")
    if not answers:
        say("Every artist has a genre. Name one to see what the model makes of it.")
    if as_json:
        print_json([_as_json(answer, settings.multi_label) for answer in answers])
    elif as_csv:
        _print_csv(answers)
    elif answers:
        show_sheet(sheets.classifications(answers))
        if any(answer.reason == NO_PAGES for answer in answers):
            say("`genretui crawl` looks for the pages of artists that have none.")


def _by_saved_model(
    path: Path,
    names: Sequence[str] | None,
    files: Sequence[Path],
    urls: Sequence[str],
    method: str | None,
) -> tuple[list[Classification], Settings]:
    from genretui.analysis.model_files import load_model

    fixed = [option.name for option in Settings.options() if option.name != "method"]
    if flags := given_flags("model", "genres", "cluster", *fixed):
        raise OptionError(f"A model file has its own settings, so {flags[0]} cannot go with it.")
    saved = load_model(path)
    answers = [] if names == () else saved.classify_artists(open_library(), names, method)
    settings = saved.settings.updated({"method": method or saved.settings.method})
    texts, _ = _external_texts(files, urls, settings)
    return answers + saved.classify(texts), saved.settings


def _external_texts(
    files: Sequence[Path], urls: Sequence[str], settings: Settings
) -> tuple[dict[str, str], dict[str, list[StatedGenre]]]:
    if not (files or urls):
        return {}, {}
    from genretui.actions.external_texts import external_texts

    return external_texts(files, urls, settings)


def _as_json(answer: Classification, multi_label: bool) -> dict[str, object]:
    return {
        "artist": answer.artist,
        "predicted": (answer.predicted if multi_label else "".join(answer.predicted)) or None,
        "confidence": answer.confidence,
        "scores": answer.scores,
        "reason": answer.reason,
        "basis": answer.basis,
        "family": answer.family,
        "styles": answer.styles,
        "stated": [asdict(each) for each in answer.stated],
    }


def _print_csv(answers: Sequence[Classification]) -> None:
    from genretui.report.spreadsheet import write_csv

    rows = [
        (a.artist, "; ".join(a.predicted), a.confidence, a.reason, a.basis, "; ".join(a.styles))
        for a in answers
    ]
    header = ("artist", "predicted", "confidence", "reason", "basis", "styles")
    write_csv([header, *rows], sys.stdout)
