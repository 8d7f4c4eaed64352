"""One worker process, as its parent sees it. Jobs and replies are pickled down its pipes."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from genretui.core.errors import GenretuiError
from genretui.core.progress import ignore
from genretui.library.store import Library

GRACE_SECONDS = 1.0
"""How long a job has to save its work once its parent has stopped it, or died."""


@dataclass
class Hand:
    """What lives in a worker between jobs. The jobs are the methods of a subclass."""

    library: Library
    report: Callable[[Any], None]
    should_stop: Callable[[], bool]


_Hand_co = TypeVar("_Hand_co", bound=Hand, covariant=True)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Worker(Generic[_Hand_co]):
    """Runs jobs in turn. The process starts with the first, and again if it is lost."""

    def __init__(self, hand: type[_Hand_co], library: Path, *, urgent: bool, gentle: bool) -> None:
        self.on_progress: Callable[[Any], None] = ignore
        """Called in the event loop with whatever a job reports."""
        self.gone = False
        self._greeting = (hand, library, urgent)
        self._gentle = gentle
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1)

    async def run(
        self,
        job: Callable[Concatenate[_Hand_co, _Arguments], _Result],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> _Result:
        """Cancelling drops a job that waits, and discards the result of one that has begun.

        Stopping the worker cancels its jobs.
        """
        loop = asyncio.get_running_loop()
        request = pickle.dumps((job, args, kwargs))
        reply = await loop.run_in_executor(self._thread, self._exchange, request, loop)
        return cast("_Result", reply)

    def stop(self) -> None:
        """For good, and without waiting."""
        with self._lock:
            if self._stopped:
                return
            self._stopped = True
            if self._process:
                with suppress(OSError):
                    _pipes(self._process)[0].close()
                if not self._gentle:
                    _end(self._process)
        self._thread.submit(self._retire)

    def join(self) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(2 * GRACE_SECONDS)
        if self._process:
            _end(self._process)
        self._thread.shutdown()

    def _exchange(self, request: bytes, loop: asyncio.AbstractEventLoop) -> object:
        try:
            replies = self._send(request)
            while True:
                kind, value = pickle.load(replies)
                if kind != "progress":
                    break
                with suppress(RuntimeError):  # The loop has closed.
                    loop.call_soon_threadsafe(self.on_progress, value)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self._reap()
            if self._stopped:
                raise asyncio.CancelledError from None
            raise GenretuiError("A worker process was lost, perhaps for lack of memory.") from error
        if kind == "error":
            raise value
        return value

    def _send(self, request: bytes) -> IO[bytes]:
        with self._lock:
            if self._stopped:
                raise EOFError
            if self._process is None:
                self._process = _start()
                request = pickle.dumps(self._greeting) + request
            requests, replies = _pipes(self._process)
            requests.write(request)
            requests.flush()
        return replies

    def _reap(self) -> None:
        if process := self._process:
            # Leaving the block closes the pipes and waits.
            with suppress(OSError), process:
                _end(process)

            self._process = None

    def _retire(self) -> None:
        self._reap()
        self.gone = True


def _start() -> subprocess.Popen[bytes]:
    """In a process group of its own, so that any pool that it starts can be ended with it."""
    return subprocess.Popen(
        # -P keeps a stray numpy.py in the user's folder from being imported.
        [sys.executable, "-P", "-m", "genretui.ui.workers.process"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,
    )


def _pipes(process: subprocess.Popen[bytes]) -> tuple[IO[bytes], IO[bytes]]:
    assert process.stdin and process.stdout
    return process.stdin, process.stdout


def _end(process: subprocess.Popen[bytes]) -> None:
    # Until it has been waited for, its id cannot pass to another process.
    if process.returncode is None:
        end_group(process.pid)


def end_group(leader: int) -> None:
    """End a worker and its descendants."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        # Not SIGKILL: multiprocessing's tracker outlasts this one, and frees a pool's semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGTERM)
