"""The look of tables and text in a terminal."""

from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from genretui.core.names import printable
from genretui.report.padding import padded_lines
from genretui.report.sheets import Sheet

_MOST_RICH_ROWS = 200


def plain(text: str, style: str = "") -> Text:
    """Text that stays text: no markup and no escape sequences."""
    return Text(printable(text), style=style)


def table(*headers: str) -> Table:
    """An empty table. A header that ends in `>` is for figures, which align right."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        justify = "right" if header.endswith(">") else "left"
        made.add_column(plain(header.removesuffix(">")), justify=justify, overflow="fold")  # type: ignore[arg-type]
    return made


def drawn(sheet: Sheet) -> RenderableType:
    return rich_table(sheet) if len(sheet.rows) <= _MOST_RICH_ROWS else _LongTable(sheet)


def rich_table(sheet: Sheet) -> Table:
    made = table()
    for column, header in enumerate(sheet.headers):
        figures = column in sheet.figures
        made.add_column(plain(header), justify="right" if figures else "left", overflow="fold")
    for row, cells in enumerate(sheet.rows):
        made.add_row(
            *(
                plain(cell, "bold" if (row, column) in sheet.strong else "")
                for column, cell in enumerate(cells)
            )
        )
    return made


def titled(title: str, sheet: Sheet) -> Group:
    return Group(plain(""), plain(title, "bold"), drawn(sheet))


@dataclass(frozen=True)
class _LongTable:
    sheet: Sheet

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows, rule = [self.sheet.headers, *self.sheet.rows], "-" if options.ascii_only else "─"
        top, *lines = padded_lines(rows, self.sheet.figures, rule)
        yield plain(top, "bold")
        yield Segment("\n".join(lines) + "\n")
