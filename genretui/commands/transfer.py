"""`import`, `dump` and `backup`."""

from pathlib import Path
from typing import Any

import click

from genretui.commands.common import force_option, open_library, progress_bar, say
from genretui.core.imports import LAYOUTS

layout_option = click.option(
    "--layout",
    type=click.Choice(LAYOUTS, case_sensitive=False),
    help="What the paths inside a folder name, where more than one layout fits.",
)


@click.command("import")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@layout_option
@click.option("--relabel", is_flag=True, help="Replace the genres of artists that are given some.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--encoding", metavar="NAME", help="The lists' encoding, where the guess is wrong.")
@click.option(
    "--allow-outside",
    is_flag=True,
    help="Read files that a list names, or a link leads to, outside its own folder.",
)
def import_(paths: tuple[Path, ...], dry_run: bool, **options: Any) -> None:
    """Import lists, dumps, music folders and folders of pages, all or nothing.

    A list is CSV, TSV, .xlsx, JSON Lines, text with one name a line, or an export from a music
    player or a streaming service. A PATH of - is stdin.
    """
    from genretui.importing.importer import import_paths

    library = open_library(create=True, or_empty=dry_run)
    with progress_bar() as on_progress:
        summary = import_paths(library, paths, dry_run=dry_run, on_progress=on_progress, **options)
    say(str(summary))
    if dry_run:
        say("This was a dry run: nothing was stored.")


@click.command()
@click.argument(
    "file", type=click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path)
)
@force_option
def dump(file: Path, force: bool) -> None:
    """Write the whole library as JSON Lines, which `import` reads back.

    A name that ends in .gz is compressed, and - is stdout.
    """
    from genretui.importing.dump import dump

    dump(open_library(), file, force=force)
    if file != Path("-"):
        say(f"Wrote {file}.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@force_option
def backup(file: Path, force: bool) -> None:
    """Copy the whole library, with its history, even while it is in use.

    The copy is a library, which --library opens.
    """
    from genretui.library.backup import backup

    backup(open_library(), file, force=force)
    say(f"Wrote {file}.")
