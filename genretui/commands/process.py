"""What a command's process must stand: signals, closed streams and narrow encodings."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from genretui.core.errors import GenretuiError


class _ClosedOutput(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if data:
            raise GenretuiError("Cannot print the result, as stdout is closed.")
        return 0


def prepare_streams() -> None:
    """A character that the output's encoding lacks is escaped, and a closed stream stands in."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # This takes the stream's descriptor, which would otherwise go to some other file.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, closefd=False))
            if name == "stdout":
                sys.stdout = io.TextIOWrapper(_ClosedOutput(), "utf-8", write_through=True)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")


def flush_output() -> None:
    """Now, while a full disk can still be reported as an error."""
    try:
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError:
        sys.stdout = io.StringIO()  # Or Python would try again as it exits.
        raise


@contextmanager
def terminating_as_ctrl_c() -> Iterator[None]:
    """SIGTERM and SIGHUP then save what is done and remove temporary files, as Ctrl-C does."""

    def interrupt(*_: object) -> None:
        if callable(signal.getsignal(signal.SIGINT)):
            signal.raise_signal(signal.SIGINT)  # A crawl has its own handler.
        else:
            raise KeyboardInterrupt

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    # One that is ignored, as under nohup, stays ignored.
    taken = [n for n in numbers if is_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
