"""Reading an audio file's tags, through mutagen."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from os import PathLike
from typing import Any, BinaryIO

from mutagen import FileType
from mutagen.aiff import AIFF
from mutagen.asf import ASF
from mutagen.flac import FLAC
from mutagen.id3 import ID3, Frames, Frames_2_2
from mutagen.mp3 import MP3
from mutagen.mp4 import MP4
from mutagen.oggopus import OggOpus
from mutagen.oggvorbis import OggVorbis
from mutagen.wave import WAVE

from genretui.audio import chunks, id3
from genretui.core.errors import AudioError
from genretui.core.tracks import GenreFields, Tags, Track

_DAMAGED = "damaged, or not audio"
# By an offset and the bytes found there. A file's name may be wrong, and MP3 has no signature.
_SIGNATURES: tuple[tuple[int, bytes, type[FileType]], ...] = (
    (0, b"fLaC", FLAC),
    (4, b"ftyp", MP4),
    (28, b"OpusHead", OggOpus),
    (0, b"OggS", OggVorbis),
    (8, b"WAVE", WAVE),
    (8, b"AIF", AIFF),
    (0, b"\x30\x26\xb2\x75", ASF),
)
# Each format's names for a field, in lower case and without separators or prefixes.
_NAMES = {
    "artist": "artist tpe1 ©art author",
    "album_artist": "albumartist tpe2 aart",
    "album": "album talb ©alb albumtitle",
    "title": "title tit2 ©nam",
    "compilation": "compilation tcmp cpil iscompilation",
    "artist_mbid": "musicbrainzartistid",
    "album_artist_mbid": "musicbrainzalbumartistid",
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names.split()}
_PREFIX_OR_SEPARATOR = re.compile(r"^(txxx:|wm/|----:.*:)|[ _/]")
_MBID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Parsing the other frames would take most of a scan's time.
_WANTED_FRAMES = {
    name: frame
    for name, frame in (Frames | Frames_2_2).items()
    if {name, frame.__base__.__name__} & {"TPE1", "TPE2", "TALB", "TIT2", "TCMP", "TCON", "TXXX"}
}


def read_tags(path: str | PathLike[str]) -> Tags:
    with plain_errors(), open(path, "rb") as file:  # noqa: PTH123 (a Path for each file is slow)
        return tags_of(load(file, every_frame=False), file)


def read_tracks(files: Iterable[tuple[str, str]]) -> list[Track]:
    """From paths and their stamps."""
    tracks = []
    for path, stamp in files:
        try:
            tracks.append(Track.of(path, stamp, read_tags(path)))
        except AudioError as error:
            # A failure of the disk or the network may pass, so the next scan tries again.
            tracks.append(Track(path, stamp if str(error) == _DAMAGED else "", problem=str(error)))
    return tracks


def load(file: BinaryIO, *, every_frame: bool = True) -> Any:
    """The file as mutagen sees it, with ID3 frames left as they are stored."""
    file.seek(id3.size_at_start(file))
    head = file.read(36)
    kind = next((kind for at, mark, kind in _SIGNATURES if head.startswith(mark, at)), MP3)
    file.seek(0)
    if kind not in (MP3, WAVE, AIFF):
        return kind(file)
    frames = None if every_frame else _WANTED_FRAMES
    return kind(file, known_frames=frames, translate=False, load_v1=False)


def tags_of(audio: Any, file: BinaryIO) -> Tags:
    found: dict[str, list[str]] = {}
    main: list[str] = []
    for key, values in items_of(audio):
        if is_genre(key):
            main += map(_text, values)
        elif field := _field_of(key):
            found.setdefault(field, []).extend(map(_text, values))
    old = legacy_tags(audio, file)

    def text(field: str) -> str:
        values = dict.fromkeys(filter(None, map(str.strip, found.get(field, ()))))
        return "; ".join(values) or old.get(field, "")

    def mbid(field: str) -> str:
        first = _MBID.search(text(field).lower())
        return first[0] if first else ""

    return Tags(
        text("artist"),
        text("album_artist"),
        text("album"),
        text("title"),
        text("compilation") in ("1", "True"),
        mbid("artist_mbid"),
        mbid("album_artist_mbid"),
        GenreFields(tuple(main), (old["genre"],) if "genre" in old else ()),
    )


def items_of(audio: Any) -> Iterable[tuple[str, list[Any]]]:
    """Every tag's key and values."""
    if isinstance(audio.tags, ID3):
        return ((key, getattr(frame, "text", [frame])) for key, frame in audio.tags.items())
    if isinstance(audio.tags, list):  # Vorbis comments and WMA's attributes are pairs.
        return ((key, [value]) for key, value in audio.tags)
    return ((k, v if isinstance(v, list) else [v]) for k, v in (audio.tags or {}).items())


def is_genre(key: str) -> bool:
    return key in ("TCON", "©gen", "WM/Genre") or key.lower() == "genre"


def legacy_tags(audio: Any, file: BinaryIO) -> dict[str, str]:
    """The older kinds of tag, which mutagen merges or does not read."""
    if isinstance(audio, MP3):
        tags = id3.read_v1(file)
        # Many encoders leave the byte at 0, which stands for Blues. The newer tag would say so.
        if tags.get("genre") == "0" and audio.tags is not None:
            del tags["genre"]
        return tags
    return chunks.read_texts(file) if isinstance(audio, WAVE | AIFF) else {}


@contextmanager
def plain_errors() -> Iterator[None]:
    """A damaged file can make a parser raise almost anything, and must not stop a scan."""
    try:
        yield
    except AudioError:
        raise
    except Exception as error:
        causes = (error, error.__context__, *error.args)  # mutagen wraps the system's errors.
        system = next((c for c in causes if isinstance(c, OSError) and c.strerror), None)
        reason = str(system.strerror).lower() if system else _DAMAGED
        raise AudioError(reason) from error


@lru_cache(maxsize=1024)
def _field_of(key: str) -> str | None:
    return _FIELDS.get(_PREFIX_OR_SEPARATOR.sub("", key.lower()))


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
