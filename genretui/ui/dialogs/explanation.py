"""Why a model says what it does of an artist, with the fold's own arithmetic."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text

from genretui.core.errors import GenretuiError
from genretui.core.results import Explanation
from genretui.report import sentences, sheets
from genretui.ui.dialogs.dialog import Viewer
from genretui.ui.keys import Bindings, key
from genretui.ui.state.tasks import spawn
from genretui.ui.widgets.text import (
    fitted,
    hint,
    line,
    span,
)

_GAP = 4


class ExplanationView(Viewer):
    BINDINGS: ClassVar[Bindings] = [key("m", "next_model", "Ask the next model", "Model")]

    def __init__(self, artist: str) -> None:
        super().__init__(artist)
        self._artist = artist
        self._explanation: Explanation | None = None

    def on_mount(self) -> None:
        spawn(self, self._ask, replacing="explanation")

    async def _ask(self) -> None:
        artist, model = self._artist, self.app.models.chosen
        self.set_heading(f"Why: {self._artist}, by {model}")
        self._explanation = None
        self.reader.say(hint("Working…"))
        try:
            self._explanation = await self.app.models.ask(
                lambda x: x.explain(artist, model), urgent=True
            )
        except GenretuiError as error:
            self.reader.say(span(str(error), "warning"))
        else:
            self.reader.show(self.lines)

    def lines(self, width: int) -> Iterator[Text]:
        """The tables stand side by side, as far as they fit."""
        if (explained := self._explanation) is None:
            return
        yield from self.reader.wrapped(
            span(sentences.verdict(explained.model, explained.answer)), width
        )
        band: list[Text] = []
        for title, sheet in sheets.explanation(explained).items():
            lines = self._table_lines(title, sheet, width)
            taken = max((each.cell_len + _GAP for each in band), default=0)
            if taken + max(each.cell_len for each in lines) > width:
                yield from band
                band, taken = [], 0
            pairs = zip_longest(band, lines, fillvalue=Text())
            band = [line(fitted(left.copy(), taken), right) for left, right in pairs]
        yield from band

    def _table_lines(self, title: str, sheet: sheets.Sheet, width: int) -> list[Text]:
        from genretui.report.tables import rich_table

        table = rich_table(sheet)
        table.header_style, table.border_style = "muted", "faint"
        heading = self.reader.wrapped(span(title, "key"), width)
        return [Text(), *heading, *self.reader.rendered(table, width)]

    def action_next_model(self) -> None:
        self.app.choose_model(self.app.models.after(1))
        self.on_mount()
