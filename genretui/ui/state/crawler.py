"""The crawl: starting and stopping it, what it has reported, and what it leaves to settle."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Any

from textual.app import App
from textual.signal import Signal

from genretui.core.crawling import Ambiguity, CrawlProgress, DuplicateArtists, Visit
from genretui.core.errors import GenretuiError
from genretui.core.pages import Outcome
from genretui.core.settings import CrawlSettings
from genretui.ui.state.editor import Editor
from genretui.ui.state.preferences import Preferences
from genretui.ui.state.tasks import Throttle, spawn
from genretui.ui.workers import jobs
from genretui.ui.workers.worker import Worker, WorkerPool

Question = Ambiguity | DuplicateArtists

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
        self,
        app: App[Any],
        pool: WorkerPool,
        editor: Editor,
        preferences: Preferences,
        defaults: CrawlSettings,
        ask_contact: Callable[[], Awaitable[None]],
    ) -> None:
        self.changed: Signal[None] = Signal(app, "crawler")
        self.ended: Signal[None] = Signal(app, "ended")
        self.questions_changed: Signal[None] = Signal(app, "questions")
        self.phase = Phase.IDLE
        self.progress = CrawlProgress()
        self.problem: str | None = None
        self.rates: deque[float] = deque(maxlen=_RATES)
        self.log: deque[Visit | str] = deque(maxlen=_LOG_LINES)
        self.failures: deque[Visit] = deque(maxlen=_LOG_LINES)
        self.questions: list[Question] = []
        self.question_about: dict[str, Question] = {}
        self.note_about: dict[str, str] = {}
        """By artist: whom a crawl took it to be, where that may be wrong."""
        self.read_as: set[str] = set()
        """Names that only redirect to another act. A bulk accept leaves them out."""
        self.finding_questions = Throttle(app, self._find_questions, least=2, ratio=8)
        self.defaults = defaults
        self._app, self._pool, self._editor, self._preferences = app, pool, editor, preferences
        self._ask_contact = ask_contact
        self._queue: deque[tuple[Sequence[str], dict[str, Any]]] = deque()
        self._worker: Worker | None = None

    @property
    def settings(self) -> CrawlSettings:
        return self.defaults.parsed(self._preferences.options)

    @property
    def active(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.STOPPING)

    def start(self, artists: Sequence[str] = (), **changes: Any) -> None:
        """For these artists, or for all. `changes` are to the settings, for this crawl alone."""
        self._queue.append((artists, changes))
        if self.active:
            self._app.notify("That will be fetched when this crawl has ended.")
        else:
            self.phase, self.progress, self.problem = Phase.RUNNING, CrawlProgress(), None
            self.rates.clear()
            self.changed.publish(None)
            spawn(self._app, self._run)

    def stop(self) -> None:
        self.phase = Phase.STOPPING
        if self._worker:
            self._worker.stop(gently=True)
        self.changed.publish(None)

    async def _run(self) -> None:
        try:
            while self._queue and self.phase is Phase.RUNNING:
                await self._crawl(*self._queue.popleft())
        except GenretuiError as error:
            self.phase, self.problem = Phase.FAILED, str(error)
            raise
        finally:
            self._queue.clear()
            ends = {Phase.RUNNING: Phase.DONE, Phase.STOPPING: Phase.STOPPED}
            self.phase = ends.get(self.phase, self.phase)
            self.changed.publish(None)
            self.ended.publish(None)

    async def _crawl(self, artists: Sequence[str], changes: dict[str, Any]) -> None:
        await self._editor.edits_made()
        await self._ensure_contact(replace(self.settings, **changes), artists)
        if self.phase is not Phase.RUNNING:
            return
        settings = replace(self.settings, **changes)
        if settings.retry:
            self.failures.clear()
        self._worker = self._pool.worker(background=True, writes=True)
        try:
            self.progress = await self._worker.run(
                lambda context: jobs.crawl(context, settings, artists),
                self._note,
            )
        finally:
            self._worker.stop(gently=True)
        if self.progress.offline:
            raise GenretuiError("No host could be reached. Check the network, then crawl again.")
        if self.progress.problem:
            raise GenretuiError(self.progress.problem)

    async def _ensure_contact(self, settings: CrawlSettings, artists: Sequence[str]) -> None:
        if settings.contact or not await self._editor.worker.run(
            lambda context: jobs.needs_contact(context, settings, artists)
        ):
            return
        await self._ask_contact()
        if not self.settings.contact:
            raise GenretuiError("Wikipedia and MusicBrainz require a contact. c asks again.")

    def _note(self, progress: CrawlProgress) -> None:
        self.progress = progress
        self.rates.append(progress.rate)
        self.log.extend((*progress.visits, *progress.notices))
        self.failures.extend(visit for visit in progress.visits if visit.outcome in FAILURES)
        self.changed.publish(None)

    async def _find_questions(self) -> None:
        try:
            questions, notes, self.read_as = await self._editor.worker.run(jobs.open_questions)
        except GenretuiError:
            return  # The crawl, or reading the library, reports the same fault.
        if (questions, notes) != (self.questions, self.note_about):
            self.questions, self.note_about = questions, notes
            self.question_about = {
                name: each
                for each in reversed(questions)
                for name in (each.artists if isinstance(each, DuplicateArtists) else [each.artist])
            }
            self.questions_changed.publish(None)
