"""One run of the app on one library: joins the parts of the state, and keeps them in step."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from genretui import api
from genretui.core.settings import CrawlSettings, voters_of
from genretui.ui.state import options
from genretui.ui.state.crawler import Crawler, Phase
from genretui.ui.state.editor import Editor
from genretui.ui.state.evaluator import Evaluator, Score
from genretui.ui.state.explorer import Explorer
from genretui.ui.state.hub import Hub, Topic
from genretui.ui.state.pacer import Pacer
from genretui.ui.state.preferences import Preferences, load_preferences, save_preferences
from genretui.ui.state.roster import Roster
from genretui.ui.state.view import Answers, View

_DEFAULT_K = 7
_NO_ANSWERS: Answers = {}


@dataclass(frozen=True)
class Launch:
    """What the app is opened on."""

    library: Path
    preferences: Path | None = None
    """Where settings are remembered; None forgets them."""
    crawl: CrawlSettings = field(default_factory=CrawlSettings)
    notice: str | None = None
    """Marks the demo: shown throughout, and the crawl starts by itself."""
    theme: str | None = None


class Session:
    def __init__(self, launch: Launch, hub: Hub) -> None:
        self.launch = launch
        self.hub = hub
        path = launch.preferences
        self.preferences = load_preferences(path) if path else Preferences()
        self.preferences.options = options.usable(self.preferences.options)
        self.view = View()
        self.library = api.Library(launch.library, create=True)
        self.background = api.Background(launch.library)
        self.roster = Roster(self.library, hub)
        self.editor = Editor(self.background, hub, self._catch_up)
        self.evaluator = Evaluator(self.background, hub, self.roster)
        self.explorer = Explorer(self.background, hub, self.roster, lambda: self.evaluator.settings)
        self.crawler = Crawler(self.background, hub, self._crawl_settings)
        self._questions = Pacer(self._find_questions, least=2, ratio=8)
        self._queued_crawls: list[Callable[[], None]] = []
        self._hurried = True
        """Whether the user is waiting for the next results, so that no rest comes first."""
        self._adopt_options()

    def start(self) -> None:
        """Called once the first frame is drawn, so that no worker delays it."""
        self.hub.subscribe(Topic.ARTISTS, self._library_changed)
        self.hub.subscribe(Topic.SNAPSHOT, self._snapshot_taken)
        self.hub.spawn(self.explorer.snapshots.run)
        self.hub.spawn(self._questions.run)
        self.roster.start()
        self.evaluator.start()
        self._library_changed(Topic.ARTISTS)

    def close(self) -> None:
        self.background.close()
        self.library.close()

    @property
    def model(self) -> str:
        """The one whose answers are shown."""
        models = self.evaluator.models
        return self.preferences.model if self.preferences.model in models else models[0]

    @property
    def score(self) -> Score | None:
        return self.evaluator.scores.get(self.model)

    @property
    def answers(self) -> Answers:
        return self.score.answers if self.score else _NO_ANSWERS

    @property
    def k(self) -> int:
        """Of the chosen model, or else of the last kNN in the list."""
        models = (self.model, *reversed(self.evaluator.models))
        return next(filter(None, map(voters_of, models)), _DEFAULT_K)

    def choose_model(self, model: str) -> None:
        self.preferences.model = model
        self.remember()
        self.hub.publish(Topic.RESULTS)

    def turn_model(self, steps: int) -> None:
        models = self.evaluator.models
        self.choose_model(models[(models.index(self.model) + steps) % len(models)])

    def set_k(self, k: int) -> None:
        """The new kNN takes the place of the old one, though `knn1` stays as a baseline."""
        models, new = list(self.evaluator.models), f"knn{max(k, 1)}"
        if new not in models:
            movable = [model for model in models if (voters_of(model) or 0) > 1]
            if movable:
                models[models.index(self.model if self.model in movable else movable[-1])] = new
            else:
                models.append(new)
        self.preferences.model = new
        self.set_options({options.MODELS.name: ", ".join(models)})

    def set_options(self, typed: Mapping[str, str]) -> None:
        """Raises OptionError, and changes nothing, if one cannot be used."""
        options.parsed((*options.ANALYSIS, *options.CRAWL), typed)
        merged = self.preferences.options | dict(typed)
        self.preferences.options = {name: x.strip() for name, x in merged.items() if x.strip()}
        self.remember()
        before = self.evaluator.settings, self.evaluator.models
        self._adopt_options()
        if before != (self.evaluator.settings, self.evaluator.models):
            self.evaluate(new_snapshot=before[0] != self.evaluator.settings)
        self.hub.publish(Topic.RESULTS | Topic.VIEW)

    def set_view(self, view: View) -> None:
        self.view = view
        self.hub.publish(Topic.VIEW)

    def show_only(self, kind: str, names: frozenset[str] | None = None) -> None:
        query = self.view.query if names is None else ""
        self.set_view(replace(self.view, query=query, kind=kind, names=names))

    def undo(self) -> None:
        """The cursor goes to an artist that it brings back."""
        before = self.roster.by_name

        def show_restored() -> None:
            if restored := self.roster.by_name.keys() - before.keys():
                self.roster.select(min(restored))

        self.editor.undo(show_restored)

    def remember(self) -> None:
        if self.launch.preferences:
            save_preferences(self.preferences, self.launch.preferences)

    def evaluate(self, *, new_snapshot: bool = False) -> None:
        """Now, however slow the last run was."""
        self.evaluator.paused = False
        if new_snapshot or self.explorer.snapshots.busy:
            # The evaluation follows, and finds the pages' text in the cache.
            self._hurried = True
            self.explorer.snapshots.request(at_once=True)
        else:
            self.evaluator.request(at_once=True)

    def crawl(
        self,
        artists: Sequence[str],
        ask_contact: Callable[[], Awaitable[None]],
        changes: Mapping[str, Any],
    ) -> None:
        async def work() -> None:
            await self.editor.edits_made()
            known = self.preferences.contact_asked or self._crawl_settings().contact
            ask = None if known else ask_contact
            try:
                await self.crawler.run(artists, ask, changes)
            finally:
                self.hub.spawn(self._after_crawl)

        if self.crawler.active:
            self._queued_crawls.append(partial(self.crawl, artists, ask_contact, changes))
            self.hub.tell("That will be fetched when this crawl has ended.")
        else:
            self.crawler.begin()
            self.hub.spawn(work)

    async def _after_crawl(self) -> None:
        if self.crawler.phase is not Phase.DONE:
            self._queued_crawls.clear()
        elif self._queued_crawls:
            self._queued_crawls.pop(0)()
        await self._catch_up()
        if self.evaluator.out_of_date:
            self.evaluate()

    async def _catch_up(self) -> None:
        """After the user's own change, whose results should not wait out a rest."""
        await self.roster.catch_up()
        self._hurried = True
        self.explorer.snapshots.request(at_once=True)
        self._questions.request(at_once=True)

    def _library_changed(self, _: Topic) -> None:
        self.explorer.snapshots.request()
        self._questions.request()

    def _snapshot_taken(self, _: Topic) -> None:
        self.evaluator.request(at_once=self._hurried)
        self._hurried = self._hurried and self.explorer.snapshots.due

    async def _find_questions(self) -> None:
        if self.roster.artists or self.crawler.questions:
            await self.crawler.find_questions()

    def _adopt_options(self) -> None:
        self.evaluator.settings = options.settings_from(self.preferences.options)
        self.evaluator.models = options.models_from(self.preferences.options)

    def _crawl_settings(self) -> CrawlSettings:
        return options.crawl_settings_from(self.preferences.options, self.launch.crawl)
