"""Writing a file so that a crash leaves the old one or the new one, never half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from genretui.core.errors import GenretuiError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()  # Through a link, not over it.
    draft = target.parent / f".genretui-{os.urandom(6).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise GenretuiError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()
