"""`undo`, `redo` and `history`."""

import time

import click

from genretui.actions import edits
from genretui.commands.common import json_option, open_library, print_json, print_table, say
from genretui.core.wording import counted
from genretui.library.history import Edit


@click.command()
def undo() -> None:
    """Reverse the newest edit, import or writing of tags.

    It may have been made by a command, the app or Python. Pages crawled since are kept.
    """
    say(edits.undo(open_library()))


@click.command()
def redo() -> None:
    """Reverse the last undo, if no edit has been made since."""
    say(edits.redo(open_library()))


@click.command()
@json_option
@click.option("--clear", is_flag=True, help="Forget all edits, so that none can be undone.")
def history(as_json: bool, clear: bool) -> None:
    """List the edits that can be undone or redone, newest first."""
    library = open_library()
    if clear:
        say(f"Forgot {counted(library.history.clear(), 'edit(s)')}.")
        return
    edits = library.history.all()
    if as_json:
        print_json([_as_json(edit) for edit in edits])
    elif edits:
        print_table(("When", "Edit"), map(_as_row, edits))
    else:
        say("The history is empty.")


def _as_json(edit: Edit) -> dict[str, object]:
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(edit.time))
    return {"time": when, "description": edit.description, "undone": edit.undone}


def _as_row(edit: Edit) -> tuple[str, str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(edit.time))
    return when, f"(undone) {edit.description}" if edit.undone else edit.description
