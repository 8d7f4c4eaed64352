"""The results of an experiment: a run for each combination of settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

from genretui.core.results import Comparison, ModelResult
from genretui.core.settings import Settings

FIGURES = ("accuracy", "macro_f1", "micro_f1")


@dataclass(frozen=True)
class Run:
    model: str
    values: Mapping[str, Any]
    """Of the options that the experiment lists, by name."""
    settings: Settings = field(repr=False)
    repeats: tuple[ModelResult, ...] = field(repr=False)
    """One for each seed, counting up from that of the settings."""
    name: str = ""
    """The model and the values that tell this run from the others."""

    @property
    def protocol(self) -> str:
        return self.repeats[0].protocol

    def mean(self, figure: str) -> float:
        return fmean(getattr(result, figure) for result in self.repeats)

    def spread(self, figure: str) -> float | None:
        """The sample standard deviation over the seeds, if there are several."""
        figures = [getattr(result, figure) for result in self.repeats]
        return stdev(figures) if len(figures) > 1 else None

    def figures(self) -> dict[str, float | None]:
        means: dict[str, float | None] = {figure: self.mean(figure) for figure in FIGURES}
        return means | {f"{figure}_sd": self.spread(figure) for figure in FIGURES}


@dataclass(frozen=True, repr=False)
class Experiment:
    runs: tuple[Run, ...]
    comparisons: tuple[Comparison, ...]
    """Between the runs, by their names, under the first seed."""
    varied: tuple[str, ...]
    """The options that have more than one value."""
    total: int
    """Artists in the library."""

    def __repr__(self) -> str:
        best = f"{self.best.name}, {self.headline} {self.best.mean(self.headline):.3f}"
        return f"<Experiment of {len(self.runs)} runs; the best is {best}>"

    @property
    def headline(self) -> str:
        """The figure by which the runs are ranked."""
        return "micro_f1" if any(run.settings.multi_label for run in self.runs) else "accuracy"

    @property
    def best(self) -> Run:
        return max(self.runs, key=lambda run: run.mean(self.headline))

    def against_best(self) -> dict[str, float]:
        """The p-value of each run that has been tested against the best, by name."""
        best = self.best.name
        pairs = (pair for pair in self.comparisons if best in (pair.first, pair.second))
        return {pair.second if pair.first == best else pair.first: pair.p_value for pair in pairs}

    def records(self) -> list[dict[str, Any]]:
        """A row for each run, as `pandas.DataFrame` takes them."""
        p_values = self.against_best()
        return [
            {
                "model": run.model,
                **{name: shown(name, value) for name, value in run.values.items()},
                "protocol": run.protocol,
                "artists": run.repeats[0].evaluated,
                **run.figures(),
                "p_against_best": p_values.get(run.name),
            }
            for run in self.runs
        ]


def shown(option: str, value: Any) -> str:
    """An option's value as one would type it in a list."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is not None:
        return str(value)
    if option in ("labels", "pages", "origin"):
        return "all"
    return "none" if option in ("stem", "lemmas") else "default"
