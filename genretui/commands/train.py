"""`train`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genretui.commands.common import force_option, json_option, print_json, say, show
from genretui.commands.options import analysing, settings_options_but
from genretui.core.errors import DivergedError, OptionError
from genretui.core.files import check_output
from genretui.core.names import printable
from genretui.core.options import checked_choice
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.settings import LINEAR_MODELS, OPTIMISERS, Settings

if TYPE_CHECKING:
    from genretui.analysis.model_files import SavedModel

_HOLD_OUT = 0.2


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
@click.option(
    "--optimiser",
    "--optimizer",
    "optimisers",
    metavar="NAMES",
    default="",
    callback=lambda _context, _option, typed: _checked_optimisers(typed),
    help=f"One of {', '.join(OPTIMISERS)}; or several, as in gd,adam, to compare them.",
)
@click.option(
    "--hold-out",
    type=click.FloatRange(0, 1, max_open=True),
    metavar="SHARE",
    help=f"Keep this share of the artists out, and show their loss. {_HOLD_OUT} in a comparison.",
)
@json_option
@settings_options_but("folds", "optimiser", "stated", "words")
def train(
    model: str,
    output: Path | None,
    force: bool,
    optimisers: list[str],
    hold_out: float | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """Train a linear model on the labelled artists, and draw its loss curve."""
    from genretui.analysis import model_files

    if len(optimisers) > 1:
        if output:
            raise OptionError("--output saves one model, so name one optimiser.")
        share = _HOLD_OUT if hold_out is None else hold_out
        _compare(model, optimisers, share, as_json, settings)
        return
    if output:
        check_output(output, same_kind=model_files.is_model_file, force=force)
    with analysing(settings.updated({"optimiser": next(iter(optimisers), None)})) as analysis:
        pass  # The progress bar must be gone before the curve is drawn.
    with _live_curve(stays=not hold_out) as on_progress:
        trained = model_files.train(analysis, model, on_progress, hold_out=hold_out or 0)
    if output:
        trained.save(output, force=force)
        say(f"Saved the model to {output}.")
    if as_json:
        print_json({"model": model, **_as_json(trained)})
        return
    if hold_out:
        _draw({trained.settings.training.optimiser or model: trained})
    click.echo("\n".join(map(printable, trained.notes)))


def _checked_optimisers(typed: str) -> list[str]:
    names = typed.replace(",", " ").split()
    return list(dict.fromkeys(checked_choice(name, OPTIMISERS, "optimiser") for name in names))


def _compare(
    model: str, optimisers: list[str], hold_out: float, as_json: bool, settings: Settings
) -> None:
    """One that diverges is named, and the others are still drawn."""
    from genretui.analysis import model_files

    runs = {}
    with analysing(settings) as analysis:
        for name in optimisers:
            variant = analysis.variant(settings.updated({"optimiser": name}))
            try:
                runs[name] = model_files.train(variant, model, hold_out=hold_out)
            except DivergedError as error:
                say(f"Error: {name}: {error}")
    if as_json:
        rows = [{"optimiser": name, **_as_json(run)} for name, run in runs.items()]
        print_json({"model": model, "runs": rows})
    elif runs:
        _draw(runs)
        for name, run in runs.items():
            click.echo(f"{name}: {' '.join(run.notes)}")
    if len(runs) < len(optimisers):
        raise SystemExit(1)


def _as_json(trained: "SavedModel") -> dict[str, object]:
    held_out = {"held_out_losses": trained.held_out_losses} if trained.held_out_losses else {}
    return {
        "losses": trained.losses,
        **held_out,
        "converged": trained.converged,
        "notes": trained.notes,
    }


def _draw(runs: "dict[str, SavedModel]") -> None:
    from rich.constrain import Constrain

    from genretui.report.curve import LossChart, TrainingRun
    from genretui.report.tables import table

    headers = "Epochs>", "Lowest loss>", "Lowest held-out loss>", "At epoch>"
    figures = table("Optimiser", *headers)
    for name, run in runs.items():
        cells = [name, f"{len(run.losses) - 1:,}", f"{min(run.losses):.4f}"]
        if held_out := run.held_out_losses:
            cells += f"{min(held_out):.4f}", f"{held_out.index(min(held_out)):,}"
        figures.add_row(*cells)
    chart = LossChart(
        [TrainingRun(name, run.losses, run.held_out_losses) for name, run in runs.items()]
    )
    show(Constrain(chart, 80), "", figures, "")


@contextmanager
def _live_curve(*, stays: bool) -> Iterator[OnProgress]:
    """A listener that draws on a terminal and is quiet in a pipe."""
    if not sys.stderr.isatty():
        yield ignore
        return
    from rich.console import Console
    from rich.live import Live

    from genretui.report.curve import LossCurve

    losses: list[float] = []
    console = Console(stderr=True)
    with Live(
        console=console, refresh_per_second=10, transient=not stays, redirect_stdout=False
    ) as live:

        def draw(step: Progress) -> None:
            if step.loss is not None:
                losses.append(step.loss)
                live.update(LossCurve(tuple(losses)))

        yield draw
