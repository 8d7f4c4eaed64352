"""The connection: opening, migrating, transactions, and SQLite's errors in plain words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genretui.core.errors import LibraryError
from genretui.library.schema import APPLICATION_ID, MIGRATIONS

_BUSY_SECONDS = 30
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened",
    sqlite3.SQLITE_CORRUPT: "is damaged",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. What it held before is safe",
    sqlite3.SQLITE_NOTADB: "is not a genretui library",
    sqlite3.SQLITE_READONLY: "is read-only",
}


class Database:
    """Belongs to the thread that opened it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._plain_errors():
            self._connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._plain_errors():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, revise: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another joins it. A change moves the revision on."""
        connection = self._connection
        if connection.in_transaction:
            yield connection
            return
        with self._plain_errors(), connection:
            connection.execute("BEGIN IMMEDIATE")
            changes = connection.total_changes
            yield connection
            if revise and connection.total_changes != changes:
                connection.execute("UPDATE settings SET value = value + 1 WHERE name = 'revision'")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the library, whatever other programs write."""
        if self._connection.in_transaction:
            yield
            return
        with self._plain_errors(), self._connection:
            self._connection.execute("BEGIN")
            yield

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Give up on a busy library almost at once, for writes that can be skipped."""
        self.rows("PRAGMA busy_timeout = 250")
        try:
            yield
        finally:
            self.rows(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    def _prepare(self) -> None:
        with self.snapshot():
            stored_format = self._checked_format()
        self.rows("PRAGMA foreign_keys = ON")
        self.rows("PRAGMA synchronous = NORMAL")
        if stored_format == 0:
            self.rows("PRAGMA page_size = 16384")
            self.rows("PRAGMA journal_mode = WAL")
        if stored_format < len(MIGRATIONS):
            self._migrate()

    def _checked_format(self) -> int:
        if not self.value("SELECT count(*) FROM sqlite_master"):
            return 0
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise LibraryError(f"{self.path} {_CAUSES[sqlite3.SQLITE_NOTADB]}.")
        stored_format: int = self.value("PRAGMA user_version")
        if stored_format > len(MIGRATIONS):
            raise LibraryError(f"{self.path} is from a newer genretui. Upgrade to open it.")
        return stored_format

    def _migrate(self) -> None:
        with self.transaction(revise=False) as connection:
            # Read again under the lock: another program may have got here first.
            for migration in MIGRATIONS[self._checked_format() :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = _CAUSES.get(code, f"cannot be used: {error}")
            raise LibraryError(f"{self.path} {cause}.") from error
