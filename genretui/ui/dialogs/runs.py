"""Every model and set of options that has been evaluated since the app opened."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.widget import Widget

from genretui.core.errors import InputError
from genretui.core.settings import Settings
from genretui.report.sheets import figure
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.keys import Bindings, key
from genretui.ui.state.evaluator import Score, in_words, typed_options
from genretui.ui.widgets.table import Table
from genretui.ui.widgets.text import line, span


class Runs(Dialog):
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "restore", "Go back to this run's options and model", "Use these options"),
        key("y", "copy", "Copy the table, with tabs between its columns", "Copy"),
    ]

    def __init__(self) -> None:
        if not self.app.evaluator.tried:
            raise InputError("No model has been evaluated yet. That needs labels in two genres.")
        super().__init__("Runs that you have tried, newest first", large=True)
        self._table = Table()
        self._scores: list[Score] = []

    def content(self) -> Iterable[Widget]:
        yield self._table

    def on_mount(self) -> None:
        self.app.evaluator.changed.subscribe(self, self._show)
        self._show()

    def _show(self, _: None = None) -> None:
        self._scores = list(reversed(self.app.evaluator.tried.values()))
        titles = ("model", "result", "macro-F1", "protocol", "options")
        self._table.show(titles, list(map(self._row, self._scores)), self._table.cursor_row)

    def _row(self, score: Score) -> list[Text]:
        old = (
            "" if score.revision == self.app.artists.revision else "  (before the library changed)"
        )
        return [
            span(score.result.model),
            line(f"{score.figure:>6} ", (score.measure, "muted")),
            Text(figure(score.result.macro_f1)),
            span(score.result.protocol, "muted"),
            line(span(in_words(score.settings) or "the defaults"), (old, "muted")),
        ]

    def action_restore(self) -> None:
        if self._scores:
            score = self._scores[self._table.cursor_row]
            models = dict.fromkeys((*self.app.models.names, score.result.model))
            blanks = dict.fromkeys(Settings().values(), "")
            self.app.set_options(
                blanks | typed_options(score.settings) | {"models": ", ".join(models)}
            )
            self.app.choose_model(score.result.model)
            self.action_close()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._table.as_text())
