"""The models side by side, and the chosen one's confusion matrix with a cursor on it."""

from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events

from genretui.core.results import ModelResult
from genretui.report import sentences
from genretui.ui.drawing.cells import bar, cell, fitted, line, span, widest
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.matrix import Matrix
from genretui.ui.panes.pane import Pane
from genretui.ui.state import options
from genretui.ui.state.hub import Topic

_COPY_WIDTH = 4_000
_SIGNIFICANT = 0.05


class EvaluationPane(Pane):
    NAME = "Evaluation"
    FOLLOWS = Topic.RESULTS | Topic.ACTIVITY | Topic.ARTISTS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "List the artists in this cell", "List"),
        key("left,h", "move_across(-1)", "A cell to the left"),
        key("right,l", "move_across(1)", "A cell to the right"),
        key("v,percent_sign", "toggle_percentages", "Show counts, or percentages of the row", "%"),
    ]

    column = 0
    _left = 0
    _model_lines = range(0)
    _matrix_line = 0

    @property
    def _result(self) -> ModelResult | None:
        return self.session.score.result if self.session.score else None

    def heading(self) -> str:
        result = self._result
        return f"Evaluation: {result.model}, {result.protocol}" if result else self.NAME

    def caption(self) -> str:
        evaluator = self.session.evaluator
        if evaluator.out_of_date:
            waiting = evaluator.paused and not evaluator.running
            return "out of date: r evaluates again" if waiting else "out of date: updating…"
        if evaluator.running:
            return "working…"
        return f"row {self.cursor + 1} of {self.count()}" if self.has_focus and self.count() else ""

    def count(self) -> int:
        return len(self._result.genres) if self._result else 0

    def draw(self, width: int, height: int) -> list[Text]:
        if not self.session.evaluator.scores:
            self._model_lines = range(0)
            return super().draw(width, height)
        return [line(" ", each) for each in self._lines(width - 2, height)]

    def placeholder(self) -> Text:
        return self.waiting_text()

    def as_text(self) -> str:
        models = [*self._basis(_COPY_WIDTH), *self._model_table(100), Text()]
        if result := self._result:
            matrix, everything = self._matrix(result, _COPY_WIDTH), range(self.count())
            table = matrix.table(everything, range(matrix.size), None, self._styles(result))
            models += self.rendered(table, _COPY_WIDTH)
        return "\n".join(each.plain.rstrip() for each in models) + "\n"

    def _lines(self, width: int, height: int) -> list[Text]:
        lines, table = self._basis(width), self._model_table(width)
        spare = height - len(lines) - self.count() - 2
        if spare >= len(table):
            self._model_lines = range(len(lines) + 1, len(lines) + len(table))
            lines += table
            spare -= len(table)
        else:
            self._model_lines = range(0)
            lines.append(self._model_strip(width))
            spare -= 1
        lines += [Text()] * (spare > 0)
        if (result := self._result) is None:
            failure = self.session.evaluator.failures.get(self.session.model)
            problem = span(failure, self.palette.warning) if failure else self.waiting_text()
            return lines + self.wrapped(problem, width)
        matrix = self._matrix(result, width, tall=spare > 1 or spare < -2)
        self._matrix_line = len(lines) + matrix.title_lines
        self.room = max(height - self._matrix_line - 1, 1)
        lines += self._matrix_lines(matrix)
        notes = self._notes(width)[: max(height - len(lines) - 2, 0)]
        gap = [Text()] * (height - len(lines) - len(notes) - 1)
        return [*lines, *gap, *notes, fitted(self._under_cursor(result), width)]

    def _basis(self, width: int) -> list[Text]:
        evaluation, palette, lines = self.session.evaluator.evaluation, self.palette, []
        if evaluation:
            commonest = f"{evaluation.commonest_genre}, {evaluation.commonest_share:.1%}"
            artists = f"{evaluation.evaluated:,} of {evaluation.total:,} artists"
            lines.append(
                cell(f"{artists}; the commonest genre is {commonest}", width, palette.muted)
            )
        if changed := options.in_words(self.session.preferences.options):
            lines.append(cell(f"With {changed}", width, palette.accent))
        return lines

    def _model_table(self, width: int) -> list[Text]:
        models = self.session.evaluator.models
        names = widest(models, 5, 14)
        meter = max(min(width - names - 66, 24), 4)
        multi_label = self.session.evaluator.settings.multi_label
        titles = (
            f"  {'model':<{names}}  {'micro-F1' if multi_label else 'accuracy':<{meter + 14}}"
            f"{'' if multi_label else '95% CI':<12}{'macro-F1':<10}{'protocol':<15}"
            f"p vs {self.session.model}"
        )
        rows = (self._model_row(model, names, meter) for model in models)
        return [cell(titles, width, self.palette.muted), *(fitted(row, width) for row in rows)]

    def _model_row(self, model: str, names: int, meter: int) -> Text:
        evaluator, palette, chosen = (
            self.session.evaluator,
            self.palette,
            model == self.session.model,
        )
        text = line(("▸ " if chosen else "  ", palette.primary), cell(model, names), "  ")
        if (score := evaluator.scores.get(model)) is None:
            waiting = "working…" if evaluator.running == model else "waiting"
            return text + span(evaluator.failures.get(model, waiting), palette.muted)
        result, (low, high) = score.result, score.result.interval
        interval = f"{low * 100:.1f}–{high:.1%}" if result.confusion else ""
        text += line(
            f"{score.headline:>6.1%} ",
            bar(score.headline, meter, palette.primary if chosen else palette.muted, palette),
            self._change(score.change),
            (f"{interval:<12}", palette.muted),
            f"{result.macro_f1:<10.3f}",
            (f"{result.protocol:<15}", palette.muted),
            self._p_value(model),
        )
        if chosen:
            text.stylize(palette.bold)
        return text

    def _change(self, change: float | None) -> Text:
        if change is None:
            return Text(" " * 7)
        points = round(change * 100, 1)
        style = (
            self.palette.good if points > 0 else self.palette.bad if points else self.palette.muted
        )
        return span(f"{points:>+6.1f} " if points else "  ±0.0 ", style)

    def _p_value(self, model: str) -> Text:
        """McNemar's test against the chosen model."""
        for test in self.session.evaluator.comparisons:
            if {test.first, test.second} == {model, self.session.model}:
                figure = "<0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}"
                return span(figure, None if test.p_value < _SIGNIFICANT else self.palette.muted)
        return Text()

    def _model_strip(self, width: int) -> Text:
        """All the models on one line, to leave a large matrix its room."""
        parts = []
        for model in self.session.evaluator.models:
            score, chosen = self.session.evaluator.scores.get(model), model == self.session.model
            figure = f"{score.headline:.1%}" if score else "…"
            style = self.palette.primary + self.palette.bold if chosen else None
            parts.append(span(f"{'▸ ' * chosen}{model} {figure}", style))
            if score and score.change is not None:
                parts[-1] = line(parts[-1], self._change(score.change))
        return fitted(Text("   ").join(parts), width)

    def _matrix(self, result: ModelResult, width: int, tall: bool = False) -> Matrix:
        return Matrix(result, self.session.preferences.percentages, width, tall, self.palette)

    def _styles(self, result: ModelResult) -> list[Style]:
        return [self.genre_style(genre) for genre in result.genres]

    def _matrix_lines(self, matrix: Matrix) -> list[Text]:
        last = self.count() - 1
        self.cursor, self.column = min(self.cursor, last), min(self.column, last)
        rows = _window(self.top, self.cursor, self.room, self.count())
        columns = _window(self._left, self.column, matrix.columns_in_view, matrix.size)
        self.top, self._left = rows.start, columns.start
        cursor = (self.cursor, self.column) if self.has_focus else None
        table = matrix.table(rows, columns, cursor, self._styles(matrix.result))
        return self.rendered(table, matrix.width)

    def _notes(self, width: int) -> list[Text]:
        evaluation = self.session.evaluator.evaluation
        cautions = sentences.cautions(evaluation) if evaluation else []
        return [cell(caution, width, self.palette.warning) for caution in cautions]

    def _under_cursor(self, result: ModelResult) -> Text:
        if not self.has_focus:
            return self.hint(
                "`4` explores the matrix, `m` changes the model, `+` `-` k, `o` options."
            )
        genre, score = result.genres[self.cursor], result.per_genre[self.cursor]
        text = self.genres_text([genre])
        if result.confusion:
            count = result.confusion[self.cursor][self.column]
            text += line(" predicted as ", self.genres_text([result.genres[self.column]]))
            text.append(f": {count:,} of {score.artists:,}.")
        scores = f" P {score.precision:.2f} R {score.recall:.2f} F1 {score.f1:.2f}"
        return text.append(scores, self.palette.muted)

    def scroll_rows(self, rows: int) -> None:
        self.action_move(rows)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (offset := event.get_content_offset(self)) is None:
            return
        if offset.y in self._model_lines:
            self.session.choose_model(
                self.session.evaluator.models[offset.y - self._model_lines[0]]
            )
        elif self._result and 0 <= offset.y - self._matrix_line < min(self.room, self.count()):
            matrix = self._matrix(self._result, self.size.width - 2)
            across = (offset.x - 1 - matrix.label_width) // matrix.cell_width
            if 0 <= across < matrix.columns_in_view:
                self.column = self._left + across
            self.move_to(self.top + offset.y - self._matrix_line)
            if event.chain > 1:
                self.action_open()

    def action_move_across(self, cells: int) -> None:
        self.column = max(0, min(self.column + cells, self.count() - 1))
        self.redraw()

    def action_toggle_percentages(self) -> None:
        self.session.preferences.percentages = not self.session.preferences.percentages
        self.session.remember()
        self.redraw()

    def action_open(self) -> None:
        if (result := self._result) is None:
            return
        genre, predicted = result.genres[self.cursor], result.genres[self.column]
        artists, answers = self.roster.artists, self.session.answers
        if result.confusion:
            title = f"{genre} as {predicted}"
            labelled = (artist.name for artist in artists if artist.genres[:1] == (genre,))
            names = {x for x in labelled if x in answers and answers[x].predicted == (predicted,)}
        else:
            title, names = genre, {artist.name for artist in artists if genre in artist.genres}
        if names:
            self.session.show_only(title, frozenset(names))
            self.go_to("Artists")
        else:
            self.session.hub.tell(f"No {genre} artist was predicted as {predicted}.")


def _window(start: int, cursor: int, room: int, size: int) -> range:
    """The part in view, moved as little as will show the cursor."""
    start = max(0, min(max(start, cursor - room + 1), cursor, size - room))
    return range(start, min(start + room, size))
