"""The genres, each with its artists and the terms that mark it out."""

from collections import Counter
from typing import ClassVar

from rich.text import Text

from genretui.core.errors import InputError, NotEnoughDataError
from genretui.core.names import genre_key
from genretui.core.wording import counted
from genretui.ui.dialogs import editing
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import AsyncPane, TablePane
from genretui.ui.widgets.genres import genre_style
from genretui.ui.widgets.text import bar, cell, hint, span, widest

_BAR = 8
_FEWEST = 3
"""With fewer artists, a genre's telling terms are mere chance."""


class GenresPane(AsyncPane, TablePane):
    NAME = "Genres"
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "List the genre's artists", "List artists"),
        key("n", "rename", "Rename the genre, or merge it into another", "Rename or merge"),
        key("d,delete", "delete", "Take the genre from all its artists", "Delete"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._genres: list[str] = []
        self._terms: dict[str, tuple[str, ...]] = {}

    async def ask(self) -> None:
        try:
            terms = await self.app.models.ask(lambda analysis: analysis.telling_terms())
        except NotEnoughDataError:
            terms = {}
        self._terms = {x: terms[x] for x in terms if self.artists.genres.get(x, 0) >= _FEWEST}

    @property
    def _genre(self) -> str | None:
        return self._genres[self.table.cursor_row] if self._genres else None

    def caption(self) -> str:
        return super().caption() or counted(len(self._genres), "genre(s)")

    def reload(self) -> None:
        artists, before = self.artists, self._genre if self.has_focus_within else None
        yours, guessed, predicted = Counter[str](), Counter[str](), Counter[str]()
        for artist in artists.all:
            counts = yours if artist.genres else guessed if artist.accepted else predicted
            counts.update(artists.shown_genres(artist))
        totals = yours + guessed + predicted
        self._genres = sorted(totals, key=lambda genre: (-totals[genre], genre_key(genre)))
        columns = {"yours": yours, "~guessed": guessed, "? predicted": predicted}
        columns = {title: counts for title, counts in columns.items() if counts}
        names, largest = widest(totals, 5, self.size.width // 3), max(totals.values(), default=1)
        room = self.size.width - names - _BAR - sum(len(title) + 2 for title in columns) - 7
        rows = [
            (
                cell(genre, names, style := genre_style(artists, genre)),
                bar(totals[genre] / largest, _BAR, style),
                *(Text(f"{n[genre] or '':>{len(title)}}") for title, n in columns.items()),
                cell(", ".join(self._terms.get(genre, ())), room),
            )
            for genre in self._genres
        ]
        titles = (
            "genre",
            "artists",
            *columns,
            "telling terms" if self._terms and room > 12 else "",
        )
        self.show_rows(
            titles, rows, self._genres.index(before) if before and totals[before] else None
        )

    def head(self) -> Text:
        if not (self.artists.mostly_unlabelled and self.artists.answers):
            return Text()
        return hint("`V` reviews answers, one key each. `P` accepts the confident ones.")

    def foot(self) -> Text:
        return span(", ".join(self._terms.get(self._genre or "", ())), "muted")

    def placeholder(self) -> Text:
        return hint(
            "No genres yet. `c` crawls, and answers appear as pages arrive.\n`t` labels an artist."
        )

    def action_open(self) -> None:
        if genre := self._genre:
            self.artists.show_genre(genre)
            self.go_to("Artists")

    def _stored_genre(self) -> str:
        if self._genre not in self.artists.genres or self._genre is None:
            raise InputError("No artist has this genre yet; it is only predicted.")
        return self._genre

    def action_rename(self) -> None:
        self.app.push_screen(
            editing.rename_genre(self.app.editor, self.artists, self._stored_genre())
        )

    def action_delete(self) -> None:
        self.app.push_screen(
            editing.delete_genre(self.app.editor, self.artists, self._stored_genre())
        )
