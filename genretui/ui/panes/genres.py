"""The genres, each with its size and the terms that mark it out."""

from typing import ClassVar

from rich.text import Text

from genretui.core.imports import counted
from genretui.ui.dialogs import editing
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import AsyncPane, TablePane
from genretui.ui.widgets.genres import genre_style
from genretui.ui.widgets.text import bar, cell, hint, line, span, widest

_BAR = 8


class GenresPane(AsyncPane, TablePane):
    NAME = "Genres"
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "List the genre's artists", "List artists"),
        key("n", "rename", "Rename the genre, or merge it into another", "Rename or merge"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._genres: list[str] = []
        self._terms: dict[str, tuple[str, ...]] = {}

    async def ask(self) -> None:
        self._terms = {}
        self._terms = await self.app.models.ask(lambda analysis: analysis.telling_terms())

    @property
    def _genre(self) -> str | None:
        return self._genres[self.table.cursor_row] if self._genres else None

    def caption(self) -> str:
        return super().caption() or counted(len(self._genres), "genre(s)")

    def reload(self) -> None:
        sizes = self.artists.genres
        self._genres, largest = list(sizes), max(sizes.values(), default=1)
        names = widest(sizes, 5, self.size.width // 3)
        rows = [
            (
                cell(genre, names, style := genre_style(self.artists, genre)),
                line(f"{size:>6,} ", bar(size / largest, _BAR, style)),
                cell(", ".join(self._terms.get(genre, ())), self.size.width - names - _BAR - 14),
            )
            for genre, size in sizes.items()
        ]
        self.show_rows(("genre", "artists", "telling terms"), rows)

    def foot(self) -> Text:
        return span(", ".join(self._terms.get(self._genre or "", ())), "muted")

    def placeholder(self) -> Text:
        return hint("No genres yet. `t` gives an artist one.")

    def action_open(self) -> None:
        if genre := self._genre:
            names = [artist.name for artist in self.artists.all if genre in artist.all_genres]
            self.artists.show_only(genre, names)
            self.go_to("Artists")

    def action_rename(self) -> None:
        if genre := self._genre:
            self.app.push_screen(editing.rename_genre(self.app.editor, self.artists, genre))
