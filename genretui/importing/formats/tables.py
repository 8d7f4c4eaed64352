"""A table's rows as entries, whether they come from CSV or a workbook."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from genretui.core import cells
from genretui.core.credits import is_placeholder, without_guests
from genretui.core.errors import InputError
from genretui.core.pages import Page
from genretui.core.urls import checked_url
from genretui.importing.files import read_page
from genretui.importing.formats.columns import Columns, Row
from genretui.importing.formats.entries import Entry, ImportContext, fault, place_of
from genretui.importing.formats.tracks import ListedTrack, entries_of

_BETWEEN_URLS = re.compile(r"[\s;|]+(?=https?://|www\.)|,\s+(?=https?://|www\.)", re.IGNORECASE)
# Not the comma of "10,000 Maniacs" or "Earth, Wind & Fire".
_BARE_COMMA = re.compile(r"(?<![\\\d]),(?! )|(?<=\d),(?! |\d{3})")
_NO_VALUE = {"-", "–", "—", "n/a", "#n/a", "na", "null", "nan", "\\n"}
_SHORT_TYPES = {"html": "text/html", "htm": "text/html", "text": "text/plain", "txt": "text/plain"}


def read_table(
    path: Path, rows: Iterable[Row], columns: Columns, context: ImportContext
) -> Iterator[Entry]:
    rows = data_rows(path, rows, columns, context)
    if columns.tracks:
        context.notes.append(f"Read {path.name} as one row a track.")
        yield from entries_of((track_of(path, row, columns) for row in rows), context)
        return
    if not columns.header and columns.indices["genre"]:
        context.notes.append(f"{path.name} has no header: every row was read as artist, genre.")
    if unused := columns.unused():
        context.notes.append(f"Not read from {path.name}: {', '.join(unused)}.")
    for row in rows:
        place = place_of(path, row.line)
        try:
            entry = _entry(place, path, row, columns, context)
        except (InputError, OSError) as error:
            raise fault(place, error) from error
        if entry.artist and not (entry.genres or entry.accepted or entry.urls or entry.page):
            yield from bare_name(place, entry.artist, context)
        elif entry.artist:
            yield entry
        elif entry.genres or entry.urls or entry.page:
            raise fault(place, "The row has no artist.")
        else:
            context.skip("row(s) with no artist")


def bare_name(place: str, name: str, context: ImportContext) -> Iterator[Entry]:
    """A name that comes with nothing else is often a credit, copied from a player."""
    if " " in name and is_placeholder(name):  # One word, such as Unknown, may be a name.
        context.skip("placeholder(s) such as Various Artists")
    else:
        yield Entry(place, without_guests(name.strip()))


def track_of(path: Path, row: Row, columns: Columns) -> ListedTrack:
    guessed = columns.all("accepted", row)  # In a copy that `tag` wrote.
    genres = tuple(cell for cell in columns.all("genre", row) if cell not in guessed)
    return ListedTrack(place_of(path, row.line), _credits(row, columns), genres)


def _credits(row: Row, columns: Columns) -> list[str]:
    """The track's artists. A comma parts them only where it cannot be part of a name."""
    cell = columns.artist(row)
    if not cell and columns.first("type", row).lower() == "artist":
        return columns.all("track", row)  # TuneMyMusic puts a followed artist under "Track name".
    if "artist" not in columns.plural:
        return [cell]
    if ";" in cell:
        return cells.split(cell, ";")
    if ids := columns.first("ids", row):
        names = cells.split(cell, ",")
        if len(names) == len(cells.split(ids, ",")):
            return names
        if "," not in ids:
            return [cell]
    return [name.replace("\\,", ",") for name in _BARE_COMMA.split(cell)]


def data_rows(
    path: Path, rows: Iterable[Row], columns: Columns, context: ImportContext
) -> Iterator[Row]:
    header = columns.header
    for row in rows:
        if header and row.line < header.line:
            context.skip("line(s) above the header")
        elif header and row.cells == header.cells and (row == header or columns.width > 1):
            continue  # Joined files repeat their header.
        elif _overflows(row, columns.width):
            raise fault(
                place_of(path, row.line),
                f"The row has {len(row.cells)} cells where the table has {columns.width}. "
                "Put double quotes around a value that holds the separator.",
            )
        else:
            yield row


def _overflows(row: Row, width: int) -> bool:
    """Spare blank cells are harmless, except after `Tyler, The Creator`."""
    if len(row.cells) <= width:
        return False
    as_in_prose = any(cell.startswith(" ") and cell.strip() for cell in row.cells[1:2])
    return as_in_prose or any(cell.strip() for cell in row.cells[width:])


def _entry(place: str, path: Path, row: Row, columns: Columns, context: ImportContext) -> Entry:
    def values(role: str) -> list[str]:
        filled = columns.all(role, row)
        return [cells.unguarded(cell) for cell in filled if cell.lower() not in _NO_VALUE]

    entry = Entry(
        place,
        artist=cells.unguarded(columns.artist(row)),
        genres=[genre for cell in values("genre") for genre in cells.split(cell)],
        accepted=[genre for cell in values("accepted") for genre in cells.split(cell)],
        urls=[url for cell in values("url") for url in _BETWEEN_URLS.split(cell)],
    )
    if entry.genres:  # As when the user has filled in the blanks of `list --csv`.
        entry.accepted = ()
    if files := values("file"):
        typed = Path(files[0].replace("\\", "/"))
        file = path.parent / typed
        entry.source = typed.name if typed.is_absolute() else files[0]  # Dumps and reports show it.
        context.check_inside(file, path.parent)
        entry.page = _saved_page(file, "".join(values("doc_type")[:1]))
        entry.location = file.resolve().as_uri()
        if entry.urls:
            entry.page = replace(entry.page, url=checked_url(entry.urls[0]))
            entry.location = entry.urls[0] if "#" in entry.urls[0] else ""
            entry.urls = entry.urls[1:]
    return entry


def _saved_page(file: Path, doc_type: str) -> Page:
    content_type = _SHORT_TYPES.get(doc_type.lower().lstrip("."), doc_type)
    if content_type and "/" not in content_type:
        raise InputError(f"“{doc_type}” is not a media type, such as text/html.")
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    return read_page(file, content_type)
