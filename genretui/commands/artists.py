"""`add`, `remove`, `rename`, `merge` and `list`."""

import sys

import click

from genretui.commands.common import json_option, open_library, print_json, say
from genretui.core import cells
from genretui.core.artists import Artist
from genretui.core.names import printable

_WIDEST_COLUMN = 35
"""A longer cell overflows, so that one long name does not widen every line."""


@click.command()
@click.argument("name")
@click.option("--genre", "genres", multiple=True, help="A genre; the first is the label.")
@click.option("--url", "urls", multiple=True, help="A page to crawl, even one that was dropped.")
@click.option("--relabel", is_flag=True, help="Replace the artist's genres; with none, clear them.")
def add(name: str, genres: tuple[str, ...], urls: tuple[str, ...], relabel: bool) -> None:
    """Add an artist, or give one more genres and URLs."""
    library = open_library(create=True)
    revision = library.revision
    with library.transaction():
        is_new = library.artists.find(name) is None
        artist_id = library.artists.add(name, genres)
        if relabel:
            library.artists.relabel(name, genres)
        for url in urls:
            library.pages.give_url(artist_id, url, revive=True)
    done = "Added" if is_new else "Nothing new for" if library.revision == revision else "Updated"
    say(f"{done} “{name.strip()}”.")


@click.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove an artist, and the pages that only it has."""
    open_library().artists.remove(name)
    say(f"Removed “{name}”.")


@click.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give an artist another name. It keeps its genres and pages."""
    open_library().artists.rename(name, new_name)
    say(f"Renamed “{name}” to “{new_name}”.")


@click.command()
@click.argument("name")
@click.argument("into")
def merge(name: str, into: str) -> None:
    """Give one artist's genres and pages to another, and remove it."""
    open_library().artists.merge(name, into)
    say(f"Merged “{name}” into “{into}”.")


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
        _print_csv(artists)
    elif artists:
        _print_table(artists)
    else:
        say("The library is empty. `genretui add` or `import` fills it.")


def _as_json(artist: Artist) -> dict[str, object]:
    row = {"artist": artist.name, "genres": artist.all_genres, "pages": artist.pages}
    return {**row, "accepted": artist.accepted} if artist.accepted else row


def _print_csv(artists: list[Artist]) -> None:
    from genretui.report.spreadsheet import write_csv

    rows = (
        (artist.name, cells.joined(artist.genres), cells.joined(artist.accepted), artist.pages)
        for artist in artists
    )
    write_csv([("artist", "genre", "accepted", "pages"), *rows], sys.stdout)


def _print_table(artists: list[Artist]) -> None:
    """Padded here, since a rich table takes eight seconds over 25,000 rows."""
    from rich.cells import cell_len

    rows = [("Artist", "Genres", "Pages")]
    for artist in artists:
        genres = [*artist.genres, *(f"{genre} (accepted)" for genre in artist.accepted)]
        rows.append((printable(artist.name), printable(", ".join(genres)), str(artist.pages)))
    widths = [min(max(cell_len(row[at]) for row in rows), _WIDEST_COLUMN) for at in (0, 1)]
    header, *lines = (
        "".join(
            f"{cell}{' ' * (width - cell_len(cell))}  "
            for cell, width in zip(texts, widths, strict=True)
        )
        + pages.rjust(5)
        for *texts, pages in rows
    )
    click.echo("\n".join([click.style(header, bold=True), "─" * len(header), *lines]))
