"""Artists and their labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from genretui.core.artists import Artist
from genretui.core.errors import InputError, NotFoundError
from genretui.core.names import artist_key, checked_name, did_you_mean
from genretui.library.database import Database
from genretui.library.genres import Genres
from genretui.library.pages import HAS_TEXT, Pages

Labels = defaultdict[int, tuple[str, ...]]
LabelIds = tuple[tuple[int, ...], tuple[int, ...]]
"""An artist's own genres, and those that it accepted."""


class Artists:
    def __init__(self, database: Database, genres: Genres, pages: Pages) -> None:
        self._database = database
        self._genres = genres
        self._pages = pages

    def all(self) -> list[Artist]:
        """In the order of their keys."""
        with self._database.snapshot():
            given, accepted = self.labels(accepted=False), self.labels(accepted=True)
            rows = self._database.rows(
                f"""SELECT id, name, (
                    SELECT count(*) FROM links JOIN pages ON pages.id = page_id
                    WHERE artist_id = artists.id AND {HAS_TEXT}
                ) FROM artists ORDER BY key"""
            )
        return [Artist(name, given[id_], accepted[id_], pages) for id_, name, pages in rows]

    def labels(self, *, accepted: bool) -> Labels:
        """Genre names by artist id."""
        labels: Labels = defaultdict(tuple)
        for artist_id, genre in self._database.rows(
            """SELECT artist_id, name FROM labels JOIN genres ON id = genre_id
            WHERE accepted = ? ORDER BY artist_id, position""",
            accepted,
        ):
            labels[artist_id] += (genre,)
        return labels

    def label_ids(self) -> dict[int, LabelIds]:
        """By artist id."""
        held: dict[int, LabelIds] = {}
        for artist_id, genre_id, is_accepted in self._database.rows(
            "SELECT artist_id, genre_id, accepted FROM labels ORDER BY artist_id, position"
        ):
            given, accepted = held.get(artist_id, ((), ()))
            held[artist_id] = (
                (given, (*accepted, genre_id)) if is_accepted else ((*given, genre_id), accepted)
            )
        return held

    def set_label_ids(self, labels: Mapping[int, LabelIds]) -> None:
        """Replace the genres of many artists at once."""
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM labels WHERE artist_id = ?", zip(labels))
            connection.executemany(
                "INSERT INTO labels VALUES (?, ?, ?, ?)",
                (
                    (artist_id, genre_id, position, position >= len(given))
                    for artist_id, (given, accepted) in labels.items()
                    for position, genre_id in enumerate(given + accepted)
                ),
            )
            self._genres.forget_unused()

    def names(self) -> list[str]:
        return [name for (name,) in self._database.rows("SELECT name FROM artists ORDER BY key")]

    def find(self, name: str) -> int | None:
        found: int | None = self._database.value(
            "SELECT id FROM artists WHERE key = ?", artist_key(name)
        )
        return found

    def id_of(self, name: str) -> int:
        if (found := self.find(name)) is None:
            raise NotFoundError(f"There is no artist “{name}”.{did_you_mean(name, self.names())}")
        return found

    def add(self, name: str, genres: Iterable[str] = (), urls: Iterable[str] = ()) -> int:
        """Add an artist, or give one more genres (after its own) and URLs. Returns its id."""
        name = checked_name(name)
        with self._database.transaction():
            artist_id = self.find(name) or self.insert(name)
            self._append_labels(artist_id, genres, accepted=False)
            for url in urls:
                self._pages.give_url(artist_id, url)
        return artist_id

    def insert(self, name: str) -> int:
        """Add a name that is checked and new. Call inside a transaction."""
        return self._database.insert(
            "INSERT INTO artists (key, name) VALUES (?, ?)", artist_key(name), name
        )

    def relabel(self, name: str, genres: Iterable[str]) -> None:
        """Replace all of an artist's genres."""
        self._replace_labels(name, genres, accepted=False)

    def accept(self, name: str, genres: Iterable[str]) -> None:
        """Replace the genres accepted from a model. The user's own stay."""
        self._replace_labels(name, genres, accepted=True)

    def rename(self, name: str, new_name: str) -> None:
        new_name = checked_name(new_name)
        with self._database.transaction() as connection:
            artist_id = self.id_of(name)
            if self.find(new_name) not in (None, artist_id):
                raise InputError(f"There is already an artist “{new_name}”.")
            connection.execute(
                "UPDATE artists SET key = ?, name = ? WHERE id = ?",
                (artist_key(new_name), new_name, artist_id),
            )
            connection.execute("DELETE FROM lookups WHERE artist_id = ?", (artist_id,))

    def merge(self, name: str, into: str) -> None:
        """Give one artist's genres and pages to another, and remove it."""
        with self._database.transaction():
            source, target = self.id_of(name), self.id_of(into)
            if source == target:
                raise InputError("An artist cannot be merged into itself.")
            for accepted in (False, True):
                genres = self.labels(accepted=accepted)[source]
                self._append_labels(target, genres, accepted=accepted)
            self._pages.copy_links(source, target)
            self.remove(name)

    def remove(self, name: str) -> None:
        with self._database.transaction() as connection:
            artist_id = self.id_of(name)
            self._pages.release(artist_id)
            connection.execute("DELETE FROM artists WHERE id = ?", (artist_id,))
            self._genres.forget_unused()

    def _replace_labels(self, name: str, genres: Iterable[str], *, accepted: bool) -> None:
        with self._database.transaction() as connection:
            artist_id = self.id_of(name)
            connection.execute(
                "DELETE FROM labels WHERE artist_id = ? AND accepted >= ?", (artist_id, accepted)
            )
            self._append_labels(artist_id, genres, accepted=accepted)
            self._genres.forget_unused()

    def _append_labels(self, artist_id: int, genres: Iterable[str], *, accepted: bool) -> None:
        # Typing a genre that was only accepted makes it the user's own, after their others.
        for genre in genres:
            self._database.rows(
                """INSERT INTO labels
                SELECT ?1, ?2, coalesce(max(position) + 1, 0), ?3 FROM labels WHERE artist_id = ?1
                ON CONFLICT DO UPDATE SET accepted = 0, position = excluded.position
                WHERE accepted > excluded.accepted""",
                artist_id,
                self._genres.ensure(genre),
                accepted,
            )
