"""Exports that are not tables: M3U playlists, iTunes' XML and the JSON of streaming services."""

import plistlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from genretui.core.errors import AudioError, InputError
from genretui.core.tracks import AUDIO_SUFFIXES, Tags
from genretui.importing.formats.entries import place_of
from genretui.importing.formats.tracks import ListedTrack

_EXTINF = re.compile(r'#EXTINF:(?:"[^"]*"|[^,"])*,(.+?) [-–] ', re.IGNORECASE)
_NOT_MUSIC = ("Podcast", "Movie", "TV Show", "Audiobook")
# Spotify's histories and playlists, and ListenBrainz.
_ARTIST_KEYS = ("artistName", "master_metadata_album_artist_name", "artist_name")
_EPISODE_KEYS = ("podcastName", "episodeName", "audiobookName")
_TRACK_HOLDERS = ("tracks", "albums", "playlists", "items", "track", "track_metadata")


def playlist_tracks(path: Path, text: str) -> Iterator[ListedTrack]:
    """Each entry of an M3U playlist, by its file's tags or else the comments above it."""
    artist = genre = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        directive, _, value = line.partition(":")
        if found := _EXTINF.match(line):
            artist = artist or found[1]
        elif directive.upper() == "#EXTART":
            artist = value
        elif directive.upper() == "#EXTGENRE":
            genre = value
        elif line and not line.startswith("#"):
            tags = _tags_at(path.parent, line)
            genres = tags.genre.values if tags else (genre,) if genre else ()
            yield ListedTrack(place_of(path, number), [tags.credit[0] if tags else artist], genres)
            artist = genre = ""


def _tags_at(folder: Path, entry: str) -> Tags | None:
    """Those of the entry's file, if it is here and credits somebody."""
    from genretui.audio.reading import read_tags

    is_url = entry.lower().startswith("file://")
    file = folder / (unquote(entry[7:]) if is_url else entry.replace("\\", "/"))
    with suppress(AudioError, OSError):
        if file.suffix.lower() in AUDIO_SUFFIXES and file.is_file():
            tags = read_tags(file)
            return tags if tags.credit[0] else None
    return None


def itunes_tracks(path: Path, data: bytes) -> Iterator[ListedTrack]:
    try:
        tracks = list(plistlib.loads(data.lstrip(), fmt=plistlib.FMT_XML)["Tracks"].values())
    except Exception as error:  # plistlib lets through whatever a damaged value raises.
        raise InputError(f"{path} is not a whole iTunes or Apple Music library.") from error
    for track in tracks:
        if isinstance(track, dict) and not any(map(track.get, _NOT_MUSIC)):
            credits = _texts(track.get("Artist") or track.get("Album Artist"))
            yield ListedTrack(str(path), credits, _texts(track.get("Genre")))


def json_tracks(place: str, item: Any) -> Iterator[ListedTrack]:
    """The tracks in a streaming service's JSON, however deep they lie. Episodes have no artist."""
    if isinstance(item, list):
        for part in item:
            yield from json_tracks(place, part)
    elif isinstance(item, dict):
        if keys := [key for key in (*_ARTIST_KEYS, "artist") if key in item]:
            yield ListedTrack(place, _names(item[keys[0]]))
        elif not item.keys().isdisjoint(_EPISODE_KEYS):
            yield ListedTrack(place, ())
        else:
            if names := _names(item.get("artists")):
                yield ListedTrack(place, names)
            yield from json_tracks(place, [item.get(key) for key in _TRACK_HOLDERS])


def _names(value: Any) -> tuple[str, ...]:
    """An artist is a name, or an object that has one. Last.fm calls it "#text"."""
    if isinstance(value, list):
        return tuple(name for part in value for name in _names(part))
    return _texts(value.get("name") or value.get("#text") if isinstance(value, dict) else value)


def _texts(value: Any) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) and value.strip() else ()
