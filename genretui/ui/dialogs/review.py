"""Labelling with one key an artist, in the order that teaches the model most."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.actions import edits
from genretui.core.errors import GenretuiError, InputError
from genretui.core.results import ReviewItem
from genretui.core.wording import counted
from genretui.report.sheets import percent
from genretui.ui.dialogs import editing
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.form import Form, Values
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import Throttle
from genretui.ui.widgets.genres import genre_style, stated_text
from genretui.ui.widgets.lines import Canvas
from genretui.ui.widgets.text import bar, cell, hint, line, span, widest

if TYPE_CHECKING:
    from genretui.ui.app import GenreApp

_AHEAD = 20
"""Artists fetched at a time, so that the next never waits for the model."""


class Card(Canvas):
    """An artist, what is known of it, and the answers to choose from."""

    app: "GenreApp"

    def __init__(self) -> None:
        super().__init__()
        self.item: ReviewItem | None = None
        self.message = hint("Finding the artists whose label would teach the most…")
        self.last_edit = Text()

    def draw(self, width: int, height: int) -> list[Text]:
        if (item := self.item) is None:
            return [
                *self.centred(self.message, width, height - 2),
                Text(),
                line(" ", self.last_edit),
            ]
        width -= 2
        below = [
            *self._facts(item, width),
            Text(),
            *self._choices(item, width),
            Text(),
            self.last_edit,
        ]
        opening = span(" ".join(item.opening.split()))
        lines = self.wrapped(opening, width, max(height - len(below) - 3, 1))
        gap = [Text()] * (height - len(lines) - len(below) - 2)
        return [line(" ", x) for x in (span(item.artist, "title"), Text(), *lines, *gap, *below)]

    def _facts(self, item: ReviewItem, width: int) -> Iterator[Text]:
        if item.stated:
            yield from self.wrapped(stated_text(item.stated), width, 2)
        if item.group:
            others = f", nor {counted(item.group_size - 1, 'other(s)')} like it" * (
                item.group_size > 1
            )
            group = f"None of your genres fits this artist{others}"
            yield from self.wrapped(span(f"{group}: probably {item.group}.", "warning"), width, 2)

    def _choices(self, item: ReviewItem, width: int) -> Iterator[Text]:
        artists, names = self.app.artists, widest((x for x, _ in item.choices), 16, width // 2)
        for number, (genre, chance) in enumerate(item.choices, 1):
            style = genre_style(artists, genre) if genre in artists.genre_ranks else "primary"
            new = ("" if genre in artists.genres else "  a new genre", "muted")
            figure = f" {percent(chance, 0):>4} "
            yield line(
                (f"{number}  ", "key"),
                cell(genre, names, style),
                figure,
                bar(chance, 16, style),
                new,
            )


class Review(Dialog):
    BINDINGS: ClassVar[Bindings] = [
        key("1", "choose(0)", "Label the artist with the first answer", "First"),
        key("2", "choose(1)", "Label it with the second", "Second"),
        key("3", "choose(2)", "Label it with the third", "Third"),
        key("t", "type", "Type another genre", "Other"),
        key("space,s", "skip", "Skip the artist", "Skip"),
        key("u,backspace", "undo", "Undo the last label, and see that artist again", "Undo"),
    ]

    def __init__(self) -> None:
        super().__init__("Review")
        self._card = Card()
        self._queue: list[ReviewItem] = []
        self._seen: set[str] = set()
        self._labelled: list[ReviewItem] = []
        self._fetching = Throttle(self, self._fetch, least=0, ratio=0)

    def content(self) -> Iterable[Widget]:
        yield self._card

    def on_mount(self) -> None:
        self.app.models.changed.subscribe(self, lambda _: self._fetching.request())
        self._fetching.request()

    async def _fetch(self) -> None:
        """Each label changes what is worth asking next. The artist on screen stays as it is."""
        seen = list(self._seen)
        try:
            self._queue = await self.app.models.ask(
                lambda analysis: analysis.review_queue(_AHEAD, seen), urgent=True
            )
            self._card.message = hint("No artist with a page is left to review.")
        except GenretuiError as error:
            self._card.message = span(str(error), "warning")
        if self._card.item is None:
            self._advance()

    def _advance(self) -> None:
        known = self.app.artists.by_name
        due = (x for x in self._queue if x.artist in known and not known[x.artist].genres)
        self._show(next((item for item in due if item.artist not in self._seen), None))

    def _show(self, item: ReviewItem | None) -> None:
        self._card.item = item
        if item:
            self._seen.add(item.artist)
            self.app.artists.select(item.artist)
        self.set_heading(
            f"Review: {len(self._labelled):,} labelled" if self._labelled else "Review"
        )
        self._card.redraw()

    def _go_on(self) -> None:
        self._card.message = hint("Finding the next artist…")
        self._advance()
        if self._card.item is None:
            self._fetching.request()

    def _label(self, item: ReviewItem, genres: list[str]) -> None:
        name = item.artist
        self.app.editor.run(
            lambda context: edits.relabel(context.library, [name], genres), quietly=True
        )
        self._labelled.append(item)
        self._card.last_edit = span(f"✓ {name} is {', '.join(genres)}.", "good")
        self._go_on()

    def action_choose(self, index: int) -> None:
        if (item := self._card.item) and index < len(item.choices):
            self._label(item, [item.choices[index][0]])

    def action_type(self) -> None:
        if item := self._card.item:

            def submit(values: Values) -> None:
                if genres := editing.typed_genres(values):
                    self._label(item, genres)

            field = editing.genres_field(self.app.artists, ())
            self.app.push_screen(Form(f"Genres of {item.artist}", [field], submit))

    def action_skip(self) -> None:
        if self._card.item:
            self._go_on()

    def action_undo(self) -> None:
        if not self._labelled:
            raise InputError("No label has been given in this review.")
        item = self._labelled.pop()
        if self._card.item:
            self._seen.discard(self._card.item.artist)
        self.app.editor.step(edits.undo)
        self._card.last_edit = Text()
        self._show(item)
