"""`tokens`: a text on its way to becoming terms."""

from pathlib import Path

import click

from genretui.commands.common import (
    default_method,
    json_option,
    print_json,
)
from genretui.commands.flags import record_flags
from genretui.commands.options import analysing
from genretui.core.errors import OptionError
from genretui.core.names import printable
from genretui.core.settings import Settings, TextOptions

# The others choose among a whole library's terms, and are no step in one text.
_OPTIONS = {"method", *(o.name for o in TextOptions.options())} - {"min_df", "hide_names"}


@click.command()
@click.argument("text", required=False)
@click.option(
    "--file",
    type=click.Path(path_type=Path, readable=False),
    help="Read the main text of this saved page or text file.",
)
@json_option
@record_flags(Settings, only=[option for option in Settings.options() if option.name in _OPTIONS])
def tokens(text: str | None, file: Path | None, as_json: bool, settings: Settings) -> None:
    """Show a text becoming tokens, and then each step that the text options ask for."""
    from genretui.analysis.vocabulary import term_steps

    if text is None and file:
        text = _main_text(file, settings)
    elif text is None or file:
        raise OptionError("Give either a TEXT or a --file.")
    settings = settings.for_model("nb")  # So that --words has its step.
    options, from_library = settings.text, None
    if options.hide_genres or str(options.stop_words).isdecimal():
        with analysing(settings) as analysis:
            from_library = analysis.snapshot.rewriter
    steps = term_steps(text, options, from_library)
    if as_json:
        print_json([{"step": step, "tokens": terms} for step, terms in steps])
        return
    for step, terms in steps:
        shown = " ".join(f"[{term}]" if " " in term else term for term in terms)
        click.echo(f"{step} ({len(terms):,}): {printable(shown)}".rstrip())


def _main_text(file: Path, settings: Settings) -> str:
    from genretui.actions.external_texts import external_texts

    settings = settings.updated({"method": settings.method or default_method()})
    [text] = external_texts([file], [], settings).texts.values()
    return text
