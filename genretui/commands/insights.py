"""`explain`, `terms` and `doubts`: what the models have learnt."""

from dataclasses import asdict

import click

from genretui.commands.common import json_option, print_json, say, show
from genretui.commands.options import analysing, model_option, settings_options
from genretui.core.settings import Settings
from genretui.report import sentences, sheets


@click.command()
@click.argument("artist")
@model_option
@json_option
@settings_options
def explain(artist: str, model: str, as_json: bool, settings: Settings) -> None:
    """Show the terms and pages behind a prediction.

    For knnK and nb, also show the arithmetic of the artist's own fold.
    """
    with analysing(settings) as analysis:
        explanation = analysis.explain(artist, model)
    if as_json:
        print_json(asdict(explanation))
        return
    from genretui.report.tables import titled
    from genretui.report.text import plain

    show(plain(sentences.verdict(model, explanation.answer)))
    show(*(titled(*named) for named in sheets.explanation(explanation).items()))


@click.command()
@click.option("-n", "how_many", type=click.IntRange(min=1), default=10, help="Terms a genre.")
@json_option
@settings_options
def terms(how_many: int, as_json: bool, settings: Settings) -> None:
    """List each genre's most telling terms."""
    with analysing(settings) as analysis:
        telling = analysis.telling_terms(how_many)
    if as_json:
        print_json([{"genre": genre, "terms": best} for genre, best in telling.items()])
    else:
        _show(sheets.telling_terms(telling))


@click.command()
@model_option
@json_option
@settings_options
def doubts(model: str, as_json: bool, settings: Settings) -> None:
    """List the artists whose label is probably wrong."""
    with analysing(settings) as analysis:
        doubted = analysis.doubts(model)
    if as_json:
        print_json([asdict(doubt) for doubt in doubted])
    elif doubted:
        _show(sheets.doubts(doubted))
    else:
        say("No label looks wrong.")


def _show(sheet: sheets.Sheet) -> None:
    from genretui.report.tables import drawn

    show(drawn(sheet))
