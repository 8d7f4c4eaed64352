"""The connection: opening, migrating, transactions, and SQLite's errors in plain words."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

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

    def __init__(
        self, path: Path, *, create: bool, upgrade: Callable[["Database", int], None] | None = None
    ) -> None:
        """`upgrade` runs after an older library's migrations, and is told its old format."""
        self.path = path
        self.durable = True
        """Whether a change waits for the disk. A library that is thrown away need not."""
        self._upgrade = upgrade
        self._before_commit: list[Callable[[], object]] = []
        self._after_transaction: list[Callable[[], object]] = []
        self._unlocked_state: object = None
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
            with self.short_timeout():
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

    def integer(self, sql: str, *parameters: object) -> int | None:
        return cast(int | None, self.value(sql, *parameters))

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """The first value of each row."""
        return [row[0] for row in self.rows(sql, *parameters)]

    def blob(self, table: str, column: str, rowid: int) -> bytes:
        """With one copy fewer than a query makes, which matters for a large value."""
        with (
            self._plain_errors(),
            self._connection.blobopen(table, column, rowid, readonly=True) as blob,
        ):
            return blob.read()

    def define(self, name: str, function: Callable[..., Any]) -> None:
        """Lets SQL call a function."""
        self._connection.create_function(name, -1, function)

    def before_commit(self, step: Callable[[], object]) -> None:
        self._before_commit.append(step)

    def after_transaction(self, step: Callable[[], object]) -> None:
        """Whether it commits or not."""
        self._after_transaction.append(step)

    def check_writable(self) -> None:
        with self.rolled_back():
            self.rows("UPDATE settings SET value = value WHERE name = 'revision'")

    @contextmanager
    def transaction(
        self, *, revise: bool = True, sync: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """All or nothing. One inside another joins it. Unless `revise` is off, as for caches, a
        change moves the revision on and is on disk when the transaction ends. Without `sync`, a
        power cut may take it back, whole.
        """
        if self._connection.in_transaction:
            yield self._connection
            return
        synchronous = "OFF" if not self.durable else "FULL" if revise and sync else "NORMAL"
        self.rows(f"PRAGMA synchronous = {synchronous}")
        with self._outermost("BEGIN IMMEDIATE", revise=revise):
            yield self._connection

    @contextmanager
    def rolled_back(self) -> Iterator[None]:
        """A transaction that stores nothing, for a dry run."""
        with self.transaction(revise=False) as connection:
            connection.execute("SAVEPOINT trial")
            before, after = len(self._before_commit), len(self._after_transaction)
            try:
                yield
            finally:
                self._end_steps(before, after)
                if connection.in_transaction:  # A full disk may have ended it.
                    connection.execute("ROLLBACK TO trial")

    @contextmanager
    def bulk_load(self) -> Iterator[None]:
        """Goes around a large transaction, so that even a failed one gives its disk space back."""
        if self._connection.in_transaction:
            yield
            return
        self._empty_log()
        try:
            yield
        finally:
            self._empty_log()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one state of the library, whatever other programs write."""
        if self._connection.in_transaction:
            yield
            return
        try:
            with self._outermost("BEGIN", revise=False):
                yield
        except GenretuiError:
            self._check_unchanged()
            raise
        self._check_unchanged()

    def copy_to(self, path: Path) -> None:
        """By SQLite's own backup, which takes in the log and is safe beside a writer."""
        with self.snapshot(), closing(sqlite3.connect(path)) as copy:
            self.rows("SELECT count(*) FROM settings")  # Starts the snapshot.
            try:
                copy.execute("PRAGMA journal_mode = OFF")
                self._connection.backup(copy)
            except sqlite3.OperationalError as error:
                raise OSError(0, str(error)) from error

    @contextmanager
    def short_timeout(self) -> Iterator[None]:
        """Give up on a busy library almost at once, for writes that can be skipped."""
        self.rows("PRAGMA busy_timeout = 250")
        try:
            yield
        finally:
            self.rows(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000:.0f}")

    @contextmanager
    def _outermost(self, begin: str, *, revise: bool) -> Iterator[None]:
        connection = self._connection
        try:
            with self._plain_errors(), connection:
                connection.execute(begin)
                changes = connection.total_changes
                yield
                for step in self._before_commit:  # A step may add more.
                    step()
                if revise and connection.total_changes != changes:
                    self.rows("UPDATE settings SET value = value + 1 WHERE name = 'revision'")
        finally:
            self._end_steps(0, 0)

    def _end_steps(self, before: int, after: int) -> None:
        """Drops or runs the steps that were added since the lists had these lengths."""
        del self._before_commit[before:]
        while len(self._after_transaction) > after:
            self._after_transaction.pop()()

    def _file_state(self) -> object:
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size

    def _check_unchanged(self) -> None:
        """A reader that can take no lock may have seen half of another program's change."""
        if self._unlocked_state and self._unlocked_state != self._file_state():
            raise LibraryError(f"Another program changed {self.path} meanwhile. Try again.")

    def _connect(self) -> sqlite3.Connection:
        """Even a reader makes files beside a library in WAL mode. Where it may not, or the disk
        has no room, it can do without them as long as no writer has left a log."""
        path = self.path.resolve()
        log = Path(f"{path}-wal")
        connect = partial(sqlite3.connect, uri=True, timeout=BUSY_SECONDS, isolation_level=None)
        frozen = f"{path.as_uri()}?mode=ro&immutable=1"
        is_locked = path.exists() and not all(os.access(p, os.W_OK) for p in (path, path.parent))
        if is_locked and not log.exists():
            self._unlocked_state = self._file_state()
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
            self._unlocked_state = self._file_state()
            return connect(frozen)
        return connection

    def _empty_log(self) -> None:
        # What is committed is safe in the log, whether or not it can be moved now.
        with suppress(LibraryError), self.short_timeout():
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _prepare(self, *, create: bool) -> None:
        with self.snapshot():
            stored_format = self._checked_format()
        if stored_format == 0 and not create:
            raise no_library(self.path)
        self.rows("PRAGMA foreign_keys = ON")
        self.rows("PRAGMA recursive_triggers = ON")  # The history must see what REPLACE deletes.
        self.rows("PRAGMA fullfsync = ON")  # Without it, macOS does not wait for the drive.
        if stored_format == 0:
            self.rows("PRAGMA page_size = 16384")
            # Of two programs that make the library at once, SQLite turns one away here.
            with suppress(LibraryError):
                self.rows("PRAGMA journal_mode = WAL")
        if stored_format < len(MIGRATIONS):
            try:
                self._migrate()
            except LibraryError as error:
                if _code(error.__cause__) != sqlite3.SQLITE_READONLY or not stored_format:
                    raise
                self._migrate_a_copy()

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
            stored_format = self._checked_format()
            for migration in MIGRATIONS[stored_format:]:
                for statement in migration:
                    connection.execute(statement)
            if stored_format and self._upgrade:
                self._upgrade(self, stored_format)
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _migrate_a_copy(self) -> None:
        """An older library that is read-only is read through a temporary copy."""
        copy = sqlite3.connect("", isolation_level=None)
        with self._plain_errors(), closing(self._connection):
            self._connection.backup(copy)
        self._connection = copy
        self.rows("PRAGMA foreign_keys = ON")
        self._migrate()
        self.rows("PRAGMA query_only = ON")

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
        if "user-defined function" in str(error):  # SQLite swallowed a Ctrl-C in the recorder.
            raise KeyboardInterrupt from error
        cause = self._causes.get(_code(error), f"cannot be used: {error}")
        return LibraryError(f"{self.path} {cause}.")


def _code(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def no_library(path: Path) -> LibraryError:
    return LibraryError(f"There is no library at {path}. `genretui add` or `import` makes one.")
