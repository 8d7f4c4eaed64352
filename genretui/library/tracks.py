"""Audio files, the labels that their tags gave, and the tags that genretui wrote."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

from genretui.core.tracks import GenreFields, Track
from genretui.library.database import Database

_SELECT = """SELECT path, stamp, credit, mbid, album, title, genre, problem, coalesce(name, '')
    FROM tracks LEFT JOIN artists ON id = artist_id"""
_ESCAPED = "%"  # No absolute path starts with it.


class Tracks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def stamps(self) -> dict[str, str]:
        """By path."""
        rows = self._database.rows("SELECT path, stamp FROM tracks")
        return {_path(stored): stamp for stored, stamp in rows}

    def all(self) -> list[Track]:
        return self._tracks("ORDER BY path")

    def without_artist(self) -> list[Track]:
        return self._tracks("WHERE artist_id IS NULL ORDER BY path")

    def with_titles(self, album: str, title: str) -> list[Track]:
        return self._tracks("WHERE album = ? AND title = ?", album, title)

    def artists_by_credit(self) -> dict[str, str]:
        """So that a credit follows its artist through renames and merges."""
        sql = "SELECT DISTINCT credit, name FROM tracks JOIN artists ON id = artist_id"
        return dict(self._database.rows(sql))

    def store(self, tracks: Iterable[Track]) -> None:
        with self._database.transaction() as connection:
            ids = dict(self._database.rows("SELECT name, id FROM artists"))
            connection.executemany(
                """INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
                (artist_id, stamp, credit, mbid, album, title, genre, problem)
                = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)""",
                (
                    (_stored(t.path), ids.get(t.artist), *t[1:6], _json(t.genre), t.problem)
                    for t in tracks
                ),
            )

    def renew(self, path: str, stamp: str, genre: GenreFields) -> None:
        """After genretui has changed the file."""
        self._database.rows(
            "UPDATE tracks SET stamp = ?, genre = ? WHERE path = ?",
            *(stamp, _json(genre), _stored(path)),
        )

    def forget(self, paths: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM tracks WHERE path = ?", zip(map(_stored, paths)))

    def tag_labels(self) -> dict[str, tuple[str, ...] | None]:
        """By artist: the labels that its tags last gave, or None if the user has set them since."""
        rows = self._database.rows(
            "SELECT name, genres FROM tag_labels JOIN artists ON id = artist_id"
        )
        return {name: genres and tuple(json.loads(genres)) for name, genres in rows}

    def set_tag_labels(self, artist_id: int, genres: Sequence[str]) -> None:
        self._database.rows(
            "INSERT INTO tag_labels VALUES (?, ?) ON CONFLICT DO UPDATE SET genres = ?2",
            *(artist_id, json.dumps(genres)),
        )

    def was_written(self) -> Callable[[Track], bool]:
        """Tells whether a track has genres that genretui wrote, even if it was moved or copied."""
        rows = self._database.rows("SELECT path, song, genres FROM written_tags")
        known = {(key, genres) for path, song, genres in rows for key in (_path(path), song)}

        def check(track: Track) -> bool:
            if not known:
                return False
            genres = _json(track.genre.values)
            return (track.path, genres) in known or (_song(track), genres) in known

        return check

    def written_digest(self, path: str, genre: GenreFields) -> str | None:
        """The digest of the file when genretui left it with this genre."""
        digest: str | None = self._database.value(
            "SELECT digest FROM written_tags WHERE path = ? AND genres = ?",
            *(_stored(path), _json(genre.values)),
        )
        return digest

    def note_written(self, track: Track, digest: str) -> None:
        self._database.rows(
            "INSERT INTO written_tags VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET digest = ?4",
            *(_stored(track.path), _json(track.genre.values), _song(track), digest),
        )

    def forget_written(self, path: str, genre: GenreFields) -> None:
        self._database.rows(
            "DELETE FROM written_tags WHERE path = ? AND genres = ?",
            *(_stored(path), _json(genre.values)),
        )

    def _tracks(self, clause: str, *parameters: object) -> list[Track]:
        return [
            Track(_path(path), stamp, credit, mbid, album, title, _fields(genre), problem, artist)
            for path, stamp, credit, mbid, album, title, genre, problem, artist in (
                self._database.rows(f"{_SELECT} {clause}", *parameters)
            )
        ]


def portable_path(stored: str) -> str:
    """For a dump: with `~` for the home folder, whose name is private and differs by machine."""
    path, home = _path(stored), _home()
    is_within = home != os.sep and path.startswith(home)
    return _stored(f"~{os.sep}{path.removeprefix(home)}") if is_within else stored


def local_path(portable: str) -> str:
    path = _path(portable)
    return _stored(_home() + path[2:]) if path[:2] in ("~/", "~\\") else portable


def _home() -> str:
    return _real_folder(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises with no HOME)


@lru_cache(maxsize=1)
def _real_folder(path: str) -> str:
    return os.path.realpath(path).rstrip(os.sep) + os.sep


def _stored(path: str) -> str:
    """A file's name may hold bytes that are not text, which SQLite would refuse."""
    return path if path.isprintable() else _ESCAPED + quote(os.fsencode(path))


def _path(stored: str) -> str:
    return unquote(stored[1:], errors="surrogateescape") if stored[:1] == _ESCAPED else stored


def _song(track: Track) -> str:
    return json.dumps([track.credit, track.album, track.title])


@lru_cache(maxsize=1024)
def _json(values: tuple[object, ...]) -> str:
    return json.dumps(values)


@lru_cache(maxsize=1024)
def _fields(stored: str) -> GenreFields:
    try:
        main, legacy = json.loads(stored)
        return GenreFields(tuple(map(str, main)), tuple(map(str, legacy)))
    except (ValueError, TypeError):  # A dump may have been edited.
        return GenreFields()
