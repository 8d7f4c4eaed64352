"""Neighbours on demand, however long a new snapshot takes.

Two workers take turns: one answers from the old snapshot while the other makes the new one.
"""

from collections.abc import Callable
from contextlib import suppress

from genretui import api
from genretui.core.errors import GenretuiError, NotFoundError
from genretui.core.progress import Progress
from genretui.core.results import Neighbourhood
from genretui.core.settings import Settings
from genretui.ui.state.hub import Hub, Topic
from genretui.ui.state.pacer import Pacer
from genretui.ui.state.roster import Roster

_REMEMBERED = 500


class Explorer:
    def __init__(
        self,
        background: "api.Background",
        hub: Hub,
        roster: Roster,
        settings: Callable[[], Settings],
    ) -> None:
        self.progress: Progress | None = None
        self.problem: str | None = None
        self.snapshots = Pacer(self._take_snapshot, ratio=2)
        self._hub = hub
        self._roster = roster
        self._wanted_settings = settings
        self._settings: Settings | None = None
        self._known: dict[tuple[str, int, bool], Neighbourhood] = {}
        self._answering = background.worker(api.Jobs, urgent=True)
        self._spare = background.worker(api.Jobs, urgent=True)
        self._answering.on_progress = self._spare.on_progress = self._show_progress

    async def neighbours(self, name: str, k: int, among_all: bool) -> Neighbourhood | None:
        """None until there is a snapshot that has the artist."""
        question, known = (name, k, among_all), self._known
        if self._settings and question not in known:
            with suppress(NotFoundError):
                job = api.Jobs.neighbours
                known[question] = await self._answering.run(job, self._settings, *question)
            if len(known) > _REMEMBERED:
                del known[next(iter(known))]
        return known.get(question)

    async def _take_snapshot(self) -> None:
        self.problem = None
        try:
            if self._roster.pages:
                await self._swap_in(self._wanted_settings())
        except GenretuiError as error:
            self.problem = str(error)
        if self.problem or not self._roster.pages:
            self._settings, self._known = None, {}
        self.progress = None
        self._hub.publish(Topic.SNAPSHOT | Topic.ACTIVITY)

    async def _swap_in(self, settings: Settings) -> None:
        await self._spare.run(api.Jobs.snapshot, settings)
        # The first question about a labelled or an unlabelled artist builds an index.
        samples = {
            bool(artist.genres): artist.name for artist in self._roster.artists if artist.pages
        }
        for name in samples.values():
            with suppress(NotFoundError):
                await self._spare.run(api.Jobs.neighbours, settings, name, 1, False)
        self._answering, self._spare = self._spare, self._answering
        replaced, self._settings, self._known = self._settings, settings, {}
        if replaced:
            await self._spare.run(api.Jobs.forget)

    def _show_progress(self, progress: Progress) -> None:
        if self.snapshots.busy:
            self.progress = progress
            self._hub.publish(Topic.ACTIVITY)
