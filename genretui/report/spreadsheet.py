"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable
from io import StringIO, TextIOWrapper
from typing import IO

from genretui.core.artists import Artist
from genretui.core.cells import guarded, joined
from genretui.core.names import printable
from genretui.core.urls import masked

ARTIST_COLUMNS = ("artist", "genre", "accepted", "pages")


def artist_rows(artists: Iterable[Artist]) -> list[tuple[object, ...]]:
    """With their header, in the form that `import` reads back."""
    rows = ((a.name, joined(a.genres), joined(a.accepted), a.pages) for a in artists)
    return [ARTIST_COLUMNS, *rows]


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8. Beyond ASCII it has a byte order mark, without which Excel garbles the names."""
    write_csv(rows, text := StringIO())
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def write_csv(rows: Iterable[Iterable[object]], file: IO[str]) -> None:
    """The header is the first row. Numbers stay numbers, and `None` is an empty cell."""
    on_terminal = file.isatty()
    if isinstance(file, TextIOWrapper) and not on_terminal and "utf" not in file.encoding.lower():
        file.reconfigure(encoding="utf-8")  # A code page would lose most of the world's names.

    def safe(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        return guarded(printable(cell) if on_terminal else masked(cell))

    for row in rows:
        cells = [safe(cell) for cell in row]
        # Before Python 3.13, the writer leaves a lone carriage return unquoted.
        has_return = any("\r" in str(cell) for cell in cells)
        csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_ALL if has_return else csv.QUOTE_MINIMAL
        ).writerow(cells)
