"""The app. It owns the state, keeps its parts in step, and outlives every screen."""

import asyncio
import gc
import signal
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal

from textual.binding import Binding
from textual.command import CommandPalette
from textual.notifications import SeverityLevel

from genretui.core.errors import GenretuiError
from genretui.core.names import printable
from genretui.core.options import checked_choice
from genretui.core.settings import CrawlSettings
from genretui.library.store import Library
from genretui.ui.dialogs.crawling import contact_form
from genretui.ui.keys import key_name
from genretui.ui.screen import MainScreen
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.crawler import Crawler
from genretui.ui.state.editor import Editor
from genretui.ui.state.evaluator import Evaluator
from genretui.ui.state.models import Models
from genretui.ui.state.neighbours import NeighbourService
from genretui.ui.state.preferences import Preferences
from genretui.ui.theme import DARK, LIGHT, THEMES, Palette
from genretui.ui.typeahead import OrderlyApp
from genretui.ui.widgets.text import span
from genretui.ui.workers.worker import WorkerPool

Next = Literal["demo"]
"""What to open once the app has ended."""
_ERROR_SECONDS = 10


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


class GenreApp(OrderlyApp[Next]):
    TITLE = "genretui"
    CSS_PATH = "app.tcss"
    NOTIFICATION_TIMEOUT = 4

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        theme = launch.theme and checked_choice(launch.theme, THEMES, "theme")
        self.launch = launch
        self.preferences = preferences = Preferences.load(launch.preferences)
        self.library = Library(launch.library, create=True)
        """For small reads, which never wait for a writer. All else is done by workers."""
        self.pool = pool = WorkerPool(launch.library)
        self.artists = artists = ArtistList(self, self.library, preferences)
        self.editor = Editor(self, pool, artists)
        self.neighbours = NeighbourService(self, pool, artists, lambda: self.models.settings)
        self.models: Models = Models(self, pool, artists, preferences, self.neighbours.pages_read)
        self.evaluator = Evaluator(self, artists, self.models)
        self.crawler = Crawler(
            self, pool, self.editor, preferences, launch.crawl, self._ask_contact
        )
        artists.wanted_pages = self.crawler.settings.pages
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme or (preferences.theme if preferences.theme in THEMES else DARK.name)
        self._quitting = False

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen()
        return self.main

    def on_load(self) -> None:
        """SIGTERM and SIGHUP quit as a key would, so the terminal is restored and workers end."""
        if sys.platform != "win32" and not self.is_headless:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) != signal.SIG_IGN:
                    quit_now = partial(self.exit, return_code=128 + number)
                    asyncio.get_running_loop().add_signal_handler(number, quit_now)

    async def on_ready(self) -> None:
        """The first frame is drawn, so nothing can delay it now."""
        self.watch(self, "theme", self._remember_theme, init=False)
        self.artists.reloaded.subscribe(self, self._follow_library)
        self.editor.edited.subscribe(self, self._follow_at_once)
        self.crawler.ended.subscribe(self, self._follow_crawl)
        self.artists.watch_library()
        self._follow_library()
        if self.launch.notice:
            self.crawler.start()
        await self.main.mount_the_rest()
        gc.freeze()  # What exists now lasts, and scanning it again would hold up keys.
        self.takes_keys.set()

    async def on_unmount(self) -> None:
        await asyncio.shield(self.pool.close())
        self.library.close()

    def _follow_library(self, _: None = None) -> None:
        """Each part rests between runs, so that a crawl cannot keep it busy."""
        self.neighbours.refreshing.request()
        self.models.predict(urgent=False)
        self.evaluator.request()
        if self.artists.all or self.crawler.questions:
            self.crawler.finding_questions.request()

    def _follow_at_once(self, _: None = None) -> None:
        """After the user's own change, whose results should not wait out a rest."""
        self.evaluator.restart(after_edit=True)
        self.models.predict(urgent=True)
        self.neighbours.refreshing.request(at_once=True)
        self.crawler.finding_questions.request(at_once=True)

    async def _follow_crawl(self, _: None) -> None:
        await self.artists.catch_up()
        self.evaluator.paused &= not self.evaluator.out_of_date
        self._follow_at_once()

    def choose_model(self, model: str) -> None:
        self.preferences.model = model
        self.preferences.save()
        self.artists.answers = {}
        self.evaluator.show_chosen()
        self.models.predict(urgent=True)
        self.models.changed.publish(None)

    def set_options(self, typed: Mapping[str, str]) -> None:
        """Raises OptionError, and changes nothing, if one cannot be used."""
        self.preferences.options = self.preferences.options_with(typed)
        self.preferences.save()
        self.artists.wanted_pages = self.crawler.settings.pages
        settings, names = self.models.settings, self.models.names
        self.models.adopt_options()
        if settings != self.models.settings:
            self.neighbours.pages_read.clear()
            self.neighbours.refreshing.request(at_once=True)
        if (settings, names) != (self.models.settings, self.models.names):
            self.evaluator.restart()
            self.choose_model(self.models.chosen)

    async def _ask_contact(self) -> None:
        await self.push_screen_wait(contact_form(self.set_options))

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """An action that cannot be done says why."""
        try:
            return await super().run_action(*args, **kwargs)
        except GenretuiError as error:
            self.notify(str(error), severity="warning")
            return True

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Notices quote outside text, which must never be read as markup."""
        message = "\n".join(map(printable, message.split("\n")))
        timeout = _ERROR_SECONDS if severity == "error" else timeout
        super().notify(message, title=title, severity=severity, timeout=timeout, markup=markup)

    def copy_to_clipboard(self, text: str) -> None:
        """By OSC 52, which works over SSH but never reports whether it worked."""
        super().copy_to_clipboard(text)
        self.notify("Sent to the clipboard, if the terminal allows it.")

    def get_key_display(self, binding: Binding) -> str:
        return key_name(binding.key)

    def refresh_css(self, animate: bool = True) -> None:
        """Text is drawn again once the palette has the new theme's colours."""
        super().refresh_css(animate)
        for screen in self.screen_stack:
            for palette in screen.query(Palette):
                palette.load()
            for widget in screen.query("*"):
                widget.notify_style_update()
                widget.refresh()

    def _remember_theme(self, theme: str) -> None:
        self.preferences.theme = theme
        self.preferences.save()

    def action_command_palette(self) -> None:
        from genretui.ui.finder import Finder

        if not isinstance(self.screen, CommandPalette):
            prompt = "A command, artist, genre or option…"
            self.push_screen(CommandPalette([Finder], placeholder=prompt))

    def action_help(self) -> None:
        from genretui.ui import manual
        from genretui.ui.dialogs.help import Help

        self.push_screen(Help(manual.sections(self.main.pane.NAME)))

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_open_demo(self) -> None:
        self.exit("demo")

    async def action_quit(self) -> None:
        """At once, unless that would lose an edit or an export."""
        editor = self.editor
        if not editor.unfinished:
            self.exit()
        elif self._quitting:
            self.exit(return_code=1, message=span(f"Quit while {editor.unfinished[0]}."))
        else:
            self._quitting, editor.failure = True, None
            self.notify(f"Still {editor.unfinished[0]}. Press q again to quit without it.")
            editor.changed.subscribe(self, self._quit_if_finished)

    def _quit_if_finished(self, _: None) -> None:
        if self._quitting and not self.editor.unfinished:
            self._quitting = False
            failure = span(str(self.editor.failure)) if self.editor.failure else None
            self.exit(return_code=int(bool(failure)), message=failure)
