"""Worker processes, as the app sees them.

A job is a function of a `WorkerContext`, and may be a lambda:

    await worker.run(lambda context: context.analysis(settings).neighbours(name))

It is pickled with whatever it refers to, so it must not refer to a widget or to `self`.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

from genretui.core.errors import GenretuiError
from genretui.core.progress import ignore
from genretui.ui.workers.process import GRACE_SECONDS, HEADER_BYTES, Job, WorkerContext, end_group

Result = TypeVar("Result")
Listener = Callable[[Any], None]

_MAIN = "import sys; from genretui.ui.workers.process import main; main(*sys.argv[1:])"
_BACKGROUND_NICENESS = 10


class Worker:
    """Runs jobs in turn. The process starts with the first, and again if it is lost."""

    def __init__(self, library: Path, *, background: bool = False) -> None:
        self._arguments = str(library), str(_BACKGROUND_NICENESS if background else 0)
        self._process: Process | None = None
        self._starting = asyncio.Lock()
        self._numbers = count()
        self._pending: dict[int, tuple[asyncio.Future[Any], Listener]] = {}
        self._stopped = False
        self._reader: asyncio.Task[None] | None = None

    async def run(
        self,
        job: Callable[[WorkerContext], Result],
        on_progress: Listener = ignore,
        *,
        interruptible: bool = False,
        urgent: bool = False,
    ) -> Result:
        """Cancelling drops a job that waits, and ends a running one if it is `interruptible`.

        An `urgent` job goes first. An interruptible one makes way for it, and then starts again.
        """
        request = Job(next(self._numbers), cloudpickle.dumps(job), urgent, interruptible)
        await asyncio.shield(self._start())
        if self._stopped:
            raise asyncio.CancelledError
        reply: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._pending[request.number] = reply, on_progress
        self._send(request)
        try:
            return await reply
        finally:
            del self._pending[request.number]
            if reply.cancelled():
                self._send(request.number)

    def stop(self, *, gently: bool = False) -> None:
        """For good. `gently` gives the running job a moment to notice `should_stop` and return."""
        self._stopped = True
        if (process := self._process) and process.stdin:
            process.stdin.close()
            if not gently and process.returncode is None:
                end_group(process.pid)

    async def _start(self) -> None:
        async with self._starting:
            if self._process or self._stopped:
                return
            self._process = await asyncio.create_subprocess_exec(
                # -P keeps a stray numpy.py in the user's folder from being imported.
                *(sys.executable, "-P", "-c", _MAIN, *self._arguments),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # So that any pool that it starts can be ended with it.
            )
            self._reader = asyncio.create_task(self._read(self._process))
            if self._stopped:
                self.stop()

    def _send(self, message: Job | int) -> None:
        if self._process and self._process.stdin and not self._stopped:
            self._process.stdin.write(pickle.dumps(message))

    async def _read(self, process: Process) -> None:
        assert process.stdin and process.stdout
        with suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await process.stdout.readexactly(HEADER_BYTES))
                self._deliver(*pickle.loads(await process.stdout.readexactly(size)))
        self._process = None
        process.stdin.close()
        lost = GenretuiError("A worker process was lost, perhaps for lack of memory.")
        for number in self._pending:
            self._deliver(number, "stopped" if self._stopped else "error", lost)
        await process.wait()

    def _deliver(self, number: int, kind: str, value: Any) -> None:
        reply, on_progress = self._pending.get(number, (None, ignore))
        if reply is None or reply.done():
            return
        if kind == "progress":
            on_progress(value)
        elif kind == "result":
            reply.set_result(value)
        elif kind == "error":
            reply.set_exception(value)
        else:
            reply.cancel()

    async def join(self) -> None:
        """After `stop`."""
        async with self._starting:
            if self._reader:
                await asyncio.wait([self._reader], timeout=2 * GRACE_SECONDS)
                self.stop()
                await asyncio.wait([self._reader], timeout=GRACE_SECONDS)


class WorkerPool:
    """Hands out workers on one library, and sees that none outlives the app."""

    def __init__(self, library: Path) -> None:
        self._library = library
        self._workers: dict[Worker, bool] = {}

    def worker(self, *, background: bool = False, writes: bool = False) -> Worker:
        """One in the `background` yields the CPU. One that `writes` is stopped gently."""
        worker = Worker(self._library, background=background)
        self._workers[worker] = writes
        return worker

    async def run_alone(
        self, job: Callable[[WorkerContext], Result], on_progress: Listener = ignore
    ) -> Result:
        """In a process of its own, which waits for no other job, and ends with this one."""
        worker = self.worker()
        try:
            return await worker.run(job, on_progress)
        finally:
            worker.stop()

    async def close(self) -> None:
        for worker, writes in self._workers.items():
            worker.stop(gently=writes)
        await asyncio.gather(*(worker.join() for worker in self._workers))
