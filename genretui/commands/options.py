"""The options that make a `Settings`, and the analysis that runs under them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from genretui import api
from genretui.commands.common import open_library, progress_bar
from genretui.core.settings import (
    LOSSES,
    METHODS,
    MODELS,
    NUMBERS,
    OPTIMISERS,
    Settings,
    TextOptions,
    TrainOptions,
    checked_model,
)

Command = Callable[..., None]
_count = click.IntRange(min=1)

_TEXT_OPTIONS = (
    click.option("--method", type=click.Choice(METHODS), help="Extract main text this way."),
    click.option(
        "--stop-words",
        metavar="WHICH",
        help="none, a number of the most frequent, a language, or a file.",
    ),
    click.option(
        "--numbers", type=click.Choice(NUMBERS), help="What to do with numbers and dates."
    ),
    click.option("--stem", metavar="NAME", help="porter, or a Snowball language such as english."),
    click.option("--lemmas", metavar="CODE", help="Use the lemmas of a language, such as en."),
    click.option("--word-ngrams", type=_count, metavar="N", help="Count runs of up to N words."),
    click.option("--char-ngrams", type=_count, metavar="N", help="Count runs of N characters."),
    click.option("--min-df", type=_count, metavar="N", help="Keep terms that N artists have."),
    click.option("--hide-genres", is_flag=True, help="Remove the genres' own names from the text."),
)
_MODEL_OPTIONS = (
    click.option("--multi-label", is_flag=True, help="Learn all of each artist's genres."),
    click.option("--folds", type=int, metavar="K", help="Use K folds; 0 is leave-one-out."),
    click.option("--seed", type=int, metavar="N", help="For the folds and for training."),
    click.option("--loss", type=click.Choice(LOSSES), help="For the linear models."),
    click.option("--optimiser", "--optimizer", type=click.Choice(OPTIMISERS)),
    click.option("--rate", type=float, help="The learning rate."),
    click.option("--epochs", type=_count, metavar="N"),
    click.option("--batch-size", type=_count, metavar="N"),
    click.option("--penalty", type=float, help="The weight of the L2 penalty."),
)


def _with_settings(options: Sequence[Callable[[Command], Command]]) -> Callable[[Command], Command]:
    """A decorator that adds options, and passes them to the command as one `settings`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            def take(record: Any) -> dict[str, Any]:
                values = {field.name: given.pop(field.name, None) for field in fields(record)}
                return {name: value for name, value in values.items() if value is not None}

            text, training = TextOptions(**take(TextOptions)), TrainOptions(**take(TrainOptions))
            settings = Settings(text=text, training=training, **take(Settings))
            command(settings=settings, **given)

        decorated: Command = run
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


text_options = _with_settings(_TEXT_OPTIONS)
settings_options = _with_settings(_TEXT_OPTIONS + _MODEL_OPTIONS)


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
