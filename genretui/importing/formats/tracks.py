"""Exports with one row a track. An artist's label is its commonest genre there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from genretui.core import cells
from genretui.core.names import artist_key, genre_key
from genretui.importing.formats.columns import Columns, Row
from genretui.importing.formats.entries import Entry, ImportContext, place_of

_NO_ARTIST = re.compile(r"[\[<(]?(unknown( artists?)?|various( artists)?|other|v\.?/?a\.?)[\]>)]?")
_NO_GENRE = re.compile(
    r"[\[<(]?(unknown(genre)?|others?|none|nogenre|genre|misc|unclassifiable|n/?a|null|\W*)[\]>)]?"
)
# Not the comma of "10,000 Maniacs" or "Earth, Wind & Fire".
_BARE_COMMA = re.compile(r"(?<![\\\d]),(?! )|(?<=\d),(?! |\d{3})")


def read_tracks(
    path: Path, rows: Iterable[Row], columns: Columns, context: ImportContext
) -> Iterator[Entry]:
    key_of_artist, key_of_genre = cache(artist_key), cache(genre_key)
    separators = ";|," if "genre" in columns.plural else ";|"
    entries: dict[str, Entry] = {}
    spellings: dict[str, str] = {}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    leads: Counter[tuple[str, str]] = Counter()
    for row in rows:
        names = [n for n in _credits(row, columns) if not _NO_ARTIST.fullmatch(key_of_artist(n))]
        if not names:
            context.skip("track(s) with a placeholder or no artist")
            continue
        tags = [tag for cell in columns.all("genre", row) for tag in cells.split(cell, separators)]
        genres = {key_of_genre(t): t for t in tags if not _NO_GENRE.fullmatch(key_of_genre(t))}
        if tags and not genres:
            context.skip("placeholder genre(s)")
        for genre, tag in genres.items():
            spellings.setdefault(genre, tag)
        for name in names:
            artist = key_of_artist(name)
            if artist not in entries:
                entries[artist] = Entry(place_of(path, row.line), name)
            votes[artist].update(genres.keys())
            leads[artist, next(iter(genres), "")] += 1
    for artist, entry in entries.items():
        # A tie goes to the genre more often listed first, then to the one that sorts first.
        ranked = sorted((-n, -leads[artist, genre], genre) for genre, n in votes[artist].items())
        entry.genres = [spellings[genre] for *_, genre in ranked[:1]]
        yield entry


def _credits(row: Row, columns: Columns) -> list[str]:
    """The track's artists. A comma parts them only where it cannot be part of a name."""
    cell = columns.first("artist", row)
    if "artist" not in columns.plural:
        return [cell] if cell else []
    if ";" in cell:
        return cells.split(cell, ";")
    if ids := columns.first("ids", row):
        names = cells.split(cell, ",")
        if len(names) == len(cells.split(ids, ",")):
            return names
        if "," not in ids:
            return [cell] if cell else []
    return [name.strip().replace("\\,", ",") for name in _BARE_COMMA.split(cell) if name.strip()]
