"""The log file, which holds the tracebacks of bugs."""

import time
import traceback
from contextlib import suppress
from pathlib import Path

from genretui import __version__
from genretui.core.errors import GenretuiError
from genretui.core.urls import masked
from genretui.library.store import user_folder

_MOST_BYTES = 2**20


def log_path() -> Path:
    return user_folder("log") / "genretui.log"


def log_exception(error: BaseException | str) -> Path | None:
    """Adds an error, or a traceback from another process. Returns the log, if it was written."""
    text = error if isinstance(error, str) else "".join(traceback.format_exception(error))
    with suppress(OSError, GenretuiError):
        path = log_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".log.1"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{time.strftime('%F %T')} genretui {__version__}\n{masked(text)}\n")
        return path
    return None
