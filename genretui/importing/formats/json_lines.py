"""JSON Lines, our own dumps included, and JSON arrays of the same rows."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from genretui.core import cells
from genretui.core.crawling import LookupResult
from genretui.core.errors import GenretuiError, InputError
from genretui.core.limits import MAX_LINE_BYTES, MAX_PAGE_BYTES
from genretui.core.options import checked_choice
from genretui.core.pages import Origin, Outcome, Page, doc_type_of
from genretui.core.settings import METHODS
from genretui.core.urls import checked_url, masked
from genretui.importing.files import check_size, content_type_of
from genretui.importing.formats.entries import Entry, ImportContext, fault, place_of
from genretui.importing.formats.players import json_tracks
from genretui.importing.formats.tracks import ListedTrack, entries_of

Row = dict[str, Any]

# Numbers stay as they were typed, so that the band 3.10 is not 3.1. NaN is pandas' null.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_SYNONYMS = {
    "name": "artist",
    "genre": "genres",
    "urls": "url",
    "doc_type": "content_type",
    "contenttype": "content_type",
    "text": "content",
}
_UTF8_LABEL = re.compile(r"[^;]*;\s*charset=\"?utf-8\"?", re.IGNORECASE)
_SETTLED = (Outcome.FAILED, Outcome.BARRED, Outcome.REJECTED, Outcome.DROPPED)
_END_OF_TIME = 2**35  # Past the year 3000, where some systems' clocks end.
_TOO_DEEP = "The row is nested too deeply."
_BETWEEN_ROWS = re.compile(r"[\s,\[\]\ufeff\x1a]*")


def read_lines(path: Path, chunks: Iterable[bytes], context: ImportContext) -> Iterator[Entry]:
    texts = ((number, context.text_of(path, line)) for number, line in _lines(path, chunks))
    return _entries(path, (row for line, text in texts for row in _rows(path, text, line)), context)


def read_text(path: Path, text: str, context: ImportContext) -> Iterator[Entry]:
    return _entries(path, _rows(path, text), context)


def _rows(path: Path, text: str, line: int = 1) -> Iterator[tuple[str, object]]:
    """Rows with their places: one after another or in an array, however spread over lines."""
    start = end = 0
    while (gap := _BETWEEN_ROWS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            row, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = place_of(path, line + text.count("\n", start, error.pos))
            raise fault(place, f"This is not JSON. {error.msg}: column {error.colno}.") from error
        except RecursionError as error:
            raise fault(place_of(path, line), _TOO_DEEP) from error
        yield place_of(path, line), row


def _entries(
    path: Path, rows: Iterable[tuple[str, object]], context: ImportContext
) -> Iterator[Entry]:
    tracks: list[ListedTrack] = []
    for place, row in rows:
        try:
            if found := _service_tracks(place, row):
                tracks += found
            elif entry := _entry(place, path, row, context):
                yield entry
        except RecursionError as error:
            raise fault(place, _TOO_DEEP) from error
        except (GenretuiError, ValueError) as error:
            raise fault(place, error) from error
    if tracks:
        yield from entries_of(tracks, context)


def _service_tracks(place: str, row: object) -> list[ListedTrack]:
    """None in a row of ours, which names its artist under “artist”."""
    if not isinstance(row, dict) or ("artist" in row and not isinstance(row["artist"], dict)):
        return []
    return [track for track in json_tracks(place, row) if track.credits or "artist" not in row]


def names_utf8(content_type: str) -> bool:
    return bool(_UTF8_LABEL.fullmatch(content_type))


def _lines(path: Path, chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    number = 1
    unfinished = bytearray()
    for chunk in chunks:
        if not unfinished and chunk.isspace():
            number += chunk.count(b"\n")
            continue
        for line in BytesIO(chunk):
            if unfinished or not line.endswith(b"\n"):
                unfinished += line
                check_size(len(unfinished), MAX_LINE_BYTES, f"{place_of(path, number)}: The row")
                if not line.endswith(b"\n"):
                    break
                line = bytes(unfinished)
                unfinished.clear()
            if not line.isspace():
                yield number, line.rstrip()
            number += 1
    yield number, bytes(unfinished)


def _entry(place: str, path: Path, typed: object, context: ImportContext) -> Entry | None:
    if not isinstance(typed, dict):
        raise InputError('A row must be an object, such as {"artist": "Nina Simone"}.')
    row = {key.strip().lower(): value for key, value in typed.items() if value is not None}
    for synonym in _SYNONYMS.keys() & row.keys():
        row.setdefault(_SYNONYMS[synonym], row[synonym])
    if row.keys() == {"method"}:
        context.method = checked_choice(_text(row, "method"), METHODS, "method")
        return None
    if "table" in row and isinstance(row.get("row"), dict):
        fields = {name: value for name, value in row["row"].items() if value is not None}
        return Entry(place, _text(row, "artist"), record=(_text(row, "table"), fields))
    if "artist" not in row:
        raise InputError("The row has no “artist”.")
    entry = Entry(place, _text(row, "artist"), _genres(row, "genres"), _genres(row, "accepted"))
    if "lookups" in row:
        if not isinstance(row["lookups"], dict):
            raise InputError("“lookups” must be an object.")
        entry.lookups = {wiki: _text(row["lookups"], wiki) for wiki in row["lookups"]}
        for text in entry.lookups.values():
            LookupResult.from_json(text)
    body, content_type = _content(row)
    if "outcome" in row and "origin" in row:
        _restore_link(entry, row, body, content_type)
    elif body is None:
        entry.urls = _texts(row, "url")
    else:
        url = _text(row, "url").strip()
        entry.page = Page(_web_url(url), body, content_type or content_type_of(body))
        entry.source = path.name if entry.page.url or not url else url
        entry.location = url if "#" in url else ""
    return entry


def _content(row: Row) -> tuple[bytes | None, str]:
    content_type = _text(row, "content_type")
    if "content_base64" in row:
        try:
            body = b64decode("".join(_text(row, "content_base64").split()), validate=True)
        except ValueError as error:
            raise InputError("“content_base64” is not base64.") from error
    elif "content" in row:
        body = _text(row, "content").encode(errors="replace")
        if not names_utf8(content_type):
            content_type = f"{doc_type_of(content_type) or content_type_of(body)}; charset=utf-8"
    else:
        return None, content_type
    check_size(len(body), MAX_PAGE_BYTES, "The page")
    return body, content_type


def _restore_link(entry: Entry, row: Row, body: bytes | None, content_type: str) -> None:
    def optional(key: str) -> str | None:
        return _text(row, key) if key in row else None

    if body is None and "url" not in row:
        raise InputError("A page needs a “url” or some “content”.")
    status, fetched_at = optional("status"), optional("fetched_at")
    if status and not re.fullmatch(r"[0-9]{1,3}", status):
        raise InputError("“status” must be an HTTP status.")
    if fetched_at and not 0 <= float(fetched_at) < _END_OF_TIME:
        raise InputError("“fetched_at” must be a time, in seconds since 1970.")
    for key in ("url", "final_url"):
        if key in row:
            _check_stored_url(_text(row, key), is_settled=row["outcome"] in _SETTLED)
    entry.page = Page(
        url=optional("url"),
        body=body,
        content_type=content_type,
        final_url=optional("final_url"),
        status=int(status) if status else None,
        fetched_at=float(fetched_at) if fetched_at else None,
        etag=optional("etag"),
        last_modified=optional("last_modified"),
    )
    entry.origin, entry.outcome = Origin(row["origin"]), Outcome(row["outcome"])
    entry.reason, entry.source = _text(row, "reason"), _text(row, "source")


def _check_stored_url(url: str, *, is_settled: bool) -> None:
    """A crawl also notes the links and redirects that it would not follow, such as to ftp."""
    try:
        urlsplit(url)
    except ValueError:
        is_settled = False
    if not is_settled and checked_url(url).partition("://")[0] != url.partition("://")[0].lower():
        raise InputError(f"“{masked(url)}” is not an http or https URL.")


def _web_url(url: str) -> str | None:
    """A stored page may come from anywhere, such as a file, but only the web's URLs are kept."""
    try:
        return checked_url(url) if url else None
    except InputError:
        return None


def _genres(row: Row, key: str) -> list[str]:
    return cells.split(row[key]) if isinstance(row.get(key), str) else _texts(row, key)


def _texts(row: Row, key: str) -> list[str]:
    value = row.get(key, [])
    items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"“{key}” must be text, or a list of texts.")
    return [item for item in items if item.strip()]


def _text(row: Row, key: str) -> str:
    value = row.get(key, "")
    if not isinstance(value, str):
        raise InputError(f"“{key}” must be text.")
    return value
