"""`classify`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from genretui import api
from genretui.commands.common import (
    cluster_option,
    json_option,
    open_library,
    print_json,
    say,
    show,
)
from genretui.commands.options import analysing, model_option, settings_options
from genretui.core.errors import OptionError
from genretui.core.results import Classification
from genretui.core.settings import Settings
from genretui.report import sentences, sheets

_file = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("artists", nargs=-1)
@click.option("--file", "files", multiple=True, type=_file, help="Classify a saved page.")
@click.option("--url", "urls", multiple=True, help="Fetch a page and classify it.")
@model_option
@click.option("--model-file", type=_file, help="Use a model that `train` saved.")
@click.option("--accept", is_flag=True, help="Tag the artists with their predicted genres.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.8,
    show_default=True,
    help="What --accept asks of an answer.",
)
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@settings_options
@cluster_option
def classify(
    artists: Sequence[str],
    files: Sequence[Path],
    urls: Sequence[str],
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

    An artist with a genre of yours is held out first, and --accept never changes it.
    """
    if accept and (files or urls or model_file):
        raise OptionError("--accept tags the library's artists, with a model learnt from it.")
    if as_json and as_csv:
        raise OptionError("Choose --json or --csv.")
    names = artists if artists or files or urls else None
    if model_file:
        saved = api.load_model(model_file)
        settings = replace(saved.settings, method=settings.method or saved.settings.method)
        method = settings.method or "auto"
        texts = {} if names == () else api.read_artists(open_library(), names, method)
        answers = saved.classify(texts | api.read_outsiders(files, urls, method))
    else:
        with analysing(settings, cluster) as analysis:
            answers = analysis.classify(names, model)
            if files or urls:
                texts = api.read_outsiders(files, urls, analysis.snapshot.method)
                answers += analysis.classify_texts(texts, model)
            reliability = analysis.reliability(model, min_confidence) if accept else None
        if reliability:
            tagged = api.accept(analysis.library, answers, min_confidence)
            say(sentences.reliability(reliability))
            say(f"Accepted genres for {len(tagged):,} of {len(answers):,} artists.")
    if not answers:
        say("Every artist has a genre. Name one to see what the model makes of it.")
    if as_json:
        print_json([_as_json(answer, settings.multi_label) for answer in answers])
    elif as_csv:
        _print_csv(answers)
    elif answers:
        from genretui.report.tables import drawn

        show(drawn(sheets.classifications(answers)))


def _as_json(answer: Classification, multi_label: bool) -> dict[str, object]:
    return {
        "artist": answer.artist,
        "predicted": (answer.predicted if multi_label else "".join(answer.predicted)) or None,
        "confidence": answer.confidence,
        "scores": answer.scores,
        "reason": answer.reason,
    }


def _print_csv(answers: Sequence[Classification]) -> None:
    from genretui.report.spreadsheet import write_csv

    rows = [(a.artist, "; ".join(a.predicted), a.confidence, a.reason) for a in answers]
    write_csv([("artist", "predicted", "confidence", "reason"), *rows], sys.stdout)
