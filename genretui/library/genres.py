"""Genres, and the user's additions to the genre tree. A genre exists while an artist has it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from genretui.core.artists import Genre
from genretui.core.errors import InputError, NotFoundError
from genretui.core.names import checked_name, did_you_mean, genre_key
from genretui.core.wording import counted, with_and
from genretui.library.database import Database
from genretui.library.history import History

if TYPE_CHECKING:
    from genretui.genres.tree import GenreTree

_ALIASES, _PARENTS = "genre_aliases", "genre_parents"
_COUNTED = "SELECT name, count(*), sum(accepted) FROM genres JOIN labels ON genre_id = id"


class Genres:
    def __init__(self, database: Database, history: History) -> None:
        self._database = database
        self._history = history

    def all(self) -> list[Genre]:
        return [Genre(*row) for row in self._database.rows(f"{_COUNTED} GROUP BY id ORDER BY key")]

    def get(self, name: str) -> Genre:
        return self._genre(self._id_of(name))

    def merge(self, names: Iterable[str], into: str) -> None:
        """Gives the genres one name, which may be new. With one genre, that is a rename."""
        into = checked_name(into, "A genre")
        with self._history.recording() as edit:
            sources = {(id_ := self._id_of(name)): self._genre(id_).name for name in names}
            is_merge = len({*sources, self._find(into)} - {None}) > 1
            target = self.ensure(into)
            for source in sources:
                if source == target:
                    self._database.rows("UPDATE genres SET name = ? WHERE id = ?", into, source)
                else:
                    self.merge_ids(source, target)
                    self._carry_additions(sources[source], into)
            genre = self._genre(target)
            old = _quoted(sources.values())
            verb = f"Merged {old} into" if is_merge else f"Renamed the genre {old} to"
            edit.say(f"{verb} “{genre.name}”, which has {counted(genre.artists, 'artist(s)')}.")

    def merge_ids(self, source: int, target: int) -> None:
        """Call inside a transaction."""
        # An artist with both keeps the better place: its own before accepted, then earlier.
        self._database.rows(
            """INSERT INTO labels
            SELECT artist_id, ?2, position, accepted FROM labels WHERE genre_id = ?1
            ON CONFLICT DO UPDATE SET position = excluded.position, accepted = excluded.accepted
            WHERE (excluded.accepted, excluded.position) < (accepted, position)""",
            *(source, target),
        )
        self._database.rows("DELETE FROM genres WHERE id = ?", source)

    def split(self, name: str, parts: Sequence[str]) -> None:
        """Each artist of the genre gets the parts in its place. It may be one of them."""
        with self._history.recording() as edit:
            source = self._id_of(name)
            genre = self._genre(source)
            ids = list(dict.fromkeys(map(self.ensure, parts)))
            if len(ids) < 2:
                raise InputError(f"Name two or more genres to split “{genre.name}” into.")
            sql = "SELECT artist_id FROM labels WHERE genre_id = ?"
            for artist_id in self._database.column(sql, source):
                self._replace_label(artist_id, source, ids)
            self.forget_unused()
            edit.say(
                f"Split “{genre.name}” into {_quoted(self._genre(id_).name for id_ in ids)} "
                f"for {counted(genre.artists, 'artist(s)')}."
            )

    def delete(self, name: str) -> None:
        """The artists stay, without the genre."""
        with self._history.recording() as edit:
            genre_id = self._id_of(name)
            genre = self._genre(genre_id)
            self._database.rows("DELETE FROM genres WHERE id = ?", genre_id)
            artists = counted(genre.artists, "artist(s)")
            edit.say(f"Deleted the genre “{genre.name}” from {artists}.")

    def aliases(self) -> dict[str, str]:
        """From each of the user's other names to the genre that it means."""
        return self._additions(_ALIASES)

    def parents(self) -> dict[str, str]:
        """From a genre to the one that the user has put it under."""
        return self._additions(_PARENTS)

    def tree(self) -> "GenreTree":
        """The built-in tree, with the user's aliases and parents."""
        from genretui.genres.tree import builtin_tree

        return builtin_tree().extended(self.aliases(), self.parents())

    def set_alias(self, name: str, genre: str | None) -> None:
        """Says that a name means a genre, or with None takes that back. No label changes."""
        with self._history.recording() as edit:
            old = self._set_addition(_ALIASES, name, genre, "alias")
            edit.say(f"“{name}” {'now' if genre else 'no longer'} means “{genre or old}”.")

    def set_parent(self, name: str, parent: str | None) -> None:
        """Puts a genre under another, or with None takes that back. No label changes."""
        with self._history.recording() as edit:
            old = self._set_addition(_PARENTS, name, parent, "parent")
            edit.say(f"“{name}” {'now' if parent else 'no longer'} lies under “{parent or old}”.")

    def ensure(self, name: str) -> int:
        """The genre's id, adding it if it is new. Call inside a transaction."""
        name = checked_name(name, "A genre")
        sql = "INSERT INTO genres (key, name) VALUES (?, ?)"
        return self._find(name) or self._database.insert(sql, genre_key(name), name)

    def forget_unused(self) -> None:
        self._database.rows(
            "DELETE FROM genres WHERE NOT EXISTS (SELECT 1 FROM labels WHERE genre_id = genres.id)"
        )

    def _find(self, name: str) -> int | None:
        return self._database.integer("SELECT id FROM genres WHERE key = ?", genre_key(name))

    def _id_of(self, name: str) -> int:
        if (found := self._find(name)) is None:
            hint = did_you_mean(name, (genre.name for genre in self.all()))
            raise NotFoundError(f"There is no genre “{name}”.{hint}")
        return found

    def _genre(self, genre_id: int) -> Genre:
        [row] = self._database.rows(f"{_COUNTED} WHERE id = ?", genre_id)
        return Genre(*row)

    def _replace_label(self, artist_id: int, old: int, new: Sequence[int]) -> None:
        labels: dict[int, bool] = {}
        for genre_id, accepted in self._database.rows(
            "SELECT genre_id, accepted FROM labels WHERE artist_id = ? ORDER BY accepted, position",
            artist_id,
        ):
            for part in new if genre_id == old else [genre_id]:
                labels.setdefault(part, accepted)
        self._database.rows("DELETE FROM labels WHERE artist_id = ?", artist_id)
        for position, (genre_id, accepted) in enumerate(labels.items()):
            self._database.rows(
                "INSERT INTO labels VALUES (?, ?, ?, ?)", artist_id, genre_id, position, accepted
            )

    def _additions(self, table: str) -> dict[str, str]:
        return dict(self._database.rows(f"SELECT name, genre FROM {table} ORDER BY name"))

    def _set_addition(self, table: str, name: str, genre: str | None, kind: str) -> str | None:
        """Returns the genre that the name had."""
        name, old = checked_name(name, "A genre"), None
        for typed, value in self._additions(table).items():
            if genre_key(typed) == genre_key(name):
                self._database.rows(f"DELETE FROM {table} WHERE name = ?", typed)
                old = value
        if genre is None and old is None:
            raise NotFoundError(f"“{name}” has no {kind} of yours.")
        if genre is not None:
            genre = checked_name(genre, "A genre")
            if genre_key(genre) == genre_key(name):
                raise InputError(f"“{name}” cannot be its own {kind}.")
            self._database.rows(f"INSERT INTO {table} VALUES (?, ?)", name, genre)
        self.tree()  # Refuses a cycle.
        return old

    def _carry_additions(self, old: str, new: str) -> None:
        """A genre keeps its place in the tree when it takes a name that has none."""
        if not (self.aliases() or self.parents()) or self.tree().knows(new):
            return
        for table in (_ALIASES, _PARENTS):
            for name, genre in self._additions(table).items():
                if genre_key(old) in (genre_key(name), genre_key(genre)):
                    pair = (new if genre_key(n) == genre_key(old) else n for n in (name, genre))
                    sql = f"UPDATE {table} SET name = ?, genre = ? WHERE name = ?"
                    self._database.rows(sql, *pair, name)


def _quoted(names: Iterable[str]) -> str:
    return with_and(f"“{name}”" for name in names)
