"""Audio files and their tags."""

import os
from typing import NamedTuple

from genretui.core.credits import is_placeholder

AUDIO_SUFFIXES = (
    *(".mp3", ".flac", ".m4a", ".ogg", ".oga", ".opus"),
    *(".wav", ".aif", ".aiff", ".aifc", ".wma"),
)
UNREAD_AUDIO_SUFFIXES = (".aac", ".ape", ".dff", ".dsf", ".m4b", ".m4p", ".mka", ".mpc", ".wv")


class GenreFields(NamedTuple):
    """The genre exactly as a file stores it, so that it can be put back."""

    main: tuple[str, ...] = ()
    legacy: tuple[str, ...] = ()
    """ID3v1's number in an MP3, or the INFO list's text in a WAV."""

    @property
    def values(self) -> tuple[str, ...]:
        """What a player shows."""
        return tuple(filter(str.strip, self.main)) or tuple(filter(str.strip, self.legacy))


# Tuples, since a scan makes one for each file and sends it between processes.
class Tags(NamedTuple):
    artist: str = ""
    """Several values are joined by semicolons."""
    album_artist: str = ""
    album: str = ""
    title: str = ""
    compilation: bool = False
    artist_mbid: str = ""
    """The MusicBrainz id of the first artist."""
    album_artist_mbid: str = ""
    genre: GenreFields = GenreFields()

    @property
    def credit(self) -> tuple[str, str]:
        """A name and its MusicBrainz id: the track's artist on a compilation, else the album's."""
        of_album = self.album_artist and not is_placeholder(self.album_artist)
        if not of_album or (self.compilation and self.artist):
            return self.artist, self.artist_mbid
        shared = self.artist_mbid if self.artist == self.album_artist else ""
        return self.album_artist, self.album_artist_mbid or shared


class Track(NamedTuple):
    """What the library keeps of a file."""

    path: str
    stamp: str
    credit: str = ""
    mbid: str = ""
    album: str = ""
    title: str = ""
    genre: GenreFields = GenreFields()
    problem: str = ""
    """Why it could not be read."""
    artist: str = ""
    """The library's artist that the credit counts for, if any."""

    @classmethod
    def of(cls, path: str, stamp: str, tags: Tags) -> "Track":
        return cls(path, stamp, *tags.credit, tags.album, tags.title, tags.genre)


def stamp_of(status: os.stat_result) -> str:
    """Differs once a file has changed. Some taggers put the modification time back, but none
    can put back the time of the last status change."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
