"""The app: one session, its main screen, and what belongs to neither of them."""

import gc
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Literal

from textual.app import SystemCommand
from textual.screen import Screen

from genretui.core.settings import checked_choice
from genretui.ui import dialogs
from genretui.ui.drawing.cells import span
from genretui.ui.drawing.palette import DARK, LIGHT, THEMES
from genretui.ui.keys import declared, key_names
from genretui.ui.screen import PANES, MainScreen
from genretui.ui.state.hub import Hub, Topic
from genretui.ui.state.session import Launch, Session
from genretui.ui.typeahead import OrderlyApp

Next = Literal["demo"]
"""What to open once the app has ended."""


class GenreApp(OrderlyApp[Next]):
    """Close its `session` when it has ended."""

    TITLE = "genretui"
    CSS_PATH = "app.tcss"
    NOTIFICATION_TIMEOUT = 4

    def __init__(self, launch: Launch) -> None:
        super().__init__()
        theme = launch.theme and checked_choice(launch.theme, THEMES, "theme")
        self.session = Session(launch, Hub(self))
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        remembered = self.session.preferences.theme
        self.theme = theme or (remembered if remembered in THEMES else DARK.name)
        self._quitting = False

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.session)
        return self.main

    def on_ready(self) -> None:
        # What exists now lasts as long as the app, and scanning it again would hold up keys.
        gc.freeze()
        gc.enable()
        # Threads read the library and the workers' replies; by default each holds a key for 5 ms.
        sys.setswitchinterval(0.001)
        self.watch(self, "theme", self._remember_theme, init=False)
        self.session.start()
        if self.session.launch.notice:
            dialogs.crawling.start_crawl(self, self.session)

    def _remember_theme(self, theme: str) -> None:
        self.session.preferences.theme = theme
        self.session.remember()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Change the theme", "", self.action_change_theme)
        if screen is not self.main:
            return
        yield from self._commands(MainScreen, None)
        for pane in PANES if self.session.roster.artists else [type(self.main.pane)]:
            yield from self._commands(pane, pane.NAME)

    def _commands(self, owner: type, pane: str | None) -> Iterator[SystemCommand]:
        for binding in declared(owner):
            keys = " or ".join(key_names(binding))
            run = partial(self._run_command, pane, binding.action)
            yield SystemCommand(binding.tooltip, f"{keys}, in {pane}" if pane else keys, run)

    async def _run_command(self, pane: str | None, action: str) -> None:
        if pane and pane != self.main.pane.NAME:
            self.main.action_show(pane)
        await self.run_action(action, self.main.pane if pane else self.main)

    def action_help(self) -> None:
        from genretui.ui.dialogs.help import Help
        from genretui.ui.manual import sections

        self.push_screen(Help(sections(self.main.pane.NAME)))

    def action_toggle_theme(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_open_demo(self) -> None:
        self.exit("demo")

    async def action_quit(self) -> None:
        """At once, unless that would lose an edit or an export."""
        editor = self.session.editor
        if not editor.unfinished:
            self.exit()
        elif self._quitting:
            self.exit(return_code=1, message=span(f"Quit while {editor.unfinished[0]}."))
        else:
            self._quitting, editor.failure = True, None
            self.session.hub.tell(
                f"Still {editor.unfinished[0]}. Press q again to quit without it."
            )
            self.session.hub.subscribe(Topic.ACTIVITY, self._quit_if_finished)

    def _quit_if_finished(self, _: Topic) -> None:
        editor = self.session.editor
        if self._quitting and not editor.unfinished:
            self._quitting = False
            failure = span(str(editor.failure)) if editor.failure else None
            self.exit(return_code=int(bool(failure)), message=failure)
