"""Undo for any edit: triggers note, for each changed row, the statement that reverses it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from genretui.core.errors import LibraryError
from genretui.library.database import Database
from genretui.library.schema import USER_TABLES

# Rows that others may have come to rely on since the edit. One is deleted only when unused.
_UNUSED = {
    "genres": "NOT EXISTS (SELECT 1 FROM labels WHERE genre_id = genres.id)",
    "pages": "NOT EXISTS (SELECT 1 FROM links WHERE page_id = pages.id)",
    "bodies": "NOT EXISTS (SELECT 1 FROM pages WHERE pages.digest = bodies.digest)",
}
_TOO_LATE = "That cannot be undone: the library has changed since."


@dataclass
class Undo:
    """Filled in when the edit ends."""

    steps: list[tuple[str, tuple[object, ...]]] = field(default_factory=list)


@contextmanager
def recording(database: Database) -> Iterator[Undo]:
    undo = Undo()
    with database.transaction() as connection:
        connection.create_function("note_undo", -1, lambda sql, *row: undo.steps.append((sql, row)))
        triggers = [
            trigger
            for table in (*USER_TABLES[1:], "bodies")
            for trigger in _triggers(database, table)
        ]
        for number, trigger in enumerate(triggers):
            connection.execute(f"CREATE TEMP TRIGGER undo_{number} {trigger}")
        yield undo
        for number in range(len(triggers)):
            connection.execute(f"DROP TRIGGER undo_{number}")


def reverse(database: Database, undo: Undo) -> None:
    with database.transaction() as connection:
        connection.execute("PRAGMA defer_foreign_keys = ON")
        try:
            for sql, row in reversed(undo.steps):
                connection.execute(sql, row)
        except sqlite3.IntegrityError as error:
            raise LibraryError(_TOO_LATE) from error
        if database.rows("PRAGMA foreign_key_check"):
            raise LibraryError(_TOO_LATE)
        for table, unused in _UNUSED.items():
            connection.execute(f"DELETE FROM {table} WHERE {unused}")


def _triggers(database: Database, table: str) -> list[str]:
    columns = database.rows("SELECT name, pk FROM pragma_table_info(?)", table)
    names = [name for name, _ in columns]
    key = [name for name, in_key in columns if in_key]
    old = ", ".join(f"old.{name}" for name in names)
    new_key = ", ".join(f"new.{name}" for name in key)
    slots = ", ".join("?" for _ in names)
    match = " AND ".join(f"{name} = ?" for name in key)
    reversals = {
        "INSERT": f"'DELETE FROM {table} WHERE {match} AND {_UNUSED.get(table, 1)}', {new_key}",
        "DELETE": f"'INSERT OR IGNORE INTO {table} VALUES ({slots})', {old}",
        "UPDATE": f"'UPDATE {table} SET ({', '.join(names)}) = ({slots}) WHERE {match}', "
        f"{old}, {new_key}",
    }
    return [
        f"AFTER {event} ON main.{table} BEGIN SELECT note_undo({reversal}); END"
        for event, reversal in reversals.items()
    ]
