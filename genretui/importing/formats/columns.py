"""What a table's columns mean, from its header or, failing that, from what they hold."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from genretui.core.names import search_key
from genretui.importing.formats.entries import fault, place_of

SAMPLE_ROWS = 200
_TITLE_ROWS = 20

# Headers without case, accents, spaces or punctuation. For a role, the earlier is the better.
_HEADERS = {
    "artist": """artist artists artistname artistnames artistsname nameofartist trackartist
        trackartistname band bands bandname artistband bandartist artistorband performer
        performers musician musicians singer artiste artistes artista artiest kunstler kuenstler
        interpret interprete исполнитель артист アーティスト albumartist albumartistname
        mastermetadataalbumartistname name names nom nombre nome act group author lastname""",
    "first_name": "firstname",
    "genre": """genre genres artistgenre artistgenres trackgenre genrename maingenre primarygenre
        musicgenre musicalgenre genero generos genere жанр ジャンル style styles stil category
        categories class tag tags label labels""",
    "accepted": "accepted",
    "url": """url urls link links website websites web site homepage webpage pageurl artisturl
        weblink webaddress wikipedia wikipediaurl""",
    "file": "file files filename filepath path pagefile",
    "doc_type": "doctype contenttype mimetype mediatype",
    "ids": "artisturis artistids",
    "track": """track trackname tracktitle trackuri tracknumber trackid song songname
        songtitle isrc mastermetadatatrackname rymalbum""",
    "title": "title titel titelname titre titulo titolo название 名前",
    "album": "album albumname albumtitle",
    "type": "type",
}
_ROLES = {
    header: (role, rank)
    for role, headers in _HEADERS.items()
    for rank, header in enumerate(search_key(headers).split())
}
_READ_ROLES = ("artist", "first_name", "genre", "accepted", "url", "file", "doc_type")
_NAME_HEADERS = {"name", "nom", "nombre", "nome"}
_NUMBERED = re.compile(r"(?<=genre)\d+$|(?<=url)\d+$|(?<=link)\d+$")
_AUDIO = re.compile(
    r".*\.(mp3|flac|m4a|ogg|opus|wav|aiff?|wma)|spotify:track:.*|https?://\S+/tracks?/\S+",
    re.IGNORECASE,
)
_GENRE_WORD = re.compile(search_key("genre|gener[oi]|turler|ジャンル|είδη|أنواع"))
_SCROBBLE_TIME = re.compile(r"\d\d? \w{3} \d{4},? \d\d?:\d\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Columns:
    indices: dict[str, list[int]]
    """By role."""
    width: int
    header: Row | None = None
    tracks: bool = False
    """One row a track, as music players and playlist tools export."""
    plural: set[str] = field(default_factory=set)
    """The roles whose header promises several values in a cell."""

    def all(self, role: str, row: Row) -> list[str]:
        """The role's cells that are not blank."""
        indices = self.indices.get(role, ())
        return [cell for at in indices if at < len(row.cells) and (cell := row.cells[at].strip())]

    def unused(self) -> list[str]:
        """The headers of the columns that mean nothing to a list of artists."""
        used = {at for role in _READ_ROLES for at in self.indices.get(role, ())}
        headers = enumerate(self.header.cells if self.header else ())
        return [f"“{cell.strip()}”" for at, cell in headers if at not in used and cell.strip()]

    def first(self, role: str, row: Row) -> str:
        return next(iter(self.all(role, row)), "")

    def artist(self, row: Row) -> str:
        """RateYourMusic has the first name, or "The", in a column of its own."""
        return f"{self.first('first_name', row)} {self.first('artist', row)}".strip()


def header_key(cell: str) -> str:
    return _NUMBERED.sub("", re.sub(r"[\W_]+", "", search_key(cell[:100])))


def from_header(sample: Sequence[Row]) -> Columns | None:
    """The header may lie under a title. One that names only the artist is believed less readily,
    since a band may be called Name."""
    found = [columns for row in sample[:_TITLE_ROWS] if (columns := _named_by(row, sample))]
    if not any("ids" in columns.indices for columns in found) and (columns := _exportify(sample)):
        return columns
    for columns in found:
        if len(columns.indices) > 1:
            return columns
    for columns in found:
        assert columns.header
        above = sample[: sample.index(columns.header)]
        name = header_key(columns.first("artist", columns.header))
        under_title = len(above) <= 3 and (columns.width > 1 or name.startswith("artist"))
        if all(_count_filled(row) == 1 for row in above) and (under_title or not above):
            return columns
    return None


