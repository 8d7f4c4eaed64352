"""The connection: opening, migrating, transactions, and SQLite's errors in plain words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from genretui.core.errors import GenretuiError, InputError, LibraryError
from genretui.library.schema import APPLICATION_ID, MIGRATIONS

BUSY_SECONDS = 30.0
_FOREIGN = "is not a genretui library"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is being written by another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that you may read it and write in its folder",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a dump or a copy",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. What it held before is safe",
    sqlite3.SQLITE_IOERR: "cannot be read or written. The disk may be full. What it held is safe",
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_READONLY: "is read-only, so nothing was changed",
}
_NO_ROOM = (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
_FAILURES = (sqlite3.DatabaseError, UnicodeEncodeError)


class Database:
    """Belongs to the thread that opened it."""

    def __init__(self, path: Path, *, create: bool) -> None:
        self.path = path
        if path.is_file() and path.stat().st_size == 1:  # SQLite would take it for empty.
            raise LibraryError(f"{path} {_FOREIGN}.")
        self._causes = _CAUSES
        with self._plain_errors():
            self._connection = self._connect()
        try:
            self._prepare(create=create)
        except BaseException:
            self._connection.close()
            raise

    def close(self) -> None:
        self._connection.close()

    def delete_if_unused(self) -> None:
        """Close, and delete the file if nothing was ever stored and no one else has it open."""
        with suppress(LibraryError, sqlite3.ProgrammingError):  # It may be closed already.
            # Only the last connection can leave WAL mode, and this one then keeps others out.
            self.rows("PRAGMA locking_mode = EXCLUSIVE")
            with self.impatient():
                alone = not self.revision and self.value("PRAGMA journal_mode = OFF") == "off"
            if alone and not self.revision:
                self.close()
                self.path.resolve().unlink()
        self.close()

    @property
    def revision(self) -> int:
        return int(self.value("SELECT value FROM settings WHERE name = 'revision'"))

    @property
    def changes(self) -> int:
        """How many rows this connection has written."""
        return self._connection.total_changes

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        try:  # Not `_plain_errors`, which costs as much as a small query.
            return self._connection.execute(sql, parameters).fetchall()
        except _FAILURES as error:
            raise self._in_plain_words(error) from error

    def stream(self, sql: str) -> Iterator[Any]:
        with self._plain_errors():
            yield from self._connection.execute(sql)

    def insert(self, sql: str, *parameters: object) -> int:
        """Returns the new row's id."""
        try:
            return self._connection.execute(sql, parameters).lastrowid or 0
        except _FAILURES as error:
            raise self._in_plain_words(error) from error

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def blob(self, table: str, column: str, rowid: int) -> bytes:
        """With one copy fewer than a query makes, which tells on a large value."""
        with (
            self._plain_errors(),
            self._connection.blobopen(table, column, rowid, readonly=True) as blob,
        ):
            return blob.read()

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
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        with self.transaction(revise=False) as connection:
            connection.execute("SAVEPOINT rehearsal")
            try:
                yield
            finally:
                if connection.in_transaction:  # A full disk may have ended it.
                    connection.execute("ROLLBACK TO rehearsal")

    @contextmanager
    def bulk_load(self) -> Iterator[None]:
        """Goes around a large transaction, so that even a failed one gives its disk space back."""
        if self._connection.in_transaction:
            yield
            return
        if not self.revision:
            # A library that never held anything has nothing to lose in a power cut, so its first
            # load does not wait for the disk. It is still all or nothing if the program is killed.
            self.rows("PRAGMA synchronous = OFF")
        self._empty_log()
        try:
            yield
        finally:
            self._empty_log()
            self.rows("PRAGMA synchronous = NORMAL")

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
            self.rows(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    def _connect(self) -> sqlite3.Connection:
        """Even a reader makes files beside a library in WAL mode. Where it may not, or the disk
        has no room, it can do without them as long as no writer has left a log."""
        path = self.path.resolve()
        log = Path(f"{path}-wal")
        connect = partial(sqlite3.connect, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
        frozen = f"{path.as_uri()}?mode=ro&immutable=1"
        is_locked = path.exists() and not all(os.access(p, os.W_OK) for p in (path, path.parent))
        if is_locked and not log.exists():
            return connect(frozen)
        connection = connect(path)
        try:
            connection.execute("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            connection.close()
            has_log = log.exists() and log.stat().st_size
            if error.sqlite_errorcode not in _NO_ROOM or has_log:
                raise
            self._causes = {**_CAUSES, sqlite3.SQLITE_READONLY: _CAUSES[sqlite3.SQLITE_FULL]}
            return connect(frozen)
        return connection

    def _empty_log(self) -> None:
        # What is committed is safe in the log, whether or not it can be moved now.
        with suppress(LibraryError), self.impatient():
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _prepare(self, *, create: bool) -> None:
        with self.snapshot():
            stored_format = self._checked_format()
        if stored_format == 0 and not create:
            raise no_library(self.path)
        self.rows("PRAGMA foreign_keys = ON")
        self.rows("PRAGMA synchronous = NORMAL")
        if stored_format == 0:
            self.rows("PRAGMA page_size = 16384")
            # Of two programs that make the library at once, SQLite turns one away here.
            with suppress(LibraryError):
                self.rows("PRAGMA journal_mode = WAL")
        if stored_format < len(MIGRATIONS):
            self._migrate()

    def _checked_format(self) -> int:
        owner: int = self.value("PRAGMA application_id")
        stored_format: int = self.value("PRAGMA user_version")
        is_blank = not (owner or stored_format or self.value("SELECT 1 FROM sqlite_master"))
        if owner != APPLICATION_ID and not is_blank:
            raise LibraryError(f"{self.path} {_FOREIGN}.")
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
        except _FAILURES as error:
            raise self._in_plain_words(error) from error

    def _in_plain_words(self, error: Exception) -> GenretuiError:
        if isinstance(error, sqlite3.ProgrammingError):
            raise error  # A bug of ours.
        if isinstance(error, UnicodeEncodeError):
            return InputError(f"{error.object[:60]!a} holds bytes that are not text.")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return LibraryError(f"{self.path} {self._causes.get(code, f'cannot be used: {error}')}.")


def no_library(path: Path) -> LibraryError:
    return LibraryError(f"There is no library at {path}. `genretui add` or `import` makes one.")
