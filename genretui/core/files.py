"""Output files: none is overwritten unasked, and a crash leaves the old one or the new one."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from genretui.core.errors import GenretuiError

_STDOUT = Path("-")
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))

SameKind = Callable[[Path], bool]
"""Says whether an existing file is an earlier output of the kind that is about to be written."""


class WouldOverwriteError(GenretuiError):
    """The file is left alone unless the user insists."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.reason} Choose another name, or replace it with --force."


@contextmanager
def atomic_write(
    path: Path, *, same_kind: SameKind | None = None, force: bool = False
) -> Iterator[BinaryIO]:
    """Writes what `check_output` allows. The path `-` is stdout."""
    check_output(path, same_kind=same_kind, force=force)
    with _plain_errors(path), _destination(path) as file:
        yield file
        file.flush()


def check_output(path: Path, *, same_kind: SameKind | None = None, force: bool = False) -> None:
    """Unless forced, only an empty file or an earlier output of the same kind may be replaced,
    and only if it is writable. A library never may. Call this before long work, to fail early."""
    if path == _STDOUT or _is_stream(path):
        return
    with _plain_errors(path):
        if is_database(path):
            raise GenretuiError(f"{path} is a library or a part of one. Choose another file.")
        if not path.resolve().parent.is_dir():
            raise GenretuiError(f"Cannot write {path}: there is no such folder.")
        if force or not path.is_file():
            return
        if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise WouldOverwriteError(f"{path} is read-only.")
        if path.stat().st_size and same_kind and not same_kind(path):
            raise WouldOverwriteError(f"{path} exists, and is not an earlier output of this kind.")


def starts_with(*beginnings: str) -> SameKind:
    """For outputs that are known by their first line, such as a title or a header row."""

    def same_kind(path: Path) -> bool:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(max(map(len, beginnings))).startswith(beginnings)

    return same_kind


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
def draft_of(target: Path) -> Iterator[Path]:
    """A new file that takes the target's place, and its permissions, once it is on disk."""
    draft = target.parent / f".genretui-{os.urandom(6).hex()}.tmp"
    try:
        draft.touch(exist_ok=False)
        mode = (target if target.exists() else draft).stat().st_mode
        draft.chmod(mode | stat.S_IWUSR)
        yield draft
        _sync(draft, os.O_RDWR)
        draft.chmod(mode)
        draft.replace(target)
        with suppress(OSError):  # Windows and some network drives cannot sync a folder.
            _sync(target.parent, os.O_RDONLY)
    finally:
        draft.unlink(missing_ok=True)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _is_stream(path: Path) -> bool:
    """A pipe or a device is written to, not replaced. So is whatever /dev/stdout leads to."""
    if not os.path.exists(path):  # noqa: PTH110 (as above)
        return False
    return not path.is_file() or (path.parent in _DEVICE_FOLDERS and not is_database(path))


@contextmanager
def _destination(path: Path) -> Iterator[BinaryIO]:
    if path == _STDOUT:
        yield sys.stdout.buffer
    elif _is_stream(path):
        with path.open("ab") as file:
            yield file
    else:
        with draft_of(path.resolve()) as draft, draft.open("wb") as file:
            yield file


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GenretuiError(f"Cannot write {path}: {error.strerror or error}.") from error
