"""The whole library as JSON Lines, in the form that `import` reads."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from os import PathLike
from pathlib import Path

from isal import igzip

from genretui.core.errors import LibraryError
from genretui.core.files import atomic_write
from genretui.core.pages import Page
from genretui.importing.formats.json_lines import Row, names_utf8
from genretui.library.schema import DEFAULT_METHOD
from genretui.library.store import Library

_LINKS = """SELECT page_id, name, origin, outcome, reason, source
    FROM links JOIN artists ON id = artist_id ORDER BY page_id, key"""


def dump(library: Library, path: str | PathLike[str]) -> None:
    """Written whole or not at all, and gzipped if the name ends in `.gz`."""
    path = Path(path)
    gzipped = path.suffix.lower() == ".gz"
    with (
        atomic_write(path) as file,
        igzip.IGzipFile("", "wb", fileobj=file, mtime=0) if gzipped else nullcontext(file) as out,
        library.database.snapshot(),
    ):
        for row in _rows(library):
            out.write(json.dumps(row).encode() + b"\n")


def _rows(library: Library) -> Iterator[Row]:
    """The artists, and then their pages in the order in which they came."""
    if library.method != DEFAULT_METHOD:
        yield {"method": library.method}
    lookups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, wiki, finding in library.database.rows(
        "SELECT name, wiki, finding FROM lookups JOIN artists ON id = artist_id ORDER BY wiki"
    ):
        lookups[name][wiki] = finding
    for artist in library.artists.all():
        extras = {"accepted": artist.accepted or None, "lookups": lookups.get(artist.name)}
        yield _present({"artist": artist.name, "genres": artist.genres, **extras})
    for page_id, name, origin, outcome, reason, source in library.database.stream(_LINKS):
        link = {"origin": origin, "outcome": outcome, "reason": reason or None}
        try:
            page = _page_fields(library.pages.get(page_id))
        except LibraryError as error:
            raise LibraryError(f"Cannot dump “{name}”. {error}") from error
        yield _present({"artist": name, **link, "source": source or None, **page})


def _page_fields(page: Page) -> Row:
    fields = {name: value for name, value in vars(page).items() if name != "body"}
    if page.body is None:
        return fields
    # `content` is imported as UTF-8, so it can stand only for a page that says that it is.
    if names_utf8(page.content_type):
        with suppress(UnicodeDecodeError):
            return {**fields, "content": page.body.decode()}
    return {**fields, "content_base64": b64encode(page.body).decode()}


def _present(row: Row) -> Row:
    return {key: value for key, value in row.items() if value is not None}
