"""Writing a file so that a crash leaves the old one or the new one, never half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from genretui.core.errors import GenretuiError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """It never replaces a library."""
    try:
        if is_database(path):
            raise GenretuiError(f"{path} is a library or a part of one. Choose another file.")
        # A pipe or a device, such as /dev/stdout, is written to and not replaced.
        is_stream = path.exists() and not path.is_file()
        with path.open("wb") if is_stream else _replacing(path.resolve()) as file:
            yield file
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
