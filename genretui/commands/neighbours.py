"""`neighbours`."""

from dataclasses import asdict

import click

from genretui.commands.common import json_option, print_json, say, show
from genretui.commands.options import analysing, text_options
from genretui.core.settings import Settings


@click.command()
@click.argument("artist")
@click.option("-k", type=click.IntRange(min=1), default=7, show_default=True, help="How many.")
@click.option("--all", "among_all", is_flag=True, help="Include artists with no genre.")
@json_option
@text_options
def neighbours(artist: str, k: int, among_all: bool, as_json: bool, settings: Settings) -> None:
    """Show the artists nearest to ARTIST, by ntc.ntc cosine."""
    with analysing(settings) as analysis:
        found = analysis.neighbours(artist, k, among_all)
    if found.reason:
        say(f"{found.artist} has no neighbours: {found.reason}.")
    if as_json:
        print_json([asdict(neighbour) for neighbour in found.neighbours])
    elif found.neighbours:
        from genretui.report import sentences, sheets
        from genretui.report.tables import drawn
        from genretui.report.text import plain

        title = plain(f"Neighbours of {found.artist}", "bold")
        show(title, drawn(sheets.neighbours(found)), plain(sentences.vote(found)))
