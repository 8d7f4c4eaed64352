"""A whole copy of a library, with its history, that is safe to make while it is in use."""

import sqlite3
from contextlib import closing
from os import PathLike
from pathlib import Path

from genretui.core.errors import GenretuiError
from genretui.core.files import WouldOverwriteError, check_output, draft_of, is_database
from genretui.library.store import Library

# A copy notes its revision. While that stands, it is a backup and no one's working library.
_MARK = "REPLACE INTO settings SELECT 'backup', value FROM settings WHERE name = 'revision'"
_IS_UNEDITED = """SELECT count(*) = 2 AND min(value) = max(value), EXISTS (SELECT 1 FROM artists)
    FROM settings WHERE name IN ('backup', 'revision')"""


def backup(library: Library, path: str | PathLike[str], *, force: bool = False) -> None:
    """Unless forced, it replaces only an earlier backup, and never a full one by an empty one."""
    path = Path(path)
    try:
        _check_target(library, path, force)
        with draft_of(path.resolve()) as draft:
            library.database.copy_to(draft)
            with closing(sqlite3.connect(draft)) as copy, copy:
                copy.execute(_MARK)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise GenretuiError(f"Cannot write {path}: {cause}.") from error


def _check_target(library: Library, path: Path, force: bool) -> None:
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise GenretuiError("A backup must be a file. `genretui dump -` writes to a pipe.")
    if not (path.exists() and is_database(path)) or path.name.endswith(("-wal", "-shm")):
        check_output(path, same_kind=lambda _: False, force=force)
        return
    if path.samefile(library.path):
        raise GenretuiError(f"{path} is the library itself. Choose another file.")
    if not (force or path.stat().st_mode & 0o200):
        raise WouldOverwriteError(f"{path} is read-only.")
    try:
        with closing(sqlite3.connect(path)) as old:
            is_backup, has_artists = old.execute(_IS_UNEDITED).fetchone()
    except sqlite3.DatabaseError:
        is_backup = has_artists = False
    # The last program to close a library removes its log.
    if Path(f"{path.resolve()}-wal").exists():
        raise GenretuiError(f"{path} is open in another program. Close it first.")
    if not (force or is_backup):
        raise WouldOverwriteError(f"{path} is a database, and no backup or one edited since.")
    if not force and has_artists and not library.artists.names():
        raise WouldOverwriteError(f"The library is empty, and the backup {path} is not.")
