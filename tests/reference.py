"""Writes docs/reference.md from the commands' own help. Run it with `make reference`."""

import inspect
from pathlib import Path

import click

from genretui.commands.main import main

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """\
# Every command and option

`genretui COMMAND --help` prints the same text, from which `make reference` writes this page.
[Commands](commands.md) describes the output and the exit status.
"""
SHARED_BY = 4  # An option that so many commands take is described once, at the end.


def commands(command=main, name="genretui", parent=None):
    """The context of the command, and then of each below it."""
    context = click.Context(command, parent, name)
    yield context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), child, context)


def options(context):
    """Each option's row of a table, by its longest name."""
    rows = {}
    for option in context.command.params:
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            usage, text = (" ".join(part.split()).replace("|", r"\|") for part in record)
            rows[max(option.opts, key=len)] = f"| `{usage}` | {text} |"
    return rows


def table(rows):
    return "\n".join(["| Option | Meaning |", "| --- | --- |", *rows]) if rows else ""


def reference():
    contexts = {context: options(context) for context in commands()}
    every = [pair for rows in contexts.values() for pair in rows.items()]
    shared = {name: row for name, row in every if every.count((name, row)) >= SHARED_BY}
    parts = [INTRODUCTION.strip()]
    for context, rows in contexts.items():
        usage = " ".join([context.command_path, *context.command.collect_usage_pieces(context)])
        common = [f"`{name}`" for name, row in rows.items() if shared.get(name) == row]
        parts += [
            f"## {context.command_path.removeprefix('genretui ')}",
            f"```text\n{usage}\n```",
            inspect.cleandoc(context.command.help).replace("\b\n", ""),
            table([row for name, row in rows.items() if shared.get(name) != row]),
            f"[Shared options](#shared-options): {', '.join(common)}." if common else "",
        ]
    parts += ["## Shared options", table(list(shared.values()))]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
