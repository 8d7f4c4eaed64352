"""A confusion matrix as a heat map: the part of it that fits, with labels that stay put."""

from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.style import Style
from rich.table import Table
from rich.text import Text

from genretui.core.names import printable
from genretui.core.results import ModelResult
from genretui.ui.drawing.cells import cell, line, span, widest
from genretui.ui.drawing.palette import Palette

_SHADES = "░▒▓█"
_SCORES = " prec.  rec.    F1"
_WIDEST_CELL = 14


@dataclass(frozen=True)
class Matrix:
    result: ModelResult
    percentages: bool
    width: int
    tall: bool
    """Whether there is room for the columns' titles to take two lines."""
    palette: Palette

    @property
    def size(self) -> int:
        """Columns. A multi-label result has only the scores."""
        return len(self.result.confusion)

    @cached_property
    def _narrowest_cell(self) -> int:
        largest = 100 if self.percentages else max(map(max, self.result.confusion), default=0)
        return max(len(str(largest)), 2) + 1 + self.palette.shaded

    @cached_property
    def label_width(self) -> int:
        spare = self.width - self.size * self._narrowest_cell - 1
        return widest(self.result.genres, 11, max(min(spare, 28), self.width // 5)) + 1

    @cached_property
    def _has_scores(self) -> bool:
        return (
            self.label_width + self.size * (self._narrowest_cell + 2) + len(_SCORES) <= self.width
        )

    @cached_property
    def cell_width(self) -> int:
        room = self.width - self.label_width - len(_SCORES) * self._has_scores
        return max(self._narrowest_cell, min(room // max(self.size, 1), _WIDEST_CELL))

    @property
    def columns_in_view(self) -> int:
        return min(self.size, max((self.width - self.label_width) // self.cell_width, 1))

    def table(
        self, rows: range, columns: range, cursor: tuple[int, int] | None, styles: list[Style]
    ) -> Table:
        """`styles` colours each genre's name."""
        table = Table(box=None, padding=0, header_style="")
        corner = "true ╲ pred" if self.size else "genre"
        table.add_column(cell(corner, self.label_width, self.palette.muted), no_wrap=True)
        titles = [self._title(column, styles[column], cursor) for column in columns]
        lines = [line(*(title[n] for title in titles)) for n in range(self.title_lines)]
        lines[-1].append(_SCORES * self._has_scores, self.palette.muted)
        table.add_column(Text("\n").join(lines), no_wrap=True)
        for row in rows:
            label = cell(self.result.genres[row], self.label_width - 1, styles[row])
            if cursor and cursor[0] == row:
                label.stylize(self.palette.bold)
            cells = line(*(self._cell(row, column, (row, column) == cursor) for column in columns))
            table.add_row(label, cells.append(self._scores(row)))
        return table

    @cached_property
    def title_lines(self) -> int:
        cramped = any(cell_len(genre) >= self.cell_width for genre in self.result.genres)
        return 2 if self.tall and self.size and cramped else 1

    def _title(self, column: int, style: Style, cursor: tuple[int, int] | None) -> list[Text]:
        name, room = printable(self.result.genres[column]), self.cell_width - 1
        parts = _in_two(name, room) if self.title_lines == 2 else [abbreviated(name, room)]
        style += Style(bold=bool(cursor and cursor[1] == column))
        lines = [span(part, style) for part in parts]
        for each in lines:
            each.align("center" if self._centred else "right", self.cell_width)
        return lines

    @property
    def _centred(self) -> bool:
        return self.cell_width > self._narrowest_cell

    def _cell(self, row: int, column: int, under_cursor: bool) -> Text:
        palette, count = self.palette, self.result.confusion[row][column]
        share = count / (self.result.per_genre[row].artists or 1)
        figure = "·" if not count else str(count)
        if count and self.percentages:
            figure = f"{share * 100:.0f}{'%' if self._centred else ''}"
        shade = _SHADES[min(int(share * 4), 3)] if count and palette.shaded else ""
        if self._centred:
            text = Text(f"{shade}{figure}".center(self.cell_width))
        else:
            text = Text(f"{shade}{figure}".rjust(self.cell_width))
        if not count:
            text.style = palette.faint
        elif not palette.shaded:
            text.style = palette.tint("good" if row == column else "bad", 0.05 + 0.47 * share**0.7)
        if row == column:
            text.stylize(palette.bold)
            if palette.shaded:
                text.highlight_regex(r"[\d·%]+", Style(underline=True))
        if under_cursor:
            text.stylize(palette.selected_cell)
        return text

    def _scores(self, row: int) -> str:
        score = self.result.per_genre[row]
        figures = (score.precision, score.recall, score.f1)
        return "".join(f"{figure:>6.2f}" for figure in figures) * self._has_scores


def _in_two(name: str, width: int) -> list[str]:
    *first, last = name.replace("-", " ").split() or [name]
    if cell_len(name) <= width:
        return ["", name]
    if first:
        return [abbreviated(" ".join(first), width), abbreviated(last, width)]
    if cell_len(name) > 2 * (width - 1):
        return [*chop_cells(name, width), ""][:2]
    start = set_cell_size(name, cell_len(name) // 2).rstrip()
    return [f"{start}-", name.removeprefix(start)]


def abbreviated(name: str, width: int) -> str:
    """Keeps a part of each word, since many genres share their first or last one."""
    if cell_len(name) <= width:
        return name
    words = (name.replace("-", " ").split() or [name])[: max(width // 2, 2)]
    gap = " " if width >= 4 * len(words) else ""
    parts: list[str] = []
    for position, word in enumerate(reversed(words)):
        left = len(words) - position
        room = (width - sum(map(cell_len, parts)) - len(gap) * (len(words) - 1)) // left
        parts.insert(0, set_cell_size(word[:1].upper() + word[1:], room).rstrip())
    return gap.join(parts)
