"""A worker process, from the inside. It ends when its parent's pipe closes, however that comes."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any

from genretui.core.errors import GenretuiError
from genretui.library.store import Library
from genretui.ui.workers.worker import GRACE_SECONDS, Hand, end_group

_NICENESS = 10


class _Line:
    """The pipes to the parent."""

    def __init__(self) -> None:
        self.requests: SimpleQueue[Any] = SimpleQueue()
        self.closed = threading.Event()
        self._incoming = _take_over(0, "rb")
        self._outgoing = _take_over(1, "wb")
        self._sending = threading.Lock()

    def listen(self) -> None:
        try:
            with suppress(EOFError):
                while True:
                    self.requests.put(pickle.load(self._incoming))
        finally:
            self.closed.set()
            self.requests.put(None)
            threading.Timer(GRACE_SECONDS, end_group, [os.getpid()]).start()

    def send(self, kind: str, value: object) -> None:
        message = pickle.dumps((kind, value))
        with self._sending, suppress(OSError):
            self._outgoing.write(message)
            self._outgoing.flush()


def _take_over(descriptor: int, mode: str) -> IO[bytes]:
    """Move a pipe to where no `print` writes and no child inherits."""
    pipe = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe


def _as_message(error: Exception) -> GenretuiError:
    if isinstance(error, GenretuiError):
        return error
    if isinstance(error, OSError):
        return GenretuiError(str(error))
    return GenretuiError(f"Unexpected {type(error).__name__}: {error}")


def _serve(line: _Line) -> None:
    hand_type, path, urgent = line.requests.get()
    if not urgent and sys.platform != "win32":
        os.nice(_NICENESS)
    hand: Hand | None = None
    for job, args, kwargs in iter(line.requests.get, None):
        try:
            report = partial(line.send, "progress")
            hand = hand or hand_type(Library(path), report, line.closed.is_set)
            line.send("result", job(hand, *args, **kwargs))
        except Exception as error:
            line.send("error", _as_message(error))
    if hand:
        hand.library.close()


if __name__ == "__main__":
    _line = _Line()
    threading.Thread(target=_line.listen, daemon=True).start()
    try:
        _serve(_line)
    finally:
        end_group(os.getpid())
