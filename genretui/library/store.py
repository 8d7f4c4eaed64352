"""The library as one object."""

from collections import defaultdict
from contextlib import AbstractContextManager, suppress
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from genretui.core.artists import Document
from genretui.core.errors import LibraryError
from genretui.core.names import artist_key
from genretui.core.options import checked_choice
from genretui.core.settings import METHODS
from genretui.core.urls import masked
from genretui.library.artists import Artists
from genretui.library.bodies import Bodies
from genretui.library.cache import Cache
from genretui.library.database import Database, no_library
from genretui.library.genres import Genres
from genretui.library.history import Edit, History
from genretui.library.pages import HAS_TEXT, PAGE_KEY, Pages
from genretui.library.tracks import Tracks
from genretui.library.upgrade import upgrade


def default_library_path() -> Path:
    return user_folder("data") / "library.db"


def user_folder(kind: Literal["data", "config", "log"]) -> Path:
    """Where the system has genretui keep such files."""
    import platformdirs

    with suppress(RuntimeError, KeyError, OSError):
        folder: Path = getattr(platformdirs, f"user_{kind}_path")("genretui", appauthor=False)
        if folder.is_absolute():
            return folder
    raise LibraryError("You have no home folder. Set HOME, or name a library with --library.")


class Library:
    """Artists, genres and pages in one SQLite file. Use it from the thread that opened it."""

    def __init__(self, path: str | PathLike[str], *, create: bool = False) -> None:
        self.path = Path(path)
        self._is_new = not self.path.exists()
        if create:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise LibraryError(f"Cannot make {self.path}: {error.strerror}.") from error
        elif not self.path.is_file():
            raise no_library(self.path)
        self.database = Database(self.path, create=create, upgrade=upgrade)
        self.bodies = Bodies(self.database)
        self.history = History(self.database, self.bodies)
        self.pages = Pages(self.database, self.bodies, self.history)
        self.genres = Genres(self.database, self.history)
        self.artists = Artists(self.database, self.genres, self.pages, self.history)
        self.tracks = Tracks(self.database)
        self.cache = Cache(self.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        """A new library is not left behind by work that failed before it stored anything."""
        if failure and self._is_new:
            self.database.delete_if_unused()
        self.close()

    def close(self) -> None:
        self.database.close()

    @property
    def revision(self) -> int:
        """Grows with every change, by any program. Caches do not count."""
        return self.database.revision

    @property
    def method(self) -> str:
        """How main text is extracted, unless overridden."""
        return str(self.database.value("SELECT value FROM settings WHERE name = 'method'"))

    @method.setter
    def method(self, method: str) -> None:
        method = checked_choice(method, METHODS, "method")
        with self.undoable() as edit:
            if method != (before := self.method):
                self.database.rows("UPDATE settings SET value = ? WHERE name = 'method'", method)
                edit.say(f"Changed the extraction method from {before} to {method}.")

    def transaction(self) -> AbstractContextManager[object]:
        """All or nothing. Any edits inside become one entry of the history."""
        return self.database.transaction()

    def undoable(
        self, description: str = "", *, bulk: bool = False
    ) -> AbstractContextManager[Edit]:
        """A transaction that is one entry of the history, whatever is written in it. `bulk` is
        faster for one that adds thousands of rows."""
        return self.history.recording(description, bulk=bulk)

    def undo(self, edit: Edit | None = None) -> str:
        """Reverses an edit, by default the newest, and says what it did."""
        return self.history.undo(edit)

    def redo(self) -> str:
        return self.history.redo()

    def pages_by_artist(self) -> dict[str, list[tuple[str, str]]]:
        """The key and origin of each text page: the artist's article, then as they were found."""
        pages = defaultdict(list)
        for name, key, origin in self.database.stream(
            f"""SELECT name, {PAGE_KEY}, origin
            FROM links JOIN pages ON pages.id = page_id JOIN artists ON artists.id = artist_id
            WHERE {HAS_TEXT} ORDER BY origin != 'article', page_id"""
        ):
            pages[name].append((key, origin))
        return pages

    def named_pages(self, artist: str) -> list[tuple[str, str]]:
        """The key of each page in an artist's document, with its URL or file name."""
        rows = self.database.rows(
            f"""SELECT {PAGE_KEY}, coalesce(url, source)
            FROM links JOIN pages ON pages.id = page_id JOIN artists ON artists.id = artist_id
            WHERE key = ? AND {HAS_TEXT} ORDER BY page_id""",
            artist_key(artist),
        )
        return [(key, masked(name) or f"page {at}") for at, (key, name) in enumerate(rows, 1)]

    def documents(self) -> list[Document]:
        """One for every artist, in the order of their keys."""
        page_keys: defaultdict[int, list[str]] = defaultdict(list)
        with self.database.snapshot():
            given = self.artists.labels(accepted=False)
            accepted = self.artists.labels(accepted=True)
            artists = self.database.rows("SELECT id, name FROM artists ORDER BY key")
            for artist_id, key in self.database.stream(
                f"""SELECT artist_id, {PAGE_KEY} FROM links JOIN pages ON id = page_id
                WHERE {HAS_TEXT}"""
            ):
                page_keys[artist_id].append(key)
        return [
            Document(name, given[id_], accepted[id_], tuple(sorted(page_keys[id_])))
            for id_, name in artists
        ]
