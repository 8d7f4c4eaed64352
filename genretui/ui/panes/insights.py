"""Accuracy against k, and the artists whose label is probably wrong."""

from typing import ClassVar

from rich.text import Text

from genretui.actions import edits
from genretui.core.results import Doubt
from genretui.core.settings import kind_of
from genretui.report.sheets import percent
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import AsyncPane, TablePane
from genretui.ui.widgets.genres import genres_text
from genretui.ui.widgets.text import cell, fitted, hint, line, span, widest

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 3
_COLUMN = 7


class InsightsPane(AsyncPane, TablePane):
    NAME = "Insights"
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Go to the artist's neighbours", "Neighbours"),
        key("p", "correct", "Replace the artist's label with the predicted genre", "Correct label"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._by_k: dict[int, float] = {}
        self._doubts: list[Doubt] = []
        self._doubter = ""

    async def ask(self) -> None:
        """Only a calibrated confidence can cast doubt on a label."""
        models = self.app.models
        model = models.chosen if kind_of(models.chosen).calibrated else "auto"
        self._doubts = await models.ask(lambda analysis: analysis.doubts(model))
        self._doubter = model
        self.invalidate()
        self._by_k = await models.ask(lambda analysis: analysis.accuracy_by_k())

    @property
    def _doubt(self) -> Doubt | None:
        return self._doubts[self.table.cursor_row] if self._doubts else None

    def reload(self) -> None:
        if self.problem:
            self._doubts, self._doubter = [], ""
        genres = widest(self.artists.genres, 9, self.size.width // 5)
        names = widest(
            (doubt.artist for doubt in self._doubts), 6, self.size.width - 2 * genres - 20
        )
        rows = [
            (
                cell(doubt.artist, names),
                line(
                    fitted(genres_text(self.artists, doubt.genres), genres),
                    (f" {doubt.label_score:>4.0%}", "muted"),
                ),
                line(
                    fitted(genres_text(self.artists, [doubt.predicted]), genres),
                    f" {doubt.confidence:>4.0%}",
                ),
            )
            for doubt in self._doubts
        ]
        self.show_rows(("artist", "your label", "predicted"), rows)

    def head(self) -> Text:
        if not self._doubter:
            return Text()
        title = line(("Doubtful labels", "bold"), (f", by {self._doubter}", "muted"))
        return Text("\n").join([*self._chart(), Text(), title] if self._by_k else [title])

    def _chart(self) -> list[Text]:
        """The columns start just below the lowest, as the differences are what matter."""
        accuracies, folds = self._by_k.values(), self.app.models.settings.folds
        floor = max(min(accuracies) - 0.05, 0)
        scale = 8 * _CHART_ROWS / ((max(accuracies) - floor) or 1)
        title = f", {f'{folds}-fold' if folds else 'leave-one-out'}; columns start at {floor:.0%}"
        measure = (
            "share with all genres right" if self.app.models.settings.multi_label else "accuracy"
        )
        lines = [line((f"kNN's {measure} against k", "bold"), (title, "muted"))]
        for row in reversed(range(_CHART_ROWS)):
            lines.append(Text("  "))
            for k, accuracy in self._by_k.items():
                block = _EIGHTHS[max(0, min(round((accuracy - floor) * scale) - 8 * row, 8))]
                style = "primary" if k == self.app.models.k else "faint"
                lines[-1].append(f" {block * (_COLUMN - 2)} ", style)
        lines.append(line("  ", *(percent(share).center(_COLUMN) for share in accuracies)))
        lines.append(span("k " + "".join(f"{k:^{_COLUMN}}" for k in self._by_k), "muted"))
        return lines

    def placeholder(self) -> Text:
        return hint("No label looks wrong.") if self._doubter else self.waiting_text(self.problem)

    def on_data_table_row_highlighted(self) -> None:
        if self._doubt:
            self.artists.select(self._doubt.artist)

    def action_open(self) -> None:
        if self._doubt:
            self.go_to("Neighbours", self._doubt.artist)

    def action_correct(self) -> None:
        if doubt := self._doubt:
            genres = [doubt.predicted, *doubt.genres[1:]]
            self.app.editor.apply(lambda library: edits.relabel(library, [doubt.artist], genres))
