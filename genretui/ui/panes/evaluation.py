"""The models side by side, over the chosen one's confusion matrix."""

from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.signal import Signal
from textual.widgets import DataTable, Static

from genretui.report import sentences
from genretui.report.sheets import SIGNIFICANT, figure, p_value, percent
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state.evaluator import in_words
from genretui.ui.widgets.matrix import Matrix
from genretui.ui.widgets.table import Table
from genretui.ui.widgets.text import bar, cell, hint, line, span


class EvaluationPane(Pane):
    NAME = "Evaluation"
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "List the artists in this cell", "List artists"),
        key("left,h", "move_across(-1)", "A cell to the left"),
        key("right,l", "move_across(1)", "A cell to the right"),
        key("v,percent_sign", "toggle_percentages", "Show counts, or percentages", "Counts or %"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._evaluator, self._models = self.app.evaluator, self.app.models
        self._basis, self._table, self.matrix = Static(), Table(), Matrix(self.artists)
        self._table.can_focus = False

    def compose(self) -> ComposeResult:
        yield from (self._basis, self._table, self.matrix)

    def signals(self) -> Iterable[Signal[None]]:
        return self._evaluator.changed, self._models.changed, self.artists.reloaded

    def on_resize(self) -> None:
        self.invalidate()

    def heading(self) -> str:
        score = self._evaluator.score
        return f"Evaluation: {score.result.model}, {score.result.protocol}" if score else self.NAME

    def caption(self) -> str:
        if self._evaluator.out_of_date:
            waiting = self._evaluator.paused and not self._evaluator.running
            return "out of date: r evaluates again" if waiting else "out of date: updating…"
        return "working…" if self._evaluator.running else ""

    def reload(self) -> None:
        evaluator, names = self._evaluator, self._models.names
        self._basis.display = self._table.display = bool(evaluator.scores)
        basis = self._basis_text()
        self._basis.update(basis, layout=basis != self._basis.content)
        titles = ["model", "accuracy", "95% CI", "macro-F1", "protocol"]
        if self._models.settings.multi_label:
            titles[1:3] = "micro-F1", "all genres right"
        titles.append(f"p vs {self._models.chosen}")
        self._table.show(
            titles, list(map(self._model_row, names)), names.index(self._models.chosen)
        )
        cautions = sentences.cautions(evaluator.evaluation) if evaluator.evaluation else []
        result = evaluator.score.result if evaluator.score else None
        self.matrix.show(result, self.app.preferences.percentages, cautions, self._waiting())

    def as_text(self) -> str:
        return f"{self._basis_text().plain}\n{self._table.as_text()}\n{self.matrix.as_text(4_000)}"

    def _waiting(self) -> Text:
        evaluator = self._evaluator
        if evaluator.paused and not evaluator.running:
            return hint("Stopped. `r` evaluates.")
        return self.waiting_text(evaluator.failures.get(self._models.chosen) or evaluator.problem)

    def _basis_text(self) -> Text:
        lines, width = [], max(self.size.width - 2, 40)
        if evaluation := self._evaluator.evaluation:
            commonest = f"{evaluation.commonest_genre}, {percent(evaluation.commonest_share)}"
            artists = f"{evaluation.evaluated:,} of {evaluation.total:,} artists"
            lines.append(cell(f"{artists}; the commonest genre is {commonest}", width, "muted"))
        if options := in_words(self._models.settings):
            lines.append(cell(f"With {options}", width, "accent"))
        return Text("\n").join(lines)

    def _model_row(self, model: str) -> list[Text]:
        evaluator, chosen = self._evaluator, model == self._models.chosen
        name = line(("▸ " if chosen else "  ", "primary"), model)
        if (score := evaluator.scores.get(model)) is None:
            state = "working…" if evaluator.running == model else "waiting"
            state = "failed" if model in evaluator.failures else state
            return [name, span(state, "muted"), *[Text()] * 4]
        result, (low, high) = score.result, score.result.interval
        room = min(self.size.width - 72, 24)
        meter = bar(score.headline, room if room > 4 else 0, "primary" if chosen else "muted")
        interval = f"{percent(low)[:-1]}–{percent(high)}"
        return [
            name,
            line(f"{score.figure:>6} ", meter, _change(score.change)),
            span(percent(result.accuracy) if score.settings.multi_label else interval, "muted"),
            Text(figure(result.macro_f1)),
            span(result.protocol, "muted"),
            self._p_value(model),
        ]

    def _p_value(self, model: str) -> Text:
        """McNemar's test against the chosen model."""
        for test in self._evaluator.evaluation.comparisons if self._evaluator.evaluation else ():
            if {test.first, test.second} == {model, self._models.chosen}:
                return span(p_value(test.p_value), "" if test.p_value < SIGNIFICANT else "muted")
        return Text()

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if (model := self._models.names[event.cursor_row]) != self._models.chosen:
            self.app.choose_model(model)
            self.go_to(self.NAME)

    def action_move_across(self, cells: int) -> None:
        self.matrix.move_to_column(self.matrix.column + cells)

    def action_toggle_percentages(self) -> None:
        self.app.preferences.percentages = not self.app.preferences.percentages
        self.app.preferences.save()
        self.invalidate()

    def action_open(self) -> None:
        if (result := self.matrix.result) is None:
            return
        genre, predicted = result.genres[self.matrix.cursor], result.genres[self.matrix.column]
        title, wanted = genre, [x for x in result.predictions if genre in x.genres]
        if result.confusion:
            title = f"{genre} as {predicted}"
            wanted = [x for x in wanted if (x.genres[0], *x.predicted) == (genre, predicted)]
        if wanted:
            self.artists.show_only(title, [each.artist for each in wanted])
            self.go_to("Artists")
        else:
            self.notify(f"No {genre} artist was predicted as {predicted}.", markup=False)


def _change(change: float | None) -> Text:
    if change is None:
        return Text()
    points = round(change * 100, 1)
    style = "good" if points > 0 else "bad" if points else "muted"
    return span(f" {points:+.1f}" if points else " ±0.0", style)
