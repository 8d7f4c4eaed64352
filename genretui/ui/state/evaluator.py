"""The evaluation of every model, which starts again when the library or the options change."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from textual.app import App
from textual.signal import Signal

from genretui.core.errors import GenretuiError, NotEnoughDataError
from genretui.core.progress import Progress
from genretui.core.results import Evaluation, ModelResult
from genretui.core.settings import Settings
from genretui.report.sheets import figure, percent
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.models import Models
from genretui.ui.state.tasks import Throttle
from genretui.ui.workers.jobs import evaluate

SLOW_SECONDS = 10
"""After an evaluation longer than this, the next waits to be asked for."""
_LONGEST_DELAY = 2
"""Seconds that an evaluation waits after an edit, in case more follow."""


@dataclass(frozen=True)
class Score:
    """What one evaluation found of one model."""

    result: ModelResult
    settings: Settings
    revision: int
    change: float | None = None
    """In the headline figure, since the options were last different."""

    @property
    def measure(self) -> str:
        return "micro-F1" if self.settings.multi_label else "accuracy"

    @property
    def headline(self) -> float:
        return self.result.micro_f1 if self.settings.multi_label else self.result.accuracy

    @property
    def figure(self) -> str:
        """The headline, as the commands print it."""
        return figure(self.headline) if self.settings.multi_label else percent(self.headline)

    def following(self, old: "Score | None") -> "Score":
        if old is None or (old.revision, old.measure) != (self.revision, self.measure):
            return self
        same = old.settings == self.settings
        return replace(self, change=old.change if same else self.headline - old.headline)


def typed_options(settings: Settings) -> dict[str, str]:
    """Those that are not at their defaults, as they would be typed in a form."""
    words = {True: "yes", False: "no"}
    return {
        name: words[x] if isinstance(x, bool) else str(x) for name, x in settings.changed().items()
    }


def in_words(settings: Settings) -> str:
    typed = typed_options(settings)
    return ", ".join(
        f"{x.label.lower()} {typed[x.name]}" for x in Settings.options() if x.name in typed
    )


class Evaluator:
    def __init__(self, app: App[Any], artists: ArtistList, models: Models) -> None:
        self.changed: Signal[None] = Signal(app, "evaluator")
        self.scores: dict[str, Score] = {}
        self.tried: dict[tuple[Settings, str], Score] = {}
        """The latest score of every model under every set of options, without its predictions."""
        self.failures: dict[str, str] = {}
        """By model, why it has no score."""
        self.evaluation: Evaluation | None = None
        """For what is true of all the models: who was evaluated, comparisons and cautions."""
        self.problem: str | None = None
        self.running: str | None = None
        """The model being evaluated."""
        self.progress: Progress | None = None
        self.runs = 0
        self.paused = False
        """Stopped by the user, or too slow to follow every change."""
        self._artists, self._models = artists, models
        self._throttle = Throttle(app, self._run)

    @property
    def score(self) -> Score | None:
        """The chosen model's."""
        return self.scores.get(self._models.chosen)

    @property
    def out_of_date(self) -> bool:
        shown = (self.scores[model] for model in self._models.names if model in self.scores)
        revision, settings = self._artists.revision, self._models.settings
        return any(score.revision < revision or score.settings != settings for score in shown)

    def request(self) -> None:
        if not self.paused:
            self._throttle.request()

    def restart(self, *, after_edit: bool = False) -> None:
        if not (after_edit and self.paused):
            self.stop()
            self.paused = False
            self._throttle.request(delay=after_edit * min(self._throttle.seconds, _LONGEST_DELAY))

    def stop(self) -> None:
        self._throttle.cancel()
        self.paused, self.running, self.progress = True, None, None
        self.changed.publish(None)

    def show_chosen(self) -> None:
        predictions = self.score.result.predictions if self.score else ()
        self._artists.show_answers(self._artists.answers, {x.artist: x for x in predictions})

    async def _run(self) -> None:
        await self._models.pages_read.wait()
        settings, names = self._models.settings, self._models.names
        started = asyncio.get_running_loop().time()
        try:
            if not self._artists.pages:
                raise NotEnoughDataError("No artist has a page yet.")
            self.evaluation = await self._models.worker.run(
                lambda context: evaluate(context, settings, names), self._note, interruptible=True
            )
            self.problem = None
            self.paused = asyncio.get_running_loop().time() - started > SLOW_SECONDS
        except GenretuiError as error:
            self.problem, self.scores, self.evaluation = str(error), {}, None
            self.show_chosen()
        self.running = self.progress = None
        self.runs += 1
        self.changed.publish(None)

    def _note(self, news: Progress | str | Evaluation | GenretuiError) -> None:
        model = self.running or ""
        match news:
            case str():
                self.running, self.progress = news, None
            case Progress():
                self.progress = news
            case Evaluation():
                score = Score(news.results[0], self._models.settings, news.revision)
                self.scores[model] = score.following(self.scores.get(model))
                self.tried[score.settings, model] = replace(
                    score, result=replace(score.result, predictions=())
                )
                self.failures.pop(model, None)
                self.evaluation, self.problem = self.evaluation or news, None
            case GenretuiError():
                self.failures[model] = str(news)
                self.scores.pop(model, None)
        if model == self._models.chosen and isinstance(news, Evaluation | GenretuiError):
            self.show_chosen()
        self.changed.publish(None)
