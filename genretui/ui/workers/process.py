"""A worker process, from the inside. It ends when its parent's pipe closes, however that comes."""

import _thread
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from genretui.actions.log import log_exception
from genretui.core.errors import GenretuiError
from genretui.core.settings import Settings
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis

GRACE_SECONDS = 1.0
"""How long a job has to save its work once its parent has stopped it, or died."""
HEADER_BYTES = 8
"""Each reply starts with its length."""


class WorkerContext:
    """What a job is given. It lasts as long as the worker."""

    def __init__(
        self, path: Path, report: Callable[[Any], None], should_stop: Callable[[], bool]
    ) -> None:
        self.report = report
        self.should_stop = should_stop
        self._path = path
        self._analysis: tuple[Settings, Analysis] | None = None

    @cached_property
    def library(self) -> Library:
        return Library(self._path)

    def analysis(self, settings: Settings, *, fresh: bool = False) -> "Analysis":
        """Of the library as it was last read, unless `fresh`."""
        from genretui.analysis.analysis import Analysis

        if self._analysis is None or self._analysis[0] != settings:
            self._analysis = None  # First, so that two copies are never in memory.
            self._analysis = settings, Analysis(self.library, settings, self.report)
        elif fresh:
            self._analysis = settings, self._analysis[1].refreshed()
        return self._analysis[1]


@dataclass
class Job:
    number: int
    pickled: bytes
    urgent: bool
    interruptible: bool
    interrupted: bool = False
    cancelled: bool = False


class _Server:
    """Runs jobs in the main thread, while another thread listens for more."""

    def __init__(self) -> None:
        self._incoming = _take_over(0, "rb")
        self._outgoing = _take_over(1, "wb")
        self._sending = threading.Lock()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._waiting: deque[Job] = deque()
        self._current: Job | None = None
        self._computing = False

    def serve(self, path: Path) -> None:
        signal.signal(signal.SIGINT, self._abandon_job)
        threading.Thread(target=self._listen, daemon=True).start()
        context = WorkerContext(
            path, lambda value: self._reply("progress", value), self._closed.is_set
        )
        while job := self._next_job():
            try:
                self._reply("result", self._compute(job, context))
            except KeyboardInterrupt:
                with self._changed:
                    job.interrupted = False
                    self._waiting.append(job)
            except Exception as error:
                self._reply("error", _as_message(error))
        if "library" in vars(context):
            context.library.close()

    def _next_job(self) -> Job | None:
        with self._changed:
            while not self._closed.is_set():
                if not self._waiting:
                    self._changed.wait()
                elif not (job := self._waiting.popleft()).cancelled:
                    self._current = job
                    return job
        return None

    def _compute(self, job: Job, context: WorkerContext) -> object:
        try:
            self._computing = True
            self._abandon_job()
            return pickle.loads(job.pickled)(context)
        finally:
            self._computing = False

    def _abandon_job(self, *_: object) -> None:
        """Half a reply or half an import would break later jobs, so those are let finish."""
        if self._computing and self._current and self._current.interrupted:
            if self._sending.locked() or _importing():
                threading.Timer(0.05, _thread.interrupt_main).start()
            else:
                raise KeyboardInterrupt

    def _listen(self) -> None:
        try:
            with suppress(EOFError):
                while True:
                    self._receive(pickle.load(self._incoming))
        finally:
            with self._changed:
                self._closed.set()
                self._changed.notify()
            threading.Timer(GRACE_SECONDS, end_group, [os.getpid()]).start()

    def _receive(self, message: Job | int) -> None:
        """A job, or the number of one to cancel."""
        with self._changed:
            current = self._current
            if isinstance(message, Job):
                self._waiting.insert(0 if message.urgent else len(self._waiting), message)
                self._changed.notify()
                in_the_way = message.urgent and current and not current.urgent
            else:
                for job in filter(None, (current, *self._waiting)):
                    job.cancelled |= job.number == message
                in_the_way = current and current.number == message
            if current and in_the_way and current.interruptible:
                current.interrupted = True
                _thread.interrupt_main()

    def _reply(self, kind: str, value: object) -> None:
        assert self._current
        message = pickle.dumps((self._current.number, kind, value))
        with self._sending, suppress(OSError):
            self._outgoing.write(len(message).to_bytes(HEADER_BYTES) + message)
            self._outgoing.flush()


def _importing() -> bool:
    from traceback import walk_stack

    return any("importlib" in frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))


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
    log = log_exception(error)
    where = f" The details are in {log}." if log else ""
    return GenretuiError(f"A bug in genretui: {type(error).__name__}: {error}.{where}")


def end_group(leader: int) -> None:
    """End a worker and its descendants."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        # Not SIGKILL: multiprocessing's tracker outlasts this one, and frees a pool's semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGTERM)


def main(library: str, niceness: str) -> None:
    if sys.platform != "win32":
        os.nice(int(niceness))
    try:
        _Server().serve(Path(library))
    finally:
        end_group(os.getpid())
