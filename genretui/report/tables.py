"""The look of every rich table."""

from rich import box
from rich.table import Table

from genretui.report.text import plain


def table(*headers: str) -> Table:
    """An empty table. A header that ends in `>` is for figures, which align right."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        justify = "right" if header.endswith(">") else "left"
        made.add_column(plain(header.removesuffix(">")), justify=justify, overflow="fold")  # type: ignore[arg-type]
    return made
