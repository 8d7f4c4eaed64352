"""`compare`: one table for every combination of some models and settings."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from genretui.commands.common import (
    cluster_option,
    force_option,
    json_option,
    print_json,
    say,
    show,
)
from genretui.commands.flags import Command, list_flags
from genretui.commands.options import (
    TakesSources,
    analysing,
    models_option,
    refuse_unused,
    repeats_option,
    sources_options,
)
from genretui.core.errors import OptionError
from genretui.core.experiments import Experiment, Run
from genretui.core.files import atomic_write, check_output
from genretui.core.pages import Origin
from genretui.core.settings import Settings
from genretui.report import experiments
from genretui.report.pictures import is_our_picture, require_matplotlib

_FORMATS = {".csv": "csv", ".md": "markdown", ".tex": "latex"}


def _sampling_option(name: str, metavar: str, text: str) -> Callable[[Command], Command]:
    return click.option(
        f"--{name}",
        metavar=metavar,
        callback=lambda _context, _option, typed: typed and typed.split(","),
        help=text,
    )


@click.command(cls=TakesSources)
@models_option
@_sampling_option("labels", "N,…", "Learn from N labels for each genre, or all: a learning curve.")
@_sampling_option("pages", "N,…", "Use each artist's first N pages, or all.")
@_sampling_option("origin", "A,B+C,…", f"Use pages of these origins, or all: {', '.join(Origin)}.")
@repeats_option
@json_option
@click.option("--csv", "kind", flag_value="csv", help="Print CSV, with the figures unrounded.")
@click.option("--markdown", "kind", flag_value="markdown", help="Print a markdown table.")
@click.option("--latex", "kind", flag_value="latex", help="Print a LaTeX table.")
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a .csv, .md or .tex table, or an .svg figure. May be repeated.",
)
@force_option
@sources_options
@list_flags(Settings)
@cluster_option
def compare(
    models: Sequence[str],
    repeats: int,
    as_json: bool,
    kind: str | None,
    outputs: Sequence[Path],
    force: bool,
    sources: Sequence[Path],
    layout: str | None,
    cluster: str | None,
    **options: list[Any] | None,
) -> None:
    """Evaluate every combination of some models and settings.

    Each option takes a list, as in --model knn7,nb --stem none,porter.
    """
    if as_json and kind:
        raise OptionError(f"Choose one of --json and --{kind}.")
    for path in outputs:
        if path.suffix.lower() == ".svg":
            require_matplotlib()
        elif path.suffix.lower() not in _FORMATS:
            raise OptionError(f"Cannot tell what to write to {path}. Use .csv, .md, .tex or .svg.")
        check_output(path, same_kind=_is_earlier_output, force=force)
    lists = {name: values for name, values in options.items() if values}
    refuse_unused(Settings().updated({name: values[-1] for name, values in lists.items()}), models)
    with analysing(Settings(), cluster, sources, layout, lazy=True) as analysis:
        experiment = analysis.compare(models, repeats=repeats, **lists)
    if as_json:
        print_json(_experiment_json(experiment))
    elif kind:
        click.echo(_as_table(experiment, kind), nl=False)
    else:
        show_experiment(experiment)
    for path in outputs:
        with atomic_write(path, same_kind=_is_earlier_output, force=force) as file:
            file.write(_as_file(experiment, path.suffix.lower()))
        say(f"Wrote {path}.")


def show_experiment(experiment: Experiment) -> None:
    from genretui.report.tables import drawn, plain

    show(drawn(experiments.runs(experiment)), *map(plain, ["", *experiments.notes(experiment)]))


def repeats_json(run: Run) -> list[dict[str, Any]]:
    return [
        {
            "seed": seed,
            "accuracy": result.accuracy,
            "macro_f1": result.macro_f1,
            "micro_f1": result.micro_f1,
            "folds": {
                p.artist: fold for p, fold in zip(result.predictions, result.folds, strict=False)
            },
        }
        for seed, result in enumerate(run.repeats, run.settings.seed)
    ]


def _experiment_json(experiment: Experiment) -> dict[str, Any]:
    runs = [
        {
            "name": run.name,
            "settings": asdict(run.settings) | dict(run.values),
            "model": run.model,
            "protocol": run.protocol,
            "evaluated": run.repeats[0].evaluated,
            **run.figures(),
            "repeats": repeats_json(run),
        }
        for run in experiment.runs
    ]
    comparisons = list(map(asdict, experiment.comparisons))
    return {"runs": runs, "comparisons": comparisons, "total": experiment.total}


def _as_table(experiment: Experiment, kind: str) -> bytes:
    from genretui.report.latex import latex_table
    from genretui.report.markdown import escape, markdown_table
    from genretui.report.spreadsheet import csv_file

    sheet, notes = experiments.runs(experiment), experiments.notes(experiment)
    if kind == "markdown":
        return f"{markdown_table(sheet)}\n\n{escape(' '.join(notes))}\n".encode()
    if kind == "latex":
        return latex_table(sheet, notes).encode()
    records = experiment.records()
    return csv_file([records[0].keys(), *(record.values() for record in records)])


def _as_file(experiment: Experiment, suffix: str) -> bytes:
    if suffix in _FORMATS:
        return _as_table(experiment, _FORMATS[suffix])
    from genretui.report.figures import experiment_figure

    return experiment_figure(experiment)


def _is_earlier_output(path: Path) -> bool:
    """Only a file that starts with our table, and has nothing but its notes after it."""
    if path.suffix.lower() == ".svg":
        return is_our_picture(path)
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    header = " ".join(lines[: 3 if path.suffix.lower() == ".tex" else 1]).replace("_", " ")
    return "p against best" in header and lines.count("") <= 1
