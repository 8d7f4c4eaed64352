"""Genres. One exists for as long as an artist has it."""

from collections.abc import Iterable

from genretui.core.artists import Genre
from genretui.core.errors import NotFoundError
from genretui.core.names import checked_name, did_you_mean, genre_key
from genretui.library.database import Database


class Genres:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Genre]:
        rows = self._database.rows(
            """SELECT name, count(*) FROM genres JOIN labels ON genre_id = id
            GROUP BY id ORDER BY key"""
        )
        return [Genre(*row) for row in rows]

    def rename(self, name: str, new_name: str) -> None:
        """Renaming to a genre that exists merges the two."""
        new_name = checked_name(new_name, "A genre")
        with self._database.transaction() as connection:
            source = self._find(name)
            if source is None:
                hint = did_you_mean(name, (genre.name for genre in self.all()))
                raise NotFoundError(f"There is no genre “{name}”.{hint}")
            target = self.ensure(new_name)
            if target == source:
                connection.execute("UPDATE genres SET name = ? WHERE id = ?", (new_name, source))
                return
            # An artist with both keeps the better place: its own before accepted, then earlier.
            connection.execute(
                """INSERT INTO labels
                SELECT artist_id, ?2, position, accepted FROM labels WHERE genre_id = ?1
                ON CONFLICT DO UPDATE SET position = excluded.position, accepted = excluded.accepted
                WHERE (excluded.accepted, excluded.position) < (accepted, position)""",
                (source, target),
            )
            connection.execute("DELETE FROM genres WHERE id = ?", (source,))

    def merge(self, names: Iterable[str], into: str) -> Genre:
        """Rename several genres, all or nothing. Returns the genre that they have become."""
        with self._database.transaction():
            for name in {genre_key(name): name for name in names}.values():
                self.rename(name, into)
            return next(genre for genre in self.all() if genre_key(genre.name) == genre_key(into))

    def ensure(self, name: str) -> int:
        """The genre's id, adding it if it is new. Call inside a transaction."""
        name = checked_name(name, "A genre")
        genre_id: int = self._find(name) or self._database.value(
            "INSERT INTO genres (key, name) VALUES (?, ?) RETURNING id", genre_key(name), name
        )
        return genre_id

    def forget_unused(self) -> None:
        self._database.rows(
            "DELETE FROM genres WHERE NOT EXISTS (SELECT 1 FROM labels WHERE genre_id = genres.id)"
        )

    def _find(self, name: str) -> int | None:
        found: int | None = self._database.value(
            "SELECT id FROM genres WHERE key = ?", genre_key(name)
        )
        return found
