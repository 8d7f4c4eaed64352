"""Results as SVG pictures. Only this module needs matplotlib, from the `figures` extra."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import cycle
from typing import Any
from warnings import catch_warnings

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genretui.core.experiments import Experiment, Run, shown
from genretui.core.names import printable
from genretui.core.results import ModelResult, Point, Report
from genretui.report.experiments import title_of

# Text stays text, so that any script shows and "$" starts no formula. The salt fixes the ids.
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "genretui",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000")
_MARKERS = "os^Dv"
_MOST_GENRES = 40  # With more, a matrix cannot be read and a legend has no room.
_MOST_NAMED = 30  # Artists on a map.
_MOST_AS_VECTORS = 5000
_LONGEST_LABEL = 30
_AMOUNTS = {"labels": "Labels for each genre", "pages": "Pages for each artist"}


def report_figures(report: Report, places: Sequence[Point]) -> Iterator[tuple[str, bytes]]:
    """By the names under which `report_markdown` links to them."""
    for result in report.evaluation.results:
        if result.confusion and len(result.genres) <= _MOST_GENRES:
            side = 2.8 + 0.3 * len(result.genres)
            yield f"matrix-{result.model}", _svg(partial(_matrix, result), side + 0.3, side)
    if report.accuracy_by_k:
        yield "accuracy-by-k", _svg(partial(_accuracy_by_k, report.accuracy_by_k), 5.5, 3)
    if places:
        yield "map", _svg(partial(_map, places), 8, 5.5)


def experiment_figure(experiment: Experiment) -> bytes:
    """Curves where the number of labels or pages varies, and otherwise a dot for each run."""
    if amounts := [name for name in _AMOUNTS if name in experiment.varied]:
        return _svg(partial(_curves, experiment, amounts[0]), 7, 4)
    settings = len(experiment.runs) // len({run.model for run in experiment.runs})
    return _svg(partial(_dots, experiment), 7, 1.4 + 0.4 * settings)


def _svg(draw: Callable[[Axes], None], width: float, height: float) -> bytes:
    # matplotlib warns of glyphs that its font lacks, but the viewer's fonts draw the text.
    with matplotlib.rc_context(_STYLE), catch_warnings(action="ignore"):
        figure, picture = Figure((width, height), layout="constrained"), BytesIO()
        draw(figure.subplots())
        figure.savefig(
            picture, format="svg", dpi=150, metadata={"Date": None, "Creator": "genretui"}
        )
    return picture.getvalue()


def _matrix(result: ModelResult, axes: Axes) -> None:
    counts = np.array(result.confusion)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.55 else "black"
        text = str(counts[row, column])
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour, size=8)
    ticks, names = np.arange(len(counts)) + 0.5, list(map(_label, result.genres))
    axes.set_xticks(ticks, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(ticks, names)
    axes.invert_yaxis()
    axes.set(xlabel="Predicted", ylabel="True", title=f"{result.model}, {result.protocol}")


def _accuracy_by_k(accuracies: Mapping[int, float], axes: Axes) -> None:
    axes.plot(list(accuracies), list(accuracies.values()), marker="o", color=_COLOURS[0])
    axes.set(xlabel="k", ylabel="Accuracy", xticks=list(accuracies))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _map(places: Sequence[Point], axes: Axes) -> None:
    sizes = Counter(place.genre for place in places if place.genre)
    named = sorted(genre for genre, _ in sizes.most_common(_MOST_GENRES // 2))
    groups: dict[str | None, list[Point]] = {genre: [] for genre in (None, *named)}
    for place in places:
        groups[place.genre if place.genre in groups else None].append(place)
    looks = [("#BBBBBB", "."), *((colour, marker) for marker in _MARKERS for colour in _COLOURS)]
    marks, labels = [], []
    for (genre, group), (colour, marker) in zip(groups.items(), looks, strict=False):
        if group:
            xs, ys = [place.x for place in group], [place.y for place in group]
            crowded = len(places) > _MOST_AS_VECTORS
            size = min(30, 4 + 6000 / len(places))
            marks.append(axes.scatter(xs, ys, size, colour, marker=marker, rasterized=crowded))
            labels.append(_label(genre or "Other or none"))
    for place in places if len(places) <= _MOST_NAMED else ():
        spot = place.x, place.y
        axes.annotate(_label(place.artist), spot, (4, 3), textcoords="offset points", size=7)
    axes.set_axis_off()
    axes.figure.legend(marks, labels, loc="outside right center", frameon=False)


def _curves(experiment: Experiment, amount: str, axes: Axes) -> None:
    others = [name for name in experiment.varied if name != amount]
    steps = sorted({run.values[amount] for run in experiment.runs}, key=lambda n: n or np.inf)
    curves = defaultdict(list)
    for run in sorted(experiment.runs, key=lambda run: steps.index(run.values[amount])):
        curves[", ".join(filter(None, [run.model, _setting(run, others)]))].append(run)
    for (name, runs), colour, marker in zip(curves.items(), cycle(_COLOURS), cycle(_MARKERS)):
        means, spreads = _figures(runs, experiment.headline)
        axes.errorbar(range(len(runs)), means, spreads, color=colour, marker=marker, label=name)
    axes.set_xticks(range(len(steps)), [shown(amount, step) for step in steps])
    axes.set(xlabel=_AMOUNTS[amount], ylabel=_axis_title(experiment))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", alpha=0.3)
    axes.figure.legend(loc="outside right upper", frameon=False)


def _dots(experiment: Experiment, axes: Axes) -> None:
    by_model = defaultdict(list)
    for run in experiment.runs:
        by_model[run.model].append(run)
    looks = zip(by_model.items(), cycle(_COLOURS), cycle(_MARKERS))
    for at, ((model, runs), colour, marker) in enumerate(looks):
        means, spreads = _figures(runs, experiment.headline)
        rows = np.arange(len(runs)) + 0.5 * ((at + 0.5) / len(by_model) - 0.5)
        axes.errorbar(means, rows, xerr=spreads, fmt=marker, color=colour, label=model)
    axes.set_yticks(range(len(runs)), [_setting(run, experiment.varied) for run in runs])
    axes.set(xlabel=_axis_title(experiment), ylim=(len(runs) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=6)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", alpha=0.3)
    axes.figure.legend(loc="outside right upper", frameon=False)


def _figures(runs: Sequence[Run], figure: str) -> tuple[list[float], list[float]]:
    return [run.mean(figure) for run in runs], [run.spread(figure) or 0 for run in runs]


def _axis_title(experiment: Experiment) -> str:
    seeds = len(experiment.best.repeats)
    spread = f" (mean and standard deviation over {seeds} seeds)" if seeds > 1 else ""
    return title_of(experiment.headline) + spread


def _setting(run: Run, names: Sequence[str]) -> str:
    return ", ".join(f"{title_of(n).lower()} {_label(shown(n, run.values[n]))}" for n in names)


def _label(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
