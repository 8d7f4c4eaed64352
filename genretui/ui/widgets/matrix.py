"""A confusion matrix as a heat map, which scrolls both ways under labels that stay put."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events

from genretui.core.results import ModelResult
from genretui.ui.state.artists import ArtistList
from genretui.ui.theme import HEAT_LEVELS
from genretui.ui.widgets.genres import genre_style, genres_text
from genretui.ui.widgets.lines import Listing
from genretui.ui.widgets.text import cell, fitted, hint, line, span, styled, widest

_ONE_LINE = 100
"""The width from which the cell's name and its row's scores share a line."""
_SHADES = "░▒▓█"
_SCORES = " prec.  rec.    F1"


class _Columns(NamedTuple):
    label_width: int
    cell_width: int
    in_view: range
    numbered: bool
    """Whether the genres' names are too long for the columns' titles."""
    scores: bool


class Matrix(Listing):
    """A multi-label result has no cells, and shows each genre's scores alone."""

    def __init__(self, artists: ArtistList) -> None:
        super().__init__()
        self.result: ModelResult | None = None
        self.column = 0
        self._artists = artists
        self._percentages = False
        self._cautions: Sequence[str] = ()
        self._waiting = Text()
        self._digits = 2
        self._columns = _Columns(0, 1, range(0), False, False)

    def show(
        self, result: ModelResult | None, percentages: bool, cautions: Sequence[str], waiting: Text
    ) -> None:
        if result and (result is not self.result or percentages != self._percentages):
            largest = 100 if percentages else max(map(max, result.confusion), default=0)
            self._digits = len(str(max(largest, len(result.genres), 10)))
        self.result, self._percentages = result, percentages
        self._cautions, self._waiting = cautions, waiting
        self.move_to_column(self.column)

    def move_to_column(self, column: int) -> None:
        self.column = max(0, min(column, self.count() - 1))
        self.redraw()

    def placeholder(self) -> Text:
        return self._waiting

    def count(self) -> int:
        return len(self.result.genres) if self.result else 0

    def marks_cursor(self) -> bool:
        return self.has_focus and not self._columns.in_view

    @property
    def _shaded(self) -> bool:
        """Whether strength must be shown by glyphs, as there are no tints to show it."""
        return self.app.no_color or self.app.current_theme.ansi

    def _lay_out(self, result: ModelResult, width: int) -> _Columns:
        size, names = len(result.confusion), max(map(cell_len, result.genres))
        if max(names, 11) + 1 + size * (names + 1) <= width:
            numbered, least, label = False, max(names + 1, 7), max(names, 11) + 1
        else:
            numbered, least = bool(size), self._digits + 1 + self._shaded
            most = max(min(width - size * least - 5, 28), width // 5)
            label = widest(result.genres, 8, most) + len(str(size)) + 2
        scores = label + size * least + len(_SCORES) <= width
        room = width - label - len(_SCORES) * scores
        cell_width = max(least, min(room // max(size, 1), 7))
        shown = size if size * cell_width <= room else max((room - 1) // cell_width, 1)
        left = max(self._columns.in_view.start, self.column - shown + 1)
        left = max(0, min(left, self.column, size - shown))
        return _Columns(label, cell_width, range(left, left + shown), numbered, scores)

    def head(self, width: int) -> list[Text]:
        if (result := self.result) is None:
            return []
        self._columns = columns = self._lay_out(result, width)
        corner = "true ╲ pred" if columns.in_view else "genre"
        titles = cell(corner, columns.label_width - 1, "muted")
        titles.append("←" if columns.in_view.start else " ", "key")
        for column in columns.in_view:
            genre = result.genres[column]
            name = str(column + 1) if columns.numbered else genre
            title = self._aligned(span(name, genre_style(self._artists, genre)))
            titles += styled(title, "bold") if self.has_focus and column == self.column else title
        titles.append("→" * (columns.in_view.stop < len(result.confusion)), "key")
        titles.append(_SCORES * columns.scores, "muted")
        return [Text(), titles] if self.size.height > self.count() + 2 else [titles]

    def row(self, index: int, width: int) -> list[Text]:
        assert self.result
        columns, score = self._columns, self.result.per_genre[index]
        genre = score.genre
        number = f"{index + 1:>{len(str(self.count()))}} " if columns.numbered else ""
        name = cell(genre, columns.label_width - len(number) - 1, genre_style(self._artists, genre))
        if self.has_focus and index == self.cursor:
            name.stylize("bold")
        cells = (self._cell(self.result, index, column) for column in columns.in_view)
        scores = "".join(f"{each:>6.2f}" for each in (score.precision, score.recall, score.f1))
        return [line((number, "muted"), name, " ", *cells, scores * columns.scores)]

    def _aligned(self, text: Text) -> Text:
        width = self._columns.cell_width
        text.align("center" if width > self._digits + 2 else "right", width)
        return text

    def _cell(self, result: ModelResult, row: int, column: int) -> Text:
        count = result.confusion[row][column]
        share = count / (result.per_genre[row].artists or 1)
        level = min(int(share * HEAT_LEVELS), HEAT_LEVELS - 1)
        figure = str(count or "·")
        if count and self._percentages:
            figure = f"{share * 100:.0f}{'%' if self._columns.cell_width > 5 else ''}"
        text = self._aligned(Text(_SHADES[level] * bool(count and self._shaded) + figure))
        if not count:
            text.stylize("faint")
        elif not self._shaded:
            text.stylize(f"{'right' if row == column else 'wrong'}-{level}")
        if row == column:
            text.highlight_regex(r"[\d·%]+", "bold underline" if self._shaded else "bold")
        if self.has_focus and (row, column) == (self.cursor, self.column):
            text.stylize("reverse" if self._shaded else "selected")
        return text

    def foot(self, width: int) -> list[Text]:
        if (result := self.result) is None:
            return []
        keys = hint("`4` explores the matrix, `m` changes the model, `H` lists your runs.")
        last = self._under_cursor(result, width) if self.has_focus else [keys]
        spare, cautions = self.size.height - self.count() - 2 - len(last), []
        for caution in self._cautions:
            lines = self.wrapped(span(caution, "warning"), width)
            if (spare := spare - len(lines)) >= 0:
                cautions += lines
        return [*cautions, *(fitted(each, width) for each in last)]

    def _under_cursor(self, result: ModelResult, width: int) -> list[Text]:
        """The cell, and its row's scores if they have no columns."""
        score = result.per_genre[self.cursor]
        text = genres_text(self._artists, [score.genre])
        if result.confusion:
            text += line(" predicted as ", genres_text(self._artists, [result.genres[self.column]]))
            text.append(f": {result.confusion[self.cursor][self.column]:,} of {score.artists:,}.")
        if self._columns.scores and result.confusion:
            return [text]
        figures = f"Precision {score.precision:.2f}, recall {score.recall:.2f}, F1 {score.f1:.2f}"
        scores = span(figures, "muted")
        return [line(text, " ", scores)] if width >= _ONE_LINE else [text, scores]

    def on_click(self, event: events.Click) -> None:
        across = (event.x - 1 - self._columns.label_width) // self._columns.cell_width
        if 0 <= across < len(self._columns.in_view):
            self.move_to_column(self._columns.in_view[across])
