"""Why a model says what it does of an artist, with the fold's own arithmetic."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text

from genretui import api
from genretui.core.errors import GenretuiError
from genretui.core.results import Explanation
from genretui.report import sentences, sheets
from genretui.ui.dialogs.viewer import Viewer
from genretui.ui.drawing.cells import fitted, hint, line, span
from genretui.ui.keys import Bindings, key
from genretui.ui.state.session import Session

_GAP = 4


class ExplanationView(Viewer):
    BINDINGS: ClassVar[Bindings] = [key("m", "next_model", "Ask the next model", "Model")]

    def __init__(self, session: Session, artist: str) -> None:
        super().__init__(artist)
        self._session = session
        self._artist = artist
        self._explanation: Explanation | None = None

    def on_mount(self) -> None:
        self._session.hub.spawn(self._ask, replacing="explanation")

    async def _ask(self) -> None:
        evaluator, model = self._session.evaluator, self._session.model
        self.set_heading(f"Why: {self._artist}, by {model}")
        self._explanation = None
        self.reader.say(hint("Working…", self.palette))
        try:
            job = api.Jobs.explain
            self._explanation = await evaluator.worker.run(
                job, evaluator.settings, self._artist, model
            )
        except GenretuiError as error:
            self.reader.say(span(str(error), self.palette.warning))
        else:
            self.reader.top = 0
            self.reader.show(self.lines)

    def lines(self, width: int) -> Iterator[Text]:
        """The tables stand side by side, as far as they fit."""
        if (explained := self._explanation) is None:
            return
        yield from self.reader.wrapped(
            span(sentences.verdict(explained.model, explained.answer)), width
        )
        shelf: list[Text] = []
        for title, sheet in sheets.explanation(explained).items():
            lines = self._table_lines(title, sheet, width)
            taken = max((each.cell_len + _GAP for each in shelf), default=0)
            if taken + max(each.cell_len for each in lines) > width:
                yield from shelf
                shelf, taken = [], 0
            pairs = zip_longest(shelf, lines, fillvalue=Text())
            shelf = [line(fitted(left.copy(), taken), right) for left, right in pairs]
        yield from shelf

    def _table_lines(self, title: str, sheet: sheets.Sheet, width: int) -> list[Text]:
        from genretui.report.tables import drawn

        table = drawn(sheet)
        table.header_style, table.border_style = self.palette.muted, self.palette.faint
        heading = self.reader.wrapped(span(title, self.palette.key), width)
        return [Text(), *heading, *self.reader.rendered(table, width)]

    def action_next_model(self) -> None:
        self._session.turn_model(1)
        self.on_mount()
