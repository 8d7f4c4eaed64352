"""`extract` and `method`: the main text of saved pages, and how the library finds it."""

import sys
from contextlib import nullcontext
from dataclasses import asdict

import click

from genretui.actions.extraction import ExtractedFile, extract_files
from genretui.commands.common import (
    default_method,
    json_option,
    open_library,
    print_json,
    progress_bar,
    say,
    show,
)
from genretui.core.names import printable
from genretui.core.progress import Progress, ignore
from genretui.core.settings import METHODS


@click.command()
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help="How to find the main text. By default, the library's setting, or auto.",
)
@click.option(
    "--blocks", is_flag=True, help="Give every block, with its words, densities and verdict."
)
@click.option("--histogram", is_flag=True, help="Draw how many blocks there are of each length.")
@json_option
def extract(
    files: tuple[str, ...], method: str | None, blocks: bool, histogram: bool, as_json: bool
) -> None:
    """Print the main text of saved pages, without their menus, adverts and comments."""
    method = method or default_method()
    failed, measured = False, blocks or histogram
    # Text that scrolls past on the terminal is its own progress bar.
    with nullcontext(ignore) if sys.stdout.isatty() else progress_bar() as on_progress:
        for done, page in enumerate(extract_files(files, method, blocks=measured), 1):
            if page.error:
                failed = True
                say(f"Error: {page.error}")
            elif as_json:
                row = {"file": page.file, "title": page.title, "text": page.text}
                print_json(row | {"blocks": list(map(asdict, page.blocks))} if measured else row)
            else:
                if len(files) > 1:
                    _print_text(f"==> {printable(page.file)} <==")
                if measured:
                    _print_measures(page, blocks, histogram)
                else:
                    _print_text(page.text)
            on_progress(Progress("Extracting", done, len(files)))
    if failed:
        sys.exit(1)


def _print_measures(page: ExtractedFile, blocks: bool, histogram: bool) -> None:
    from genretui.report.blocks import LengthHistogram, block_lines

    if blocks:
        click.echo("\n".join(block_lines(page.blocks)) + "\n" * histogram)
    if histogram:
        show(LengthHistogram(page.blocks))


def _print_text(text: str) -> None:
    if lines := ["\t".join(map(printable, line.split("\t"))) for line in text.splitlines()]:
        click.echo("\n".join(lines))


@click.command("method")
@click.argument("name", required=False, metavar=f"[{'|'.join(METHODS)}]")
def set_method(name: str | None) -> None:
    """Show or set the library's extraction method."""
    library = open_library()
    if name is None:
        click.echo(library.method)
    else:
        from genretui.actions import edits

        say(edits.set_method(library, name))
