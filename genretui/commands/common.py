"""What the commands share: the library, stdout for data, stderr for progress and messages."""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genretui.core.names import printable
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.urls import masked

if TYPE_CHECKING:
    from rich.console import RenderableType

    from genretui.library.store import Library
    from genretui.report.sheets import Sheet

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force_option = click.option("--force", is_flag=True, help="Replace the file, whatever it holds.")
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Do the heavy work on this Dask scheduler."
)


def library_path() -> Path:
    from genretui.library.store import default_library_path

    named: Path | None = click.get_current_context().find_root().params["library"]
    return Path(os.path.expanduser(named)) if named else default_library_path()  # noqa: PTH111


def open_library(*, create: bool = False, or_empty: bool = False) -> "Library":
    """Closed when the command ends. With `or_empty`, a temporary one stands in if there is none."""
    from genretui.library.store import Library  # Which `extract --method` does without.

    keep_open = click.get_current_context().with_resource
    if or_empty and not library_path().exists():
        from genretui.importing.importer import library_from

        return keep_open(library_from([]))
    return keep_open(Library(library_path(), create=create))


def default_method() -> str:
    return open_library().method if library_path().is_file() else "auto"


def print_json(data: object) -> None:
    """One line of ASCII, which no terminal or code page can garble."""
    click.echo(masked(json.dumps(data, allow_nan=False)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """For lists that may be long. Numbers align right."""
    from genretui.report.padding import padded_lines

    cells = [header, *rows]
    figures = [at for at, cell in enumerate(cells[-1]) if isinstance(cell, int)]
    rule = "─" if (sys.stdout.encoding or "").lower().startswith("utf") else "-"
    top, *lines = padded_lines(cells, figures, rule)
    click.echo("\n".join([click.style(top, bold=True), *lines]))


def show(*renderables: "RenderableType") -> None:
    from rich.console import Console

    # A pipe has no edge, so nothing is wrapped or cut there.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000
    for renderable in renderables:
        console.print(renderable, crop=False)


def show_sheet(sheet: "Sheet") -> None:
    from genretui.report.tables import drawn

    show(drawn(sheet))


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def say_command(name: str, arguments: Sequence[str], *options: str, indent: int = 4) -> None:
    """Ready to paste into a shell, for the library in use."""
    root = click.get_current_context().find_root()
    typed = root.get_parameter_source("library") is click.core.ParameterSource.COMMANDLINE
    library = ["--library", str(root.params["library"])] if typed else []
    dashed = any(argument.startswith("-") for argument in arguments)
    rest = [*options, "--", *arguments] if dashed else [*arguments, *options]
    say(" " * indent + shlex.join(["genretui", *library, *name.split(), *rest]))


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A listener that draws on a terminal and is quiet in a pipe."""
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def draw(step: Progress) -> None:
            if step.stage not in tasks:
                for finished in tasks.values():
                    bar.remove_task(finished)
                tasks.clear()
                tasks[step.stage] = bar.add_task(printable(step.stage), total=None)
            bar.update(tasks[step.stage], completed=step.done, total=step.total or None)

        yield draw
