"""`explain`, `terms` and `doubts`: what the models have learnt."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from genretui.commands.common import json_option, print_json, say, show, show_sheet
from genretui.commands.options import (
    TRAINING,
    analysing,
    how_many_option,
    model_option,
    refuse_unused,
    settings_options,
    settings_options_but,
)
from genretui.core.errors import OptionError
from genretui.core.settings import Settings, calibrated_model, kind_of
from genretui.report import sentences, sheets


@click.command()
@click.argument("artist", required=False)
@click.option(
    "--file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Explain the answer for a saved page instead.",
)
@model_option
@click.option(
    "--term", "chosen_terms", multiple=True, help="Show this term's numbers. Can be repeated."
)
@click.option("--all-terms", is_flag=True, help="Show every term, not just the heaviest.")
@click.option("--against", metavar="ARTIST", help="Work out kNN's cosine with this artist.")
@json_option
@settings_options
def explain(
    artist: str | None,
    file: Path | None,
    model: str,
    chosen_terms: Sequence[str],
    all_terms: bool,
    against: str | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """Show the terms and pages behind the answer that `classify` gives.

    For knnK, nb and the linear models, also show the arithmetic of the artist's own fold.
    """
    if (artist is None) == (file is None):
        raise OptionError("Name an artist, or give --file.")
    if chosen_terms and all_terms:
        raise OptionError("Choose --term or --all-terms.")
    refuse_unused(settings, [model])
    needs_no_library = bool(file) and not kind_of(model).needs_labels
    with analysing(settings, lazy=True, may_be_empty=needs_no_library) as analysis:
        text, stated = None, None
        if file:
            from genretui.actions.external_texts import external_texts

            texts, stated = external_texts([file], [], analysis.settings)
            [text] = texts.values()
        explanation = analysis.explain(
            artist or str(file),
            model,
            text=text,
            terms=chosen_terms,
            all_terms=all_terms,
            against=against,
            stated=stated,
        )
    if as_json:
        print_json(asdict(explanation))
        return
    from genretui.report.tables import plain, titled

    show(plain(sentences.verdict(model, explanation.answer)))
    show(*(titled(*named) for named in sheets.explanation(explanation).items()))


@click.command()
@how_many_option("-n", "how_many", default=10, help="How many terms to list for each genre.")
@json_option
@settings_options_but("folds", "seed", "stated", *TRAINING)
def terms(how_many: int, as_json: bool, settings: Settings) -> None:
    """List each genre's most telling terms."""
    with analysing(settings) as analysis:
        telling = analysis.telling_terms(how_many)
    if as_json:
        print_json([{"genre": genre, "terms": best} for genre, best in telling.items()])
    else:
        show_sheet(sheets.telling_terms(telling))


@click.command()
@model_option
@json_option
@settings_options
def doubts(model: str, as_json: bool, settings: Settings) -> None:
    """List the artists whose label is probably wrong."""
    refuse_unused(settings, [calibrated_model(model)])
    with analysing(settings) as analysis:
        doubted = analysis.doubts(model)
    if as_json:
        print_json([asdict(doubt) for doubt in doubted])
    elif doubted:
        show_sheet(sheets.doubts(doubted))
    else:
        say("No label looks wrong.")
