"""Accuracy against k, and the artists whose label is probably wrong."""

from functools import partial
from typing import ClassVar

from rich.text import Text

from genretui import api
from genretui.core.results import Doubt
from genretui.ui.drawing.cells import cell, fitted, line, span
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.study import Study
from genretui.ui.state.hub import Topic
from genretui.ui.state.session import Session

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 3
_COLUMN = 7


class InsightsPane(Study):
    NAME = "Insights"
    FOLLOWS = Topic.RESULTS | Topic.ARTISTS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Go to the artist's neighbours", "Neighbours"),
        key("p", "correct", "Replace the artist's label with the predicted genre", "Correct"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._by_k: dict[int, float] = {}
        self._doubts: list[Doubt] = []
        self._doubter = ""

    async def ask(self) -> None:
        evaluator, model = self.session.evaluator, self.session.model
        self._doubts = await evaluator.worker.run(api.Jobs.doubts, evaluator.settings, model)
        self._doubter = model
        self.redraw()
        self._by_k = await evaluator.worker.run(api.Jobs.accuracy_by_k, evaluator.settings)

    def head(self, width: int) -> list[Text]:
        if not self._doubter:
            return []
        palette, (names, genres) = self.palette, self._widths(width)
        lines = [*self._chart(), Text()] if self._by_k else []
        lines.append(
            line(("Doubtful labels", palette.bold), (f", by {self._doubter}", palette.muted))
        )
        if self._doubts:
            titles = f"{'artist':<{names}} {'labelled':<{genres + 5}}   {'predicted':<{genres}}"
            lines.append(span(titles, palette.muted))
        return lines

    def _chart(self) -> list[Text]:
        """The columns start just below the lowest, as the differences are what matter."""
        palette, accuracies = self.palette, self._by_k.values()
        floor = max(min(accuracies) - 0.05, 0)
        scale = 8 * _CHART_ROWS / ((max(accuracies) - floor) or 1)
        title = f", leave-one-out; columns start at {floor:.0%}"
        if self.session.evaluator.settings.folds:
            title = title.replace("leave-one-out", f"{self.session.evaluator.settings.folds}-fold")
        lines = [line(("Accuracy against k", palette.bold), (title, palette.muted))]
        for row in reversed(range(_CHART_ROWS)):
            lines.append(Text("  "))
            for k, accuracy in self._by_k.items():
                block = _EIGHTHS[max(0, min(round((accuracy - floor) * scale) - 8 * row, 8))]
                style = palette.primary if k == self.session.k else palette.faint
                lines[-1].append(f" {block * (_COLUMN - 2)} ", style)
        lines.append(line("  ", *(f"{share:^{_COLUMN}.1%}" for share in accuracies)))
        lines.append(span("k " + "".join(f"{k:^{_COLUMN}}" for k in self._by_k), palette.muted))
        return lines

    @staticmethod
    def _widths(width: int) -> tuple[int, int]:
        genres = max(min((width - 14) * 3 // 10, 24), 1)
        return max(min(width - 14 - 2 * genres, 32), 1), genres

    def count(self) -> int:
        return len(self._doubts)

    def row(self, index: int, width: int) -> list[Text]:
        doubt, (names, genres) = self._doubts[index], self._widths(width)
        return [
            line(
                cell(doubt.artist, names),
                " ",
                fitted(self.genres_text(doubt.genres), genres),
                (f" {doubt.label_score:>4.0%} → ", self.palette.muted),
                fitted(self.genres_text([doubt.predicted]), genres),
                f" {doubt.confidence:>4.0%}",
            )
        ]

    def placeholder(self) -> Text:
        if self._doubter and not self.problem:
            return self.hint("No label looks wrong. `m` asks another model.")
        return self.waiting_text()

    def cursor_moved(self) -> None:
        self.roster.select(self._doubts[self.cursor].artist)

    def action_open(self) -> None:
        if self._doubts:
            self.go_to("Neighbours", self._doubts[self.cursor].artist)

    def action_correct(self) -> None:
        if self._doubts:
            doubt = self._doubts[self.cursor]
            genres = [doubt.predicted, *doubt.genres[1:]]
            self.session.editor.apply(partial(api.Edits.relabel, name=doubt.artist, genres=genres))
