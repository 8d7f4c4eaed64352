"""The live evaluation: one run at a time, on a snapshot, a model after another."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from time import monotonic

from genretui import api
from genretui.core.errors import GenretuiError, NotEnoughDataError
from genretui.core.progress import Progress
from genretui.core.results import Comparison, Evaluation, ModelResult
from genretui.core.settings import Settings
from genretui.ui.state.hub import Hub, Topic
from genretui.ui.state.pacer import Pacer
from genretui.ui.state.roster import Roster

SLOW_SECONDS = 10
"""After a run longer than this, results wait to be asked for."""


@dataclass(frozen=True)
class Score:
    """All that one model found in one run."""

    result: ModelResult
    answers: Mapping[str, "api.Answer"]
    settings: Settings
    revision: int
    change: float | None
    """In the headline, since the options were last different."""

    @property
    def headline(self) -> float:
        """Accuracy, or under multi-label micro-F1."""
        return self.result.accuracy if self.result.confusion else self.result.micro_f1


class Evaluator:
    def __init__(self, background: "api.Background", hub: Hub, roster: Roster) -> None:
        self.settings = Settings()
        self.models: tuple[str, ...] = ()
        self.scores: dict[str, Score] = {}
        self.failures: dict[str, str] = {}
        """By model, why it has no score."""
        self.evaluation: Evaluation | None = None
        """The latest, for what is true of all the models: who was evaluated, and cautions."""
        self.comparisons: tuple[Comparison, ...] = ()
        self.problem: str | None = None
        self.running: str | None = None
        """The model being evaluated."""
        self.progress: Progress | None = None
        self.runs = 0
        self.paused = False
        """Stopped by the user, or too slow to follow every change."""
        self._background = background
        self._hub = hub
        self._roster = roster
        self._pacer = Pacer(self._run)
        self.worker = self._new_worker()
        """Also answers the other slow questions, from the snapshot that it evaluated."""

    def start(self) -> None:
        self._hub.spawn(self._pacer.run, replacing="evaluation")

    def request(self, *, at_once: bool) -> None:
        if not self.paused:
            self._pacer.request(at_once=at_once)

    def stop(self) -> None:
        self.worker.stop()
        self.worker = self._new_worker()
        self.paused = True
        self.running = self.progress = None
        self._pacer = Pacer(self._run)
        self.start()
        self._hub.publish(Topic.ACTIVITY)

    @property
    def out_of_date(self) -> bool:
        now = (self._roster.revision, self.settings)
        shown = (self.scores[model] for model in self.models if model in self.scores)
        return any(score.revision < now[0] or score.settings != now[1] for score in shown)

    async def _run(self) -> None:
        started = monotonic()
        try:
            await self._evaluate(self.settings, self.models)
            self.problem = None
        except GenretuiError as error:
            self.problem = str(error)
            self.scores, self.evaluation = {}, None
        self.running = self.progress = None
        self.runs += 1
        self.paused = monotonic() - started > SLOW_SECONDS and self.problem is None
        self._hub.publish(Topic.RESULTS | Topic.ACTIVITY)

    async def _evaluate(self, settings: Settings, models: tuple[str, ...]) -> None:
        if not self._roster.pages:
            raise NotEnoughDataError("No artist has a page yet.")
        self._begin(models[0])
        await self.worker.run(api.Jobs.snapshot, settings)
        for model in models:
            if settings != self.settings:
                return
            self._begin(model)
            await self._score(settings, model)
            self._hub.publish(Topic.RESULTS)
        if scored := [model for model in models if model in self.scores]:
            self.evaluation = await self.worker.run(api.Jobs.evaluate, settings, scored)
            self.comparisons = self.evaluation.comparisons
        else:
            raise GenretuiError(self.failures[models[0]])

    async def _score(self, settings: Settings, model: str) -> None:
        """One model's failure, such as divergence, leaves the others standing."""
        try:
            evaluation = await self.worker.run(api.Jobs.evaluate, settings, [model])
            answers = await self.worker.run(api.Jobs.answers, settings, model)
        except GenretuiError as error:
            self.failures[model] = str(error)
            self.scores.pop(model, None)
            return
        score = Score(evaluation.results[0], answers, settings, evaluation.revision, None)
        self.scores[model] = replace(score, change=_change(self.scores.get(model), score))
        self.failures.pop(model, None)
        self.evaluation = evaluation
        self.problem = None

    def _begin(self, model: str) -> None:
        self.running, self.progress = model, None
        self._hub.publish(Topic.ACTIVITY)

    def _new_worker(self) -> "api.Worker[api.Jobs]":
        worker = self._background.worker(api.Jobs)
        worker.on_progress = self._show_progress
        return worker

    def _show_progress(self, progress: Progress) -> None:
        if self.running:
            self.progress = progress
            self._hub.publish(Topic.ACTIVITY)


def _change(old: Score | None, new: Score) -> float | None:
    if old is None or old.revision != new.revision:
        return None
    if old.settings.multi_label != new.settings.multi_label:
        return None
    return old.change if old.settings == new.settings else new.headline - old.headline
