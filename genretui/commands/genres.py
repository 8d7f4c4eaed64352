"""`genres`: list, rename and merge."""

import click

from genretui.commands.common import json_option, open_library, print_json, say, show
from genretui.core.imports import counted


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def genres(context: click.Context, as_json: bool) -> None:
    """List, rename or merge genres."""
    if context.invoked_subcommand is None:
        context.invoke(list_genres, as_json=as_json)


@genres.command("list")
@json_option
def list_genres(as_json: bool) -> None:
    """List the genres, the commonest first."""
    found = sorted(open_library().genres.all(), key=lambda genre: -genre.artists)
    if as_json:
        print_json([{"genre": genre.name, "artists": genre.artists} for genre in found])
        return
    from genretui.report.tables import table
    from genretui.report.text import plain

    listing = table("Genre", "Artists>")
    for genre in found:
        listing.add_row(plain(genre.name), plain(str(genre.artists)))
    show(listing)


@genres.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a genre. If the new name is another genre's, the two merge."""
    genre = open_library().genres.merge([name], new_name)
    say(f"“{name}” is now “{genre.name}”, which has {counted(genre.artists, 'artist(s)')}.")


@genres.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.argument("into")
def merge(names: tuple[str, ...], into: str) -> None:
    """Merge genres into the last one named, which may be new."""
    genre = open_library().genres.merge(names, into)
    say(f"Merged into “{genre.name}”, which has {counted(genre.artists, 'artist(s)')}.")
