"""The options that make a `Settings`, and the analysis that runs under them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genretui.commands.common import open_library, progress_bar, say
from genretui.commands.flags import Decorator, given_flags, record_flags, stacked
from genretui.commands.transfer import layout_option
from genretui.core.errors import OptionError
from genretui.core.settings import (
    DEFAULT_MODELS,
    LINEAR_MODELS,
    MODELS,
    Settings,
    TrainOptions,
    checked_model,
    checked_models,
    kind_of,
)
from genretui.report import sentences

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis
    from genretui.library.store import Library


def settings_options_but(*names: str) -> Decorator:
    """A command offers only the options that bear on its result."""
    return record_flags(Settings, only=[o for o in Settings.options() if o.name not in names])


TRAINING = tuple(option.name for option in TrainOptions.options())
settings_options = record_flags(Settings)
text_options = settings_options_but("multi_label", "folds", "seed", "stated", "words", *TRAINING)


def complete_model(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
    before, comma, last = typed.rpartition(",")
    return [before + comma + model for model in MODELS if model.startswith(last)]


model_option = click.option(
    "--model",
    metavar="NAME",
    default="auto",
    show_default=True,
    callback=lambda _context, _option, typed: checked_model(typed),
    shell_complete=complete_model,
    help=f"One of {', '.join(MODELS)}, or any knnK.",
)


def how_many_option(*names: str, default: int, help: str) -> Decorator:
    return click.option(
        *names, type=click.IntRange(1), default=default, show_default=True, metavar="N", help=help
    )


class TakesSources(click.Command):
    """Lets one `--from` take several paths, which click's options cannot. A `.md` file after them
    is the report to write."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spread: list[str] = []
        for arg in args:
            if spread[-2:-1] == ["--from"] and not arg.startswith("-") and not arg.endswith(".md"):
                spread.append("--from")
            spread.append(arg)
        return super().parse_args(ctx, spread)


models_option: Decorator = click.option(
    "--model",
    "models",
    multiple=True,
    metavar="A,B,…",
    callback=lambda _context, _option, typed: checked_models(typed),
    shell_complete=complete_model,
    help=f"The models to run. By default, {','.join(DEFAULT_MODELS)}.",
)
_from_option: Decorator = click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="PATH…",
    type=click.Path(path_type=Path),
    help="Read these lists and folders instead of the library.",
)
sources_options = stacked([_from_option, layout_option])
repeats_option: Decorator = click.option(
    "--repeats",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Repeat with N seeds, for a mean and a spread. Uses ten folds unless --folds is given.",
)


def refuse_unused(settings: Settings, models: Sequence[str]) -> None:
    """An option that none of the models would use is a mistake, and is never passed over."""
    if settings.text.words and "nb" not in models:
        raise OptionError(f"--words is for nb, and has no effect on {', '.join(models)}.")
    if settings.training.changed() and not any(kind_of(model).linear for model in models):
        raise OptionError(
            f"{given_flags(*TRAINING)[0]} is for {', '.join(LINEAR_MODELS)}, "
            f"and has no effect on {', '.join(models)}."
        )


def library_of(sources: Sequence[Path], layout: str | None) -> "Library":
    """The user's library, or a throw-away one read from `sources`."""
    if not sources:
        if layout:
            raise OptionError("--layout says how to read the folders of --from.")
        return open_library()
    from genretui.importing.importer import library_from

    return click.get_current_context().with_resource(library_from(sources, layout))


@contextmanager
def analysing(
    settings: Settings,
    cluster: str | None = None,
    sources: Sequence[Path] = (),
    layout: str | None = None,
    *,
    lazy: bool = False,
    may_be_empty: bool = False,
) -> Iterator["Analysis"]:
    """Under a progress bar. Pages that cannot be read are named afterwards.

    With `may_be_empty`, an empty library stands in if the user has none.
    """
    from genretui.analysis.analysis import Analysis

    library = open_library(or_empty=True) if may_be_empty else library_of(sources, layout)
    with ExitStack() as after_the_bar, progress_bar() as on_progress:
        analysis = Analysis(library, settings, on_progress, cluster, lazy=lazy)
        after_the_bar.callback(_name_unreadable_pages, analysis)
        yield analysis


def _name_unreadable_pages(analysis: "Analysis") -> None:
    for page in analysis.snapshot.unreadable if analysis.snapshot.is_counted else ():
        say(sentences.unreadable(page))
