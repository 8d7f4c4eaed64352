"""`method`: how the library finds the main text of its pages."""

import click

from genretui.actions import edits
from genretui.commands.common import open_library, say
from genretui.core.settings import METHODS


@click.command()
@click.argument("name", required=False, metavar=f"[{'|'.join(METHODS)}]")
def method(name: str | None) -> None:
    """Show or set the library's extraction method."""
    library = open_library()
    if name is None:
        click.echo(library.method)
    else:
        say(edits.set_method(library, name))
