"""`genres`: listing and tidying the genres, and adding to the genre tree."""

from collections.abc import Iterator, Mapping

import click

from genretui.actions import edits
from genretui.commands.common import (
    json_option,
    open_library,
    print_json,
    print_table,
    say,
    say_command,
)
from genretui.core.artists import Genre
from genretui.library.store import Library

_MOST_HINTS = 20

_remove_option = click.option("--remove", is_flag=True, help="Take back what you said of NAME.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def genres(context: click.Context, as_json: bool) -> None:
    """List and tidy the genres, and say how yours fit the genre tree."""
    if context.invoked_subcommand is None:
        context.invoke(list_genres, as_json=as_json)


@genres.command("list")
@json_option
def list_genres(as_json: bool) -> None:
    """List the genres, the commonest first, and point out those that may need tidying."""
    library = open_library()
    found = sorted(library.genres.all(), key=lambda genre: -genre.artists)
    if as_json:
        print_json([_as_json(genre) for genre in found])
        return
    if not found:
        say("No artist has a genre yet. `genretui add NAME --genre GENRE` gives one.")
        return
    tree = library.genres.tree()
    header = ["Genre", "Artists", "Guessed", "Family"]
    rows = [[g.name, g.artists, g.guessed, tree.family(g.name) or ""] for g in found]
    shown = [at for at in range(len(header)) if any(row[at] for row in rows)]
    print_table([header[at] for at in shown], ([row[at] for at in shown] for row in rows))
    hints = list(_hints(library, [genre.name for genre in found]))
    for remark, (subcommand, *names) in hints[:_MOST_HINTS]:
        say(remark)
        say_command(f"genres {subcommand}", names, indent=2)
    if len(hints) > _MOST_HINTS:
        say(f"{len(hints) - _MOST_HINTS:,} more will be shown when these are mended.")


@genres.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Rename a genre. If the new name is another genre's, the two merge."""
    say(edits.merge_genres(open_library(), [name], new_name))


@genres.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.argument("into")
def merge(names: tuple[str, ...], into: str) -> None:
    """Merge genres into the last one named, which may be new."""
    say(edits.merge_genres(open_library(), names, into))


@genres.command()
@click.argument("name")
@click.argument("parts", metavar="[PART]...", nargs=-1)
def split(name: str, parts: tuple[str, ...]) -> None:
    """Give each artist of a genre several in its place: by default, those that its name lists."""
    say(edits.split_genre(open_library(), name, parts))


@genres.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def delete(names: tuple[str, ...]) -> None:
    """Take genres off every artist. The artists stay."""
    say(edits.delete_genres(open_library(), names))


@genres.command()
@click.argument("name", required=False)
@click.argument("genre", required=False)
@_remove_option
@json_option
def alias(name: str | None, genre: str | None, remove: bool, as_json: bool) -> None:
    """Say that NAME is another name for GENRE. With no arguments, list your aliases."""
    library = open_library()
    if name is None and not remove:
        _list_additions(library.genres.aliases(), ("alias", "genre"), as_json)
    else:
        say(edits.set_alias(library, *_checked(name, genre, remove)))


@genres.command()
@click.argument("name", required=False)
@click.argument("parent", required=False)
@_remove_option
@json_option
def parent(name: str | None, parent: str | None, remove: bool, as_json: bool) -> None:
    """Say that the genre NAME lies under PARENT. With no arguments, list your parents."""
    library = open_library()
    if name is None and not remove:
        _list_additions(library.genres.parents(), ("genre", "parent"), as_json)
    else:
        say(edits.set_parent(library, *_checked(name, parent, remove)))


def _as_json(genre: Genre) -> dict[str, object]:
    row = {"genre": genre.name, "artists": genre.artists}
    return {**row, "accepted": genre.guessed} if genre.guessed else row


def _hints(library: Library, names: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each with the words of the subcommand that mends it."""
    from genretui.genres.tidying import likely_lists, near_duplicates

    tree = library.genres.tree()
    lists = likely_lists(names, tree)
    for name, parts in lists.items():
        yield f"“{name}” may be a list of genres. To split it:", ["split", name, *parts]
    for kept, *others in near_duplicates([name for name in names if name not in lists], tree):
        quoted = ", ".join(f"“{name}”" for name in others)
        yield f"{quoted} may be the same as “{kept}”. To merge them:", ["merge", *others, kept]


def _checked(name: str | None, genre: str | None, remove: bool) -> tuple[str, str | None]:
    if name is None or (genre is None) != remove:
        raise click.UsageError("Give two genres, or one with --remove.")
    return name, genre


def _list_additions(additions: Mapping[str, str], keys: tuple[str, str], as_json: bool) -> None:
    if as_json:
        print_json([dict(zip(keys, pair, strict=True)) for pair in additions.items()])
    elif additions:
        print_table([key.title() for key in keys], additions.items())
    else:
        say("You have set none.")
