"""Writing a file so that a crash leaves the old one or the new one, never half of one."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from genretui.core.errors import GenretuiError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """It never replaces a library. The path `-` is stdout."""
    try:
        with _destination(path) as file:
            yield file
            file.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GenretuiError(f"Cannot write {path}: {error.strerror or error}.") from error


def is_database(path: Path) -> bool:
    """Whether the file is a library, or another SQLite file, or the log beside one."""
    name = str(path.resolve())
    if name.endswith(("-wal", "-shm")) and Path(name[:-4]).is_file():
        return True
    # One that is in use must not be opened: closing it would drop this process's locks on it.
    if os.path.exists(f"{name}-wal"):  # noqa: PTH110 (Path.exists raises on a long name)
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def _destination(path: Path) -> AbstractContextManager[BinaryIO]:
    if path == Path("-"):
        return nullcontext(sys.stdout.buffer)
    if is_database(path):
        raise GenretuiError(f"{path} is a library or a part of one. Choose another file.")
    # A pipe or a device is written to, not replaced. So is whatever /dev/stdout leads to.
    if path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd"))):
        return path.open("ab")
    return _replacing(path.resolve())


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = target.parent / f".genretui-{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()
