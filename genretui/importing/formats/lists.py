"""Which reader a file needs."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from genretui.core.errors import InputError
from genretui.core.limits import MAX_STREAM_BYTES, MAX_TABLE_BYTES
from genretui.importing import files
from genretui.importing.formats import json_lines, players
from genretui.importing.formats.entries import Entry, ImportContext, fault, place_of
from genretui.importing.formats.tracks import entries_of

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_CSV_SUFFIXES = (".csv", ".tsv", ".tab")
_PLAYLIST_SUFFIXES = (".m3u", ".m3u8")
_TEXT_SUFFIXES = (*_JSON_SUFFIXES, *_CSV_SUFFIXES, ".txt")
_CODE_FENCE = re.compile(r"```\w*(\r?\n.*\n)```\s*", re.DOTALL)  # Pasted from a chat.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_WHOLE_ROW = re.compile(rb'(\xef\xbb\xbf)?\s*\{[ \t]*"[^\n]*+(?<=\})\n|\s*\{[ \t]*"[^\n]*+\Z')
_MARKUP_START = re.compile(r"\s*<(\?xml|!doctype|html)", re.IGNORECASE)
_XML_START = re.compile(r"\s*<(\?xml|!DOCTYPE plist|plist)")
_FORMATS = "Save it as CSV, .xlsx, JSON Lines or plain text."


def read_list(path: Path, context: ImportContext) -> Iterator[Entry]:
    name = path.name.lower().removesuffix(".gz")
    rest = files.read_chunks(path, MAX_STREAM_BYTES)
    head = next(rest, b"")
    chunks = chain([head], rest)
    if not context.encoding and _WHOLE_ROW.match(head.replace(b"\r\n", b"\n", 1)):
        return json_lines.read_lines(path, chunks, context)
    if path.is_file():
        files.check_size(path.stat().st_size, MAX_TABLE_BYTES, path)
    data = b"".join(files.capped(chunks, MAX_TABLE_BYTES, path))
    if data.startswith(b"PK\x03\x04"):
        from genretui.importing.formats.workbooks import read_workbook

        return read_workbook(path, data, context)
    if files.is_binary(data) and not name.endswith(_TEXT_SUFFIXES):
        raise InputError(f"{path} is not a list that genretui reads. {_FORMATS}")
    text = context.text_of(path, data)
    if (nul := text.find("\0")) >= 0:
        place = place_of(path, text.count("\n", 0, nul) + 1)
        raise fault(place, "There is a NUL character, which text does not have. Save it as UTF-8.")
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if name.endswith(_JSON_SUFFIXES) or _JSON_START.match(text):
        return json_lines.read_text(path, text, context)
    if name.endswith(_PLAYLIST_SUFFIXES) or text.lstrip().startswith("#EXT"):
        return entries_of(players.playlist_tracks(path, text), context)
    if _XML_START.match(text) and "<html" not in text[:1000]:
        if "<plist" not in text[:1000]:
            raise InputError(f"{path} is XML, but not an iTunes library. {_FORMATS}")
        return entries_of(players.itunes_tracks(path, data), context)
    if name.endswith(files.HTML_SUFFIXES) or _MARKUP_START.match(text):
        raise InputError(
            f"{path} is a page, not a list of artists. "
            "Put it in a folder such as pages/ARTIST/, and import pages."
        )
    from genretui.importing.formats.delimited import read_delimited

    return read_delimited(path, text, context, is_csv=name.endswith(_CSV_SUFFIXES))
