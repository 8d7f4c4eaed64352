"""What the command palette finds: commands, artists, genres and options."""

from collections.abc import Callable, Iterator
from functools import partial
from heapq import nsmallest
from typing import TYPE_CHECKING, NamedTuple, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from genretui.core.names import printable, search_key
from genretui.core.settings import CrawlSettings, Settings
from genretui.ui.dialogs.options import MODELS, AnalysisOptions, CrawlOptions
from genretui.ui.keys import declared, key_names
from genretui.ui.screen import GLOBAL_KEYS, PANES

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp

_SHOWN = 40
_CURSOR_KEYS = ("left", "right", "up", "down", "enter", "tab", "shift+tab", "escape")
_FIRST = ("crawl", "review", "accept_all", "relabel", "add", "import_path", "export", "options")


class _Found(NamedTuple):
    title: str
    detail: str
    run: Callable[[], object]


class Finder(Provider):
    @property
    def _app(self) -> "GenreApp":
        return cast("GenreApp", self.app)

    async def startup(self) -> None:
        self._commands = list(self._find_commands()) if self.screen is self._app.main else []
        self._commands.append(_Found("Change the theme", "", self.app.action_change_theme))
        others = self._find_others() if self.screen is self._app.main else ()
        self._everything = [(search_key(x.title), x) for x in (*self._commands, *others)]

    async def discover(self) -> Hits:
        for found in self._commands:
            yield DiscoveryHit(found.title, found.run, help=found.detail)

    async def search(self, query: str) -> Hits:
        """A title must hold every word. The best is the query itself, then one that starts so."""
        wanted = search_key(query.strip())
        words = wanted.split()
        matches = (
            ((key != wanted, not key.startswith(wanted), f" {wanted}" not in key, order), found)
            for order, (key, found) in enumerate(self._everything)
            if all(word in key for word in words)
        )
        for rank, (_, found) in enumerate(nsmallest(_SHOWN, matches)):
            title = Content(printable(found.title))
            yield Hit(1 - rank / _SHOWN, title, found.run, text=title.plain, help=found.detail)

    def _find_commands(self) -> Iterator[_Found]:
        """The main ones first. Keys that only move a cursor are left out."""
        main = self._app.main
        everywhere = [each for keys in GLOBAL_KEYS.values() for each in keys]
        everywhere.sort(key=lambda x: _FIRST.index(x.action) if x.action in _FIRST else len(_FIRST))
        panes = PANES if self._app.artists.all else [type(main.pane)]
        in_panes = [(each.NAME, binding) for each in panes for binding in declared(each)]
        for pane, binding in [("", binding) for binding in everywhere] + in_panes:
            possible = pane or "app." in binding.action or main.check_action(binding.action, ())
            if possible and binding.key.split(",")[0] not in _CURSOR_KEYS:
                keys = " or ".join(key_names(binding))
                run = partial(self._run, pane, binding.action)
                yield _Found(binding.tooltip, f"{keys}, in {pane}" if pane else keys, run)

    def _find_others(self) -> Iterator[_Found]:
        artists = self._app.artists
        for genre in artists.genre_ranks:
            yield _Found(genre, "Genre: list its artists", partial(self._list, genre))
        forms = (
            (AnalysisOptions, (MODELS, *Settings.options())),
            (CrawlOptions, CrawlSettings.options()),
        )
        for form, options in forms:
            for option in options:
                if option.in_form:
                    run = partial(self._open, form, option.name)
                    yield _Found(option.label, f"Option: {option.help}", run)
        for artist in artists.all:
            yield _Found(artist.name, "Artist", partial(self._go_to, artist.name))

    async def _run(self, pane: str, action: str) -> None:
        main = self._app.main
        if pane and pane != main.pane.NAME:
            main.action_show(pane)
        await self.app.run_action(action, main.pane if pane else main)

    def _list(self, genre: str) -> None:
        self._app.artists.show_genre(genre)
        self._app.main.action_show("Artists")

    def _open(self, form: type[AnalysisOptions | CrawlOptions], option: str) -> None:
        self.app.push_screen(dialog := form())
        dialog.first_field = option

    def _go_to(self, name: str) -> None:
        self._app.artists.reveal(name)
        self._app.main.action_show("Artists")