def from_content(file: str, sample: Sequence[Row]) -> Columns:
    """With no header: the artist, then its genre, with URLs in any column."""
    first = sample[0]
    roles = [_ROLES.get(header_key(cell), ("",))[0] for cell in first.cells]
    if len(roles) > 1 and {"genre", "url", "file", "track"} & set(roles):
        cause = "The header has no artist column. Name one of them “artist”."
        raise fault(place_of(file, first.line), cause)
    width = max(len(row.cells) for row in sample)
    if width == 4 and any(_SCROBBLE_TIME.fullmatch(row.cells[-1]) for row in sample):
        return Columns({"artist": [0]}, width, tracks=True)  # Last.fm: artist, album, track, time.
    filled = {
        at: values
        for at in range(width)
        if (values := [cell for row in sample for cell in row.cells[at : at + 1] if cell.strip()])
    }
    urls = [at for at, values in filled.items() if re.match(r"\s*(https?://|www\.)", values[0])]
    words = [at for at in filled if at not in urls]
    numbers = [at for at in words if len(words) > 1 and all(map(str.isdigit, filled[at]))]
    if not words or len(words) > 2 or numbers or _seem_swapped(*(filled[at] for at in words)):
        widest = max(sample, key=_count_filled)
        cause = "With no header, it is not clear what these columns are. "
        raise fault(place_of(file, widest.line), cause + "Add a first row such as artist,genre.")
    if (
        len(filled) > 1
        and _count_filled(first) == 1
        and sample[1:]
        and sample[1].line > first.line + 1
    ):
        cause = "This may be a title or an artist. Delete it, or add a header such as artist,genre."
        raise fault(place_of(file, first.line), cause)
    return Columns({"artist": words[:1], "genre": words[1:], "url": urls}, width)


def _seem_swapped(artists: list[str], genres: Sequence[str] = ()) -> bool:
    """Genres repeat and artists mostly do not."""
    return len(set(genres)) == len(genres) >= max(8, 2 * len(set(artists)))


def _exportify(sample: Sequence[Row]) -> Columns | None:
    """Its headers come in a dozen languages, but the artists always follow their Spotify ids."""
    for header, row in pairwise(sample):
        ids = [at for at, cell in enumerate(row.cells) if cell.startswith("spotify:artist:")]
        if ids and any(cell.startswith("spotify:track:") for cell in row.cells):
            keys = map(header_key, header.cells)
            genres = [at for at, key in enumerate(keys) if _GENRE_WORD.search(key)]
            indices = {"ids": ids[:1], "artist": [ids[0] + 1], "genre": genres[:1]}
            if header.cells[-1] == "accepted":
                indices["accepted"] = [len(header.cells) - 1]
            return Columns(indices, len(header.cells), header, tracks=True, plural={"artist"})
    return None


def _named_by(row: Row, sample: Sequence[Row]) -> Columns | None:
    keys = [header_key(cell) for cell in row.cells]
    ranked: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    # "Genre 1" comes before "Genre 2", wherever they stand.
    for at in sorted(range(len(keys)), key=lambda at: re.findall(r"\d+", row.cells[at])):
        if keys[at] in _ROLES:
            role, rank = _ROLES[keys[at]]
            ranked[role].append((rank, at))
    if "artist" not in ranked:
        return None
    indices = {
        role: [at for rank, at in found if role == "url" or rank == min(found)[0]]
        for role, found in ranked.items()
    }
    artist = keys[indices["artist"][0]]
    # Beside an artist column, "Name" is the track, as in iTunes. Beside a URL, it is the page.
    titled = "title" in indices or bool(_NAME_HEADERS & set(keys) - {artist})
    tracks = "track" in indices or artist == "artistnames" or (titled and "album" in indices)
    if titled or "album" in indices:
        places = [at for role in ("url", "file") for at in indices.get(role, ())]
        filled = (cell for row in sample for at in places for cell in row.cells[at : at + 1])
        tracks |= not places or any(map(_AUDIO.fullmatch, filled))
    if artist != "lastname":
        indices.pop("first_name", None)
    if tracks and "genre" in indices and keys[indices["genre"][0]].startswith("label"):
        del indices["genre"]  # A track's label is its record company.
    plural = {role for role, (at, *_) in indices.items() if keys[at].endswith("s")}
    return Columns(indices, len(keys), row, tracks, plural)


def _count_filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)
