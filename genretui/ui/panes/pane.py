"""What the panes share. A new pane is one subclass, and one line in `screen.PANES`."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.signal import Signal
from textual.widget import Widget
from textual.widgets import Static

from genretui.core.errors import GenretuiError
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.lines import Listing
from genretui.ui.widgets.table import Table
from genretui.ui.widgets.text import hint, span

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp


class Place(IntEnum):
    """Where a pane goes on a large terminal, in the order that the grid fills.

    On a small one, a `LOWER` pane has the screen to itself, and others stand beside the list.
    """

    LIST = 0
    UPPER = 1
    LOWER = 2
    CORNER = 3


class Pane(Widget):
    NAME: ClassVar[str]
    PLACE: ClassVar[Place] = Place.LOWER

    app: "GenreApp"

    def __init__(self) -> None:
        super().__init__()
        self.add_class(f"-{self.PLACE.name.lower()}")
        self.artists = self.app.artists
        self._stale = True
        self._titles = ("", "")

    def signals(self) -> Iterable[Signal[None]]:
        """The changes of state after which it must `reload`."""
        return ()

    def reload(self) -> None:
        """Show the present state. It is not called while the pane is hidden."""

    def heading(self) -> str:
        return self.NAME

    def caption(self) -> str:
        """Shown in the bottom border."""
        return ""

    def as_text(self) -> str:
        """What `y` copies."""
        raise NotImplementedError

    @property
    def focus_target(self) -> Widget:
        return next((each for each in self.children if each.can_focus), self)

    def on_mount(self) -> None:
        for signal in self.signals():
            signal.subscribe(self, self.invalidate, immediate=True)
        self.app.theme_changed_signal.subscribe(self, self.invalidate)

    def reveal(self, shown: bool) -> None:
        self.display = shown
        if self.is_mounted:
            self._catch_up()

    def invalidate(self, _: object = None) -> None:
        """Reload soon, and once however often it is asked for."""
        if not self._stale:
            self._stale = True
            self.call_later(self._catch_up)

    def _catch_up(self) -> None:
        if self._stale and self.display:
            self._stale = False
            self.reload()
            if (titles := (self.heading(), self.caption())) != self._titles:
                self._titles = titles
                self.border_title, self.border_subtitle = (span(x) if x else None for x in titles)

    def go_to(self, pane: str, artist: str | None = None) -> None:
        if artist:
            self.artists.walk_to(artist)
        self.app.main.action_show(pane)

    def waiting_text(self, problem: str | None = None) -> Text:
        """Why there are no results yet, and the key that would bring some."""
        app = self.app
        if not self.artists.pages:
            crawling = "Results appear as pages arrive."
            return hint(crawling if app.crawler.active else "No pages yet. `c` crawls.")
        if problem := problem or app.neighbours.problem:
            labelling = "`V` reviews the answers" if self.artists.answers else "`c` crawls"
            keys = hint(f"\n{labelling}, `t` labels an artist, `o` changes options.")
            return span(problem, "warning") + keys
        return hint("Working…")


class ListPane(Pane, Listing, can_focus=True):
    """Rows that are drawn as they come into view: see `Listing`."""

    as_text = Listing.as_text

    def reload(self) -> None:
        self.redraw()


class TablePane(Pane):
    """A small table, with some lines above and below it."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table()
        self._head, self._foot = Static(), Static(classes="foot")
        self._placeholder = Static(classes="placeholder")

    def compose(self) -> ComposeResult:
        yield from (self._head, self.table, self._placeholder, self._foot)

    def head(self) -> Text:
        return Text()

    def foot(self) -> Text:
        """About the row under the cursor."""
        return Text()

    def placeholder(self) -> Text:
        """Shown in place of the rows when there are none."""
        return Text()

    def show_rows(
        self, titles: Sequence[str], rows: Sequence[Sequence[Text]], cursor: int | None = None
    ) -> None:
        cursor = self.table.cursor_row if cursor is None else cursor
        self.table.show(titles if rows else (), rows, max(min(cursor, len(rows) - 1), 0))
        self.table.styles.height = "1fr" if rows else 0  # Hiding it would take its focus.
        self._placeholder.display = not rows
        self._placeholder.update(Text() if rows else self.placeholder())
        self._head.update(head := self.head())
        self._head.display = bool(head)
        self._foot.update(self.foot(), layout=False)
        self._foot.display = type(self).foot is not TablePane.foot

    def on_resize(self) -> None:
        self.invalidate()

    def on_data_table_row_highlighted(self) -> None:
        self._foot.update(self.foot(), layout=False)

    def as_text(self) -> str:
        return f"{self.head().plain}\n{self.table.as_text()}".lstrip("\n")


class AsyncPane(Pane):
    """Shows the answer to a slow question, by default asking again whenever the model answers."""

    problem: str | None = None
    asking = False
    _asked: object = None

    async def ask(self) -> None:
        """Put the question, with `app.models.ask`, and keep the answer for `reload`."""
        raise NotImplementedError

    def depends_on(self) -> object:
        """The question is asked again when this changes."""
        return self.app.models.predictions

    def signals(self) -> Iterable[Signal[None]]:
        return self.artists.changed, self.app.models.changed

    def caption(self) -> str:
        return "working…" if self.asking else ""

    def _catch_up(self) -> None:
        ready = self.display and self.artists.pages and self.app.models.predictions
        if (
            ready
            and self._stale
            and not self.asking
            and self._asked != (state := self.depends_on())
        ):
            self._asked, self.asking = state, True
            spawn(self, self._ask)
        super()._catch_up()

    async def _ask(self) -> None:
        try:
            await self.ask()
            self.problem = None
        except GenretuiError as error:
            self.problem = str(error)
        finally:
            self.asking = False
        self.invalidate()
