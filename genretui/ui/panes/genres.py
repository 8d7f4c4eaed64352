"""The genres, each with its size and its most telling terms."""

from typing import ClassVar

from rich.text import Text

from genretui import api
from genretui.core.imports import counted
from genretui.ui import dialogs
from genretui.ui.drawing.cells import bar, cell, line, span, widest
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.study import Study
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_BAR = 8


class GenresPane(Study):
    NAME = "Genres"
    FOLLOWS = Topic.ARTISTS | Topic.RESULTS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "List the genre's artists", "List"),
        key("n", "rename", "Rename the genre, or merge it into another", "Rename or merge"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._genres: list[str] = []
        self._terms: dict[str, tuple[str, ...]] = {}

    async def ask(self) -> None:
        evaluator = self.session.evaluator
        self._terms = await evaluator.worker.run(api.Jobs.telling_terms, evaluator.settings)

    def follow(self, news: Topic) -> None:
        self._genres = list(self.roster.genres)
        super().follow(news)

    def caption(self) -> str:
        return super().caption() or counted(self.count(), "genre(s)")

    def _name_width(self, width: int) -> int:
        return widest(self._genres, 5, width // 3)

    def head(self, width: int) -> list[Text]:
        titles = f"{'genre':<{self._name_width(width)}} {'artists':<{_BAR + 7}} telling terms"
        return [span(titles, self.palette.muted)] if self._genres else []

    def count(self) -> int:
        return len(self._genres)

    def row(self, index: int, width: int) -> list[Text]:
        genre, sizes = self._genres[index], self.roster.genres
        style = self.genre_style(genre)
        return [
            line(
                cell(genre, self._name_width(width), style),
                f" {sizes[genre]:>6,} ",
                bar(sizes[genre] / max(sizes.values()), _BAR, style, self.palette),
                " ",
                span(", ".join(self._terms.get(genre, ()))),
            )
        ]

    def foot(self, width: int) -> list[Text]:
        terms = self._terms.get(self._genres[self.cursor], ()) if self._genres else ()
        lines = self.wrapped(span(", ".join(terms), self.palette.muted), width, 2)
        return [Text()] * (2 - len(lines)) + lines

    def placeholder(self) -> Text:
        return self.hint("No genres yet. `t` gives an artist one.")

    def action_open(self) -> None:
        if self._genres:
            genre = self._genres[self.cursor]
            names = (artist.name for artist in self.roster.artists if genre in artist.all_genres)
            self.session.show_only(genre, frozenset(names))
            self.go_to("Artists")

    def action_rename(self) -> None:
        if self._genres:
            self.app.push_screen(
                dialogs.editing.rename_genre(self.session, self._genres[self.cursor])
            )
