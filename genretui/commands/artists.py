"""`add`, `remove`, `rename`, `merge`, `list` and `guesses`."""

import sys

import click

from genretui.actions import edits
from genretui.commands.common import json_option, open_library, print_json, print_table, say
from genretui.core.artists import Artist
from genretui.core.names import artist_key
from genretui.report.spreadsheet import artist_rows, write_csv


@click.command()
@click.argument("name")
@click.option("--genre", "genres", multiple=True, help="A genre; the first is the label.")
@click.option("--url", "urls", multiple=True, help="A page to crawl, even one that was dropped.")
@click.option("--relabel", is_flag=True, help="Replace the artist's genres; with none, clear them.")
def add(name: str, genres: tuple[str, ...], urls: tuple[str, ...], relabel: bool) -> None:
    """Add an artist, or give one more genres and URLs."""
    say(edits.add(open_library(create=True), name, genres, urls, relabel=relabel))


@click.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove an artist, and the pages that only it has."""
    say(edits.remove(open_library(), name))


@click.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give an artist another name. It keeps its genres and pages."""
    say(edits.rename(open_library(), name, new_name))


@click.command()
@click.argument("name")
@click.argument("into")
def merge(name: str, into: str) -> None:
    """Give one artist's genres and pages to another, and remove it."""
    say(edits.merge(open_library(), [name], into))


@click.command("list")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, which `import` reads back.")
def list_artists(as_json: bool, as_csv: bool) -> None:
    """List the artists, with their genres and page counts."""
    if as_json and as_csv:
        raise click.UsageError("Choose --json or --csv.")
    artists = open_library().artists.all()
    if as_json:
        print_json([_as_json(artist) for artist in artists])
    elif as_csv:
        write_csv(artist_rows(artists), sys.stdout)
    elif artists:
        _print_table(artists)
    else:
        say("The library is empty. `genretui add` or `import` fills it.")


@click.command()
@click.argument("names", metavar="[ARTIST]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Remove the guesses. Your own genres stay.")
@json_option
def guesses(names: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """List or clear the genres that were accepted from a model."""
    library = open_library()
    if clear:
        say(edits.clear_guesses(library, names))
        return
    for name in names:
        library.artists.id_of(name)  # Refuses a misspelt name.
    keys = set(map(artist_key, names))
    guessed = [
        artist
        for artist in library.artists.all()
        if artist.accepted and (not keys or artist_key(artist.name) in keys)
    ]
    if as_json:
        print_json([_as_json(artist) for artist in guessed])
    elif guessed:
        _print_table(guessed)
    else:
        say("There are no guesses. `genretui classify --accept` stores some.")


def _as_json(artist: Artist) -> dict[str, object]:
    row = {"artist": artist.name, "genres": artist.all_genres, "pages": artist.pages}
    return {**row, "accepted": artist.accepted} if artist.accepted else row


def _print_table(artists: list[Artist]) -> None:
    rows = ((artist.name, ", ".join(artist.marked_genres), artist.pages) for artist in artists)
    print_table(("Artist", "Genres", "Pages"), rows)
