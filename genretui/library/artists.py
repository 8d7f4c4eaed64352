"""Artists and their labels. A label is the user's own, or a guess accepted from a model."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from genretui.core.artists import Artist, marked
from genretui.core.errors import InputError, NotFoundError
from genretui.core.names import artist_key, checked_name, did_you_mean
from genretui.core.wording import counted
from genretui.library.database import Database
from genretui.library.genres import Genres
from genretui.library.history import History
from genretui.library.pages import HAS_TEXT, Pages
from genretui.library.schema import PLAIN_TABLES
from genretui.library.tables import Table

Labels = defaultdict[int, tuple[str, ...]]
LabelIds = tuple[tuple[int, ...], tuple[int, ...]]
"""An artist's own genres, and those that it accepted."""

_FOUND = "coalesce(json_extract(finding, '$.article'), json_extract(finding, '$.record')) NOTNULL"


class Artists:
    def __init__(self, database: Database, genres: Genres, pages: Pages, history: History) -> None:
        self._database = database
        self._genres = genres
        self._pages = pages
        self._history = history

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
        labels: dict[int, LabelIds] = {}
        for artist_id, genre_id, is_accepted in self._database.rows(
            "SELECT artist_id, genre_id, accepted FROM labels ORDER BY artist_id, position"
        ):
            given, accepted = labels.get(artist_id, ((), ()))
            labels[artist_id] = (
                (given, (*accepted, genre_id)) if is_accepted else ((*given, genre_id), accepted)
            )
        return labels

    def set_label_ids(self, labels: Mapping[int, LabelIds]) -> None:
        """Replace the genres of many artists at once."""
        with self._history.recording(), self._database.transaction() as connection:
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
        return self._database.column("SELECT name FROM artists ORDER BY key")

    def find(self, name: str) -> int | None:
        return self._database.integer("SELECT id FROM artists WHERE key = ?", artist_key(name))

    def id_of(self, name: str) -> int:
        if (found := self.find(name)) is None:
            raise NotFoundError(f"There is no artist “{name}”.{did_you_mean(name, self.names())}")
        return found

    def add(self, name: str, genres: Iterable[str] = (), urls: Iterable[str] = ()) -> int:
        """Add an artist, or give one more genres (after its own, and in place of any guess) and
        URLs. Returns its id."""
        name = checked_name(name)
        with self._history.recording() as edit:
            known = self.find(name)
            artist_id = known or self.insert(name)
            before = self._genres_of(artist_id) if known else ""
            if genres := list(genres):
                self._append_labels(artist_id, genres, accepted=False)
                self._drop_guesses(artist_id)
            after = self._genres_of(artist_id) if known or genres else ""
            if not known:
                edit.say(f"Added “{name}” as {after}." if genres else f"Added “{name}”.")
            elif after != before:
                edit.say(f"Changed “{self._name_of(artist_id)}” from {before} to {after}.")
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
        with self._history.recording():
            artist_id = self.id_of(name)
            self._replace_labels(artist_id, genres, accepted=False)
            # From now on, the tags of the artist's files no longer decide its genres.
            sql = "UPDATE tag_labels SET genres = NULL WHERE artist_id = ?"
            self._database.rows(sql, artist_id)

    def accept(self, name: str, genres: Iterable[str]) -> None:
        """Replace an artist's guesses. One with a genre of the user's is left as it is."""
        with self._history.recording():
            artist_id = self.id_of(name)
            sql = "SELECT 1 FROM labels WHERE artist_id = ? AND NOT accepted"
            if not self._database.value(sql, artist_id):
                self._replace_labels(artist_id, genres, accepted=True)

    def rename(self, name: str, new_name: str) -> None:
        new_name = checked_name(new_name)
        with self._history.recording() as edit:
            artist_id = self.id_of(name)
            if self.find(new_name) not in (None, artist_id):
                raise InputError(
                    f"There is already an artist “{new_name}”. `merge` makes the two one."
                )
            edit.say(f"Renamed “{self._name_of(artist_id)}” to “{new_name}”.")
            self._database.rows(
                "UPDATE artists SET key = ?, name = ? WHERE id = ?",
                *(artist_key(new_name), new_name, artist_id),
            )
            # What was found still holds for another spelling of the same name. What was not found
            # is asked again, since a wiki's titles depend on their capitals.
            sql = f"DELETE FROM lookups WHERE artist_id = ? AND NOT (? AND {_FOUND})"
            is_same_name = artist_key(name) == artist_key(new_name)
            self._database.rows(sql, artist_id, is_same_name)

    def merge(self, name: str, into: str) -> None:
        """Give one artist's genres, pages and tracks to another, and remove it."""
        with self._history.recording() as edit:
            source, target = self.id_of(name), self.id_of(into)
            if source == target:
                raise InputError("An artist cannot be merged into itself.")
            name = self._name_of(source)
            self.merge_ids(source, target)
            if self._labels_of(target, accepted=False):
                self._drop_guesses(target)
            edit.say(
                f"Merged “{name}” into “{self._name_of(target)}”, which now has "
                f"{self._genres_and_pages(target)}."
            )

    def merge_ids(self, source: int, target: int) -> None:
        """Call inside a transaction."""
        for accepted in (False, True):
            genres = self._labels_of(source, accepted=accepted)
            self._append_labels(target, genres, accepted=accepted)
        self._pages.copy_links(source, target)
        for table in PLAIN_TABLES:
            if "artist_id" in Table(self._database, table).columns:
                sql = f"UPDATE OR IGNORE {table} SET artist_id = ? WHERE artist_id = ?"
                self._database.rows(sql, target, source)
        self._delete(source)

    def remove(self, name: str) -> None:
        with self._history.recording() as edit:
            artist_id = self.id_of(name)
            edit.say(
                f"Removed “{self._name_of(artist_id)}”, with {self._genres_and_pages(artist_id)}."
            )
            self._delete(artist_id)

    def _delete(self, artist_id: int) -> None:
        self._pages.release(artist_id)
        self._database.rows("DELETE FROM artists WHERE id = ?", artist_id)
        self._genres.forget_unused()

    def _name_of(self, artist_id: int) -> str:
        return str(self._database.value("SELECT name FROM artists WHERE id = ?", artist_id))

    def _labels_of(self, artist_id: int, *, accepted: bool) -> list[str]:
        return self._database.column(
            """SELECT name FROM labels JOIN genres ON id = genre_id
            WHERE artist_id = ? AND accepted = ? ORDER BY position""",
            *(artist_id, accepted),
        )

    def _genres_of(self, artist_id: int) -> str:
        own, guessed = (self._labels_of(artist_id, accepted=flag) for flag in (False, True))
        return ", ".join(marked(own + guessed, guessed)) or "no genre"

    def _genres_and_pages(self, artist_id: int) -> str:
        pages = counted(self._pages.count(artist_id), "page(s)")
        return f"{self._genres_of(artist_id)} and {pages}"

    def _drop_guesses(self, artist_id: int) -> None:
        sql = "DELETE FROM labels WHERE artist_id = ? AND accepted RETURNING 1"
        if self._database.rows(sql, artist_id):
            self._genres.forget_unused()

    def _replace_labels(self, artist_id: int, genres: Iterable[str], *, accepted: bool) -> None:
        with self._history.recording() as edit:
            before = self._genres_of(artist_id)
            self._database.rows("DELETE FROM labels WHERE artist_id = ?", artist_id)
            self._append_labels(artist_id, genres, accepted=accepted)
            self._genres.forget_unused()
            if (after := self._genres_of(artist_id)) != before:
                edit.say(f"Changed “{self._name_of(artist_id)}” from {before} to {after}.")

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
