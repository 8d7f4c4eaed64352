"""The options that make a `Settings`, and the analysis that runs under them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from genretui import api
from genretui.commands.common import open_library, progress_bar
from genretui.commands.flags import record_flags
from genretui.core.settings import MODELS, Settings, TextOptions, checked_model

settings_options = record_flags(Settings)
text_options = record_flags(
    Settings, only=[*(o for o in Settings.options() if o.name == "method"), *TextOptions.options()]
)


def complete_model(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    before, comma, last = typed.rpartition(",")
    return [before + comma + model for model in MODELS if model.startswith(last)]


model_option = click.option(
    "--model",
    default="auto",
    show_default=True,
    callback=lambda _context, _option, typed: checked_model(typed),
    shell_complete=complete_model,
    help=f"One of {', '.join(MODELS)}, or any knnK.",
)


@contextmanager
def analysing(
    settings: Settings,
    cluster: str | None = None,
    sources: Sequence[Path] = (),
    layout: str | None = None,
) -> Iterator["api.Analysis"]:
    """Of the library, or of a throw-away one read from `sources`, under a progress bar."""
    context = click.get_current_context()
    library = (
        context.with_resource(api.library_from(sources, layout)) if sources else open_library()
    )
    with progress_bar() as on_progress:
        yield api.Analysis(library, settings, on_progress, cluster)
