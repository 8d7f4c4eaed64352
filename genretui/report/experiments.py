"""An experiment as one table, and the words that go under it."""

from collections import Counter

from genretui.core.experiments import Experiment, Run, shown
from genretui.report import sheets
from genretui.report.sheets import Sheet, p_value, percent

_TITLES = {"accuracy": "Accuracy", "macro_f1": "Macro-F1", "micro_f1": "Micro-F1"}


def title_of(name: str) -> str:
    """Of a figure or an option."""
    return _TITLES.get(name) or name.replace("_", " ").capitalize()


def runs(experiment: Experiment) -> Sheet:
    figures, p_values = (experiment.headline, "macro_f1"), experiment.against_best()
    headers = [*map(title_of, experiment.varied), "Model", "Protocol", "Artists"]
    rows = [
        (
            *(shown(name, run.values[name]) for name in experiment.varied),
            *(run.model, run.protocol, f"{run.repeats[0].evaluated:,}"),
            *(_with_spread(run, figure) for figure in figures),
            p_value(p_values[run.name]) if run.name in p_values else "",
        )
        for run in experiment.runs
    ]
    best = experiment.runs.index(experiment.best)
    rows[best] = (*rows[best][:-1], "best")
    first = len(headers)
    headers += [*map(title_of, figures), "p against best"]
    return Sheet(headers, rows, range(first - 1, len(headers)), frozenset({(best, first)}))


def notes(experiment: Experiment) -> list[str]:
    best = experiment.best
    result, seeds = best.repeats[0], len(best.repeats)
    commonest = max(result.per_genre, key=lambda score: score.artists)
    found = [
        f"The best run evaluated {result.evaluated:,} of {experiment.total:,} artists. "
        f"The commonest genre, {commonest.genre}, has "
        f"{percent(commonest.artists / result.evaluated)} of them."
    ]
    if seeds > 1:
        found.append(f"Figures are means and standard deviations over {seeds} seeds.")
    if experiment.comparisons:
        found.append(
            f"p is McNemar's exact test{' under the first seed' if seeds > 1 else ''}, "
            "not corrected for the number of runs."
        )
    noted = Counter((run.model, note) for run in experiment.runs for note in run.repeats[0].notes)
    sizes = Counter(run.model for run in experiment.runs)
    cautions = (
        f"{run.model if noted[run.model, note] == sizes[run.model] else run.name}: {note}"
        for run in experiment.runs
        for note in run.repeats[0].notes
    )
    return [*found, *dict.fromkeys(cautions)]


def _with_spread(run: Run, figure: str) -> str:
    show = percent if figure == "accuracy" else sheets.figure
    spread = run.spread(figure)
    return show(run.mean(figure)) + ("" if spread is None else f" ± {show(spread)}")
