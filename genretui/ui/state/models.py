"""The models: which is chosen, and its answers for unlabelled artists.

Their worker also evaluates, and answers the panes' slower questions. After an edit the answers come
first, and the evaluation starts again behind them.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.signal import Signal

from genretui.core.errors import GenretuiError
from genretui.core.settings import Settings, checked_models, voters_of
from genretui.ui.keys import cycled
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.preferences import Preferences
from genretui.ui.state.tasks import Throttle
from genretui.ui.workers.jobs import classify_unlabelled
from genretui.ui.workers.worker import Result, WorkerPool

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis

_DEFAULT_K = 7


class Models:
    def __init__(
        self,
        app: App[Any],
        pool: WorkerPool,
        artists: ArtistList,
        preferences: Preferences,
        pages_read: asyncio.Event,
    ) -> None:
        """Work waits for `pages_read`, and then finds the pages' text in the cache."""
        self.changed: Signal[None] = Signal(app, "models")
        """Another model is chosen, or its answers are new."""
        self.settings = Settings()
        self.names: tuple[str, ...] = ()
        self.predictions = 0
        """How many times it has answered."""
        self.worker = pool.worker(background=True)
        self.pages_read = pages_read
        self._artists, self._preferences = artists, preferences
        self._predicting = Throttle(app, self._predict, ratio=2)
        self._urgent = False
        self.adopt_options()

    def adopt_options(self) -> None:
        self.settings = Settings().parsed(self._preferences.options)
        self.names = checked_models(self._preferences.options.get("models", ""))

    @property
    def chosen(self) -> str:
        """The one whose answers are shown."""
        wanted = (self._preferences.model, "auto", *self.names)
        return next(model for model in wanted if model in self.names)

    @property
    def k(self) -> int:
        """Of the chosen model, or else of the last kNN in the list."""
        return next(filter(None, map(voters_of, (self.chosen, *self.names[::-1]))), _DEFAULT_K)

    def after(self, steps: int) -> str:
        return cycled(self.names, self.chosen, steps)

    def names_with(self, knn: str) -> list[str]:
        """The new kNN takes the place of the old one, though `knn1` stays as a baseline."""
        if knn in self.names:
            return list(self.names)
        movable = [model for model in self.names if (voters_of(model) or 0) > 1]
        if not movable:
            return [*self.names, knn]
        old = self.chosen if self.chosen in movable else movable[-1]
        return [knn if model == old else model for model in self.names]

    async def ask(
        self, question: Callable[["Analysis"], Result], *, urgent: bool = False
    ) -> Result:
        """Of the state of the library that the answers come from.

        A question that the user is waiting for is `urgent`, and the evaluation makes way for it.
        """
        settings = self.settings
        await self.pages_read.wait()
        return await self.worker.run(
            lambda context: question(context.analysis(settings)),
            interruptible=True,
            urgent=urgent,
        )

    def predict(self, *, urgent: bool) -> None:
        self._urgent |= urgent
        self._predicting.request(at_once=urgent)

    async def _predict(self) -> None:
        await self.pages_read.wait()
        settings, model, urgent = self.settings, self.chosen, self._urgent
        answers, self._urgent = [], False
        with suppress(GenretuiError):  # The evaluation reports the same fault.
            if self._artists.pages:
                answers = await self.worker.run(
                    lambda context: classify_unlabelled(context, settings, model), urgent=urgent
                )
        if (settings, model) == (self.settings, self.chosen):
            self.predictions += 1
            self._artists.show_answers({x.artist: x for x in answers}, self._artists.held_out)
            self.changed.publish(None)
