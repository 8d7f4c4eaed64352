"""`train`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from genretui.commands.common import force_option, json_option, print_json, say
from genretui.commands.options import analysing, settings_options_but
from genretui.core.files import check_output
from genretui.core.names import printable
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.settings import LINEAR_MODELS, Settings, checked_choice


@click.command()
@click.option(
    "--model",
    default="softmax",
    show_default=True,
    callback=lambda _context, _option, typed: checked_choice(typed, LINEAR_MODELS, "linear model"),
    shell_complete=lambda _context, _option, typed: [
        model for model in LINEAR_MODELS if model.startswith(typed)
    ],
    help=f"One of {', '.join(LINEAR_MODELS)}.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the model here, for `classify --model-file`.",
)
@force_option
@json_option
@settings_options_but("folds")
def train(model: str, output: Path | None, force: bool, as_json: bool, settings: Settings) -> None:
    """Train a linear model on every labelled artist, and draw its loss curve."""
    from genretui.analysis import model_files

    if output:
        check_output(output, same_kind=model_files.is_model_file, force=force)
    with analysing(settings) as analysis:
        pass  # The progress bar must be gone before the curve is drawn.
    with _live_curve() as on_progress:
        trained = model_files.train(analysis, model, on_progress)
    if output:
        trained.save(output, force=force)
        say(f"Saved the model to {output}.")
    if as_json:
        print_json(
            {
                "model": model,
                "losses": trained.losses,
                "converged": trained.converged,
                "notes": trained.notes,
            }
        )
    else:
        click.echo("\n".join(map(printable, trained.notes)))


@contextmanager
def _live_curve() -> Iterator[OnProgress]:
    """A listener that draws on a terminal and is quiet in a pipe."""
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich.console import Console
    from rich.live import Live

    from genretui.report.curve import LossCurve

    losses: list[float] = []
    with Live(console=Console(stderr=True), refresh_per_second=10, redirect_stdout=False) as live:

        def draw(step: Progress) -> None:
            if step.loss is not None:
                losses.append(step.loss)
                live.update(LossCurve(tuple(losses)))

        yield draw
