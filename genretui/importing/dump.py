"""The whole library as JSON Lines, in the form that `import` reads."""

import gzip
import json
import zlib
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import islice
from os import PathLike
from pathlib import Path

from isal import igzip

from genretui.core.errors import LibraryError
from genretui.core.files import WouldOverwriteError, atomic_write
from genretui.core.limits import MAX_LINE_BYTES
from genretui.core.pages import Page
from genretui.core.urls import masked
from genretui.importing.formats.json_lines import Row, names_utf8
from genretui.library.schema import DEFAULT_METHOD, PLAIN_TABLES
from genretui.library.store import Library
from genretui.library.tables import Table
from genretui.library.tracks import portable_path

_LINKS = """SELECT page_id, name, origin, outcome, reason, source
    FROM links JOIN artists ON id = artist_id ORDER BY page_id, key"""

_ROWS_CHECKED = 20
# For each kind of row, the keys that it has, and those that it may have.
_ROW_KEYS: tuple[tuple[set[str], set[str]], ...] = (
    ({"method"}, set()),
    ({"artist", "genres"}, {"accepted", "lookups"}),
    (
        {"artist", "origin", "outcome"},
        {*vars(Page()), "reason", "source", "content", "content_base64"},
    ),
    ({"table", "row"}, {"artist"}),
)


def dump(library: Library, path: str | PathLike[str], *, force: bool = False) -> None:
    """Written whole or not at all, and gzipped if the name ends in `.gz`. Unless forced, it
    replaces only an earlier dump, and never a full one by an empty one."""
    path = Path(path)
    gzipped = path.suffix.lower() == ".gz"

    def may_replace(old: Path) -> bool:
        rows = _first_rows(old)
        if any("artist" in row for row in rows or ()) and not library.artists.names():
            raise WouldOverwriteError(f"The library is empty, and the dump {path} is not.")
        return rows is not None

    with (
        atomic_write(path, same_kind=may_replace, force=force) as file,
        igzip.IGzipFile("", "wb", fileobj=file, mtime=0) if gzipped else nullcontext(file) as out,
        library.database.snapshot(),
    ):
        for row in _rows(library):
            out.write(json.dumps(row).encode() + b"\n")


def _first_rows(path: Path) -> list[Row] | None:
    """Of a dump. A list that someone wrote in the same format has other keys or spacing."""
    with path.open("rb") as file:
        is_gzipped = file.read(2) == b"\x1f\x8b"
    try:
        with gzip.open(path) if is_gzipped else path.open("rb") as file:
            lines = list(islice(iter(lambda: file.readline(MAX_LINE_BYTES), b""), _ROWS_CHECKED))
        rows = [json.loads(line) for line in lines]
    except (ValueError, OSError, EOFError, RecursionError, zlib.error):
        return None
    is_ours = all(
        isinstance(row, dict)
        and any(needed <= row.keys() <= needed | optional for needed, optional in _ROW_KEYS)
        and json.dumps(row).encode() == line.rstrip()
        for row, line in zip(rows, lines, strict=True)
    )
    return rows if is_ours else None


def _rows(library: Library) -> Iterator[Row]:
    """The artists, then their pages in the order in which they came, then the plain tables."""
    if library.method != DEFAULT_METHOD:
        yield {"method": library.method}
    lookups: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, wiki, result in library.database.rows(
        "SELECT name, wiki, finding FROM lookups JOIN artists ON id = artist_id ORDER BY wiki"
    ):
        lookups[name][masked(wiki)] = masked(result)
    for artist in library.artists.all():
        extras = {"accepted": artist.accepted or None, "lookups": lookups.get(artist.name)}
        yield _present({"artist": artist.name, "genres": artist.genres, **extras})
    for page_id, name, origin, outcome, reason, source in library.database.stream(_LINKS):
        link = {"origin": origin, "outcome": outcome, "reason": masked(reason) or None}
        try:
            page = _page_fields(library.pages.get(page_id))
        except LibraryError as error:
            raise LibraryError(f"Cannot dump “{name}”. {error}") from error
        yield _present({"artist": name, **link, "source": masked(source) or None, **page})
    names = dict(library.database.rows("SELECT id, name FROM artists"))
    for table in (Table(library.database, name) for name in PLAIN_TABLES):
        for values in library.database.stream(f"SELECT * FROM {table.name}"):
            row = _present(table.named(values))
            if "path" in row:
                row["path"] = portable_path(row["path"])
            owner = names.get(row.pop("artist_id", None))
            yield _present({"artist": owner, "table": table.name, "row": row})


def _page_fields(page: Page) -> Row:
    fields = {name: value for name, value in vars(page).items() if name != "body"}
    fields |= {name: masked(fields[name]) for name in ("url", "final_url") if fields[name]}
    if page.body is None:
        return fields
    # `content` is imported as UTF-8, so it can stand only for a page that says that it is.
    if names_utf8(page.content_type):
        with suppress(UnicodeDecodeError):
            return {**fields, "content": page.body.decode()}
    return {**fields, "content_base64": b64encode(page.body).decode()}


def _present(row: Row) -> Row:
    return {key: value for key, value in row.items() if value is not None}
