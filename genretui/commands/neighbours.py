"""`neighbours` and `similar`."""

from collections.abc import Iterator

import click

from genretui.commands.common import json_option, print_json, print_table, say, show
from genretui.commands.options import analysing, how_many_option, text_options
from genretui.core.artists import marked
from genretui.core.results import SimilarArtists
from genretui.core.settings import Settings


@click.command()
@click.argument("artist")
@how_many_option("-k", default=7, help="How many artists to show.")
@click.option("--all", "among_all", is_flag=True, help="Include artists with no genre.")
@json_option
@text_options
def neighbours(artist: str, k: int, among_all: bool, as_json: bool, settings: Settings) -> None:
    """Show the artists that vote on ARTIST in kNN: the nearest by tf-idf cosine (ntc.ntc)."""
    with analysing(settings) as analysis:
        found = analysis.neighbours(artist, k, among_all)
    if found.reason:
        say(f"{found.artist} has no neighbours: {found.reason}.")
    if as_json:
        print_json(found.records())
    elif found.neighbours:
        from genretui.report import sentences, sheets
        from genretui.report.tables import drawn, plain

        title = plain(f"Neighbours of {found.artist}", "bold")
        show(title, drawn(sheets.neighbours(found)), plain(sentences.vote(found)))


@click.command()
@click.argument("artists", nargs=-1, metavar="[ARTIST]...")
@how_many_option("-k", default=10, help="How many artists to show.")
@json_option
def similar(artists: tuple[str, ...], k: int, as_json: bool) -> None:
    """Show the artists most like each ARTIST, and why. By default, for every artist."""
    with analysing(Settings(), lazy=True) as analysis:
        found = list(analysis.similar_to_each(artists or None, k))
    for each in found:
        if each.reason and artists:
            say(f"No artist is like {each.artist}: {each.reason}.")
    if as_json:
        print_json([{"artist": each.artist, "similar": each.records()} for each in found])
    elif any(each.similar for each in found):
        start = 1 if len(found) == 1 else 0  # One artist needs no column of its own.
        header = "Artist", "Is like", "Genre", "Score", "Why"
        print_table(header[start:], (row[start:] for each in found for row in _rows(each)))
    elif not artists:
        say("No two artists have texts with anything in common. Crawl or import some pages.")


def _rows(found: SimilarArtists) -> Iterator[tuple[str, ...]]:
    for other in found.similar:
        why = "; ".join(other.reasons)
        genres = ", ".join(marked(other.genres, other.accepted))
        yield found.artist, other.artist, genres, f"{other.score:.2f}", why
