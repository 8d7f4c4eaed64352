"""The crawl: starting and stopping it, what it has reported, and what it leaves to settle."""

from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

from genretui import api
from genretui.core.crawling import Ambiguity, CrawlProgress, Twins, Visit
from genretui.core.errors import GenretuiError
from genretui.core.pages import Outcome
from genretui.core.settings import CrawlSettings
from genretui.ui.state.hub import Hub, Topic

FAILURES = (Outcome.FAILED, Outcome.RETRY, Outcome.BARRED)
_LOG_LINES = 5_000
_RATES = 200


class Phase(StrEnum):
    IDLE = "idle"
    RUNNING = "running"
    STOPPING = "stopping"
    STOPPED = "stopped"
    DONE = "done"
    FAILED = "failed"


class Crawler:
    def __init__(
        self, background: "api.Background", hub: Hub, settings: Callable[[], CrawlSettings]
    ) -> None:
        self.phase = Phase.IDLE
        self.progress = CrawlProgress()
        self.problem: str | None = None
        self.rates: deque[float] = deque(maxlen=_RATES)
        self.log: deque[Visit | str] = deque(maxlen=_LOG_LINES)
        self.failures: deque[Visit] = deque(maxlen=_LOG_LINES)
        self.questions: list[Ambiguity | Twins] = []
        self.settings = settings
        self._background = background
        self._hub = hub
        self._worker: api.Worker[api.Jobs] | None = None
        self._reader = background.worker(api.Jobs)

    @property
    def active(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.STOPPING)

    def begin(self) -> None:
        self.phase, self.progress, self.problem = Phase.RUNNING, CrawlProgress(), None
        self.rates.clear()
        self._hub.publish(Topic.CRAWL)

    async def run(
        self,
        artists: Sequence[str],
        before_going_out: Callable[[], Awaitable[None]] | None,
        changes: Mapping[str, Any],
    ) -> None:
        """After `begin`. No artists means all; `changes` are to the settings, for this crawl."""
        try:
            planned = replace(self.settings(), **changes)
            going_out = (
                await self._reader.run(api.Jobs.leaves_loopback, planned)
                if before_going_out
                else False
            )
            if before_going_out and going_out and self.phase is Phase.RUNNING:
                await before_going_out()
            if self.phase is Phase.RUNNING:
                await self._crawl(replace(self.settings(), **changes), artists)
        except GenretuiError as error:
            self.phase, self.problem = Phase.FAILED, str(error)
            raise
        finally:
            ends = {Phase.RUNNING: Phase.DONE, Phase.STOPPING: Phase.STOPPED}
            self.phase = ends.get(self.phase, self.phase)
            self._hub.publish(Topic.CRAWL)

    def stop(self) -> None:
        self.phase = Phase.STOPPING
        if self._worker:
            self._worker.stop()
        self._hub.publish(Topic.CRAWL)

    async def find_questions(self) -> None:
        try:
            questions = await self._reader.run(api.Jobs.questions)
        except GenretuiError:
            return  # The crawl, or reading the library, reports the same fault.
        if questions != self.questions:
            self.questions = questions
            self._hub.publish(Topic.QUESTIONS)

    def question_about(self, name: str) -> Ambiguity | Twins | None:
        return next((each for each in self.questions if name in names_in(each)), None)

    async def _crawl(self, settings: CrawlSettings, artists: Sequence[str]) -> None:
        if settings.retry:
            self.failures.clear()
        self._worker = self._background.worker(api.Jobs, gentle=True)
        self._worker.on_progress = self._note
        try:
            self.progress = await self._worker.run(api.Jobs.crawl, settings, artists)
        finally:
            self._worker.stop()
        if self.progress.offline:
            raise GenretuiError("No host could be reached. Check the network, then crawl again.")

    def _note(self, progress: CrawlProgress) -> None:
        self.progress = progress
        self.rates.append(progress.rate)
        self.log.extend((*progress.visits, *progress.notices))
        self.failures.extend(visit for visit in progress.visits if visit.outcome in FAILURES)
        self._hub.publish(Topic.CRAWL)


def names_in(question: Ambiguity | Twins) -> tuple[str, ...]:
    return question.artists if isinstance(question, Twins) else (question.artist,)
