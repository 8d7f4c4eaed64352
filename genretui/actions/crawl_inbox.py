"""The queue from the spider's thread to the library's.

Events and questions share it, so an answer takes in all that was recorded before the question.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from genretui.core.limits import MIB
from genretui.crawl.jobs import Event, Refreshed, Tried
from genretui.library.bodies import Packed, Packer

_BACKLOG_BYTES = 16 * MIB
"""The spider is held back while more than this waits to be written."""
_BYTES_AN_EVENT = 16 * 1024
"""Counted on top of a body, so that small events cannot pile up either."""
_POLL_SECONDS = 0.05
_PACKERS = 2
"""Threads that hash and compress, which is most of the work of storing a page."""

T = TypeVar("T")


@dataclass(frozen=True)
class Parcel:
    event: Event
    packing: Future[Packed] | None
    """Its page's body, which is packed while the event waits."""
    size: int


@dataclass(frozen=True)
class _Question:
    work: Callable[[], Any]
    reply: Future[Any]


class WriteQueue:
    def __init__(self) -> None:
        self._queue: SimpleQueue[Parcel | _Question | None] = SimpleQueue()
        self._packer = Packer()
        self._packers = ThreadPoolExecutor(_PACKERS, thread_name_prefix="packer")
        # Each thread adds to one of these alone, so they need no lock.
        self._bytes_sent = 0
        self._bytes_written = 0

    async def send(self, event: Event) -> None:
        body = event.page.body if isinstance(event, Tried | Refreshed) else None
        packing = self._packers.submit(self._packer.pack, body) if body else None
        parcel = Parcel(event, packing, len(body or b"") + _BYTES_AN_EVENT)
        self._queue.put(parcel)
        self._bytes_sent += parcel.size
        if self._bytes_sent - self._bytes_written > _BACKLOG_BYTES:
            await self.ask(lambda: None)

    async def ask(self, work: Callable[[], T]) -> T:
        reply: Future[T] = Future()
        self._queue.put(_Question(work, reply))
        return await asyncio.wrap_future(reply)

    def close(self) -> None:
        self._queue.put(None)
        self._packers.shutdown(wait=False)

    def serve(self, write: Callable[[list[Parcel]], None]) -> bool:
        """In the library's thread: deal with all that waits. False once it has been closed."""
        try:
            batch = [self._queue.get(timeout=_POLL_SECONDS)]
        except Empty:
            return True
        batch += [self._queue.get() for _ in range(self._queue.qsize())]
        if parcels := [item for item in batch if isinstance(item, Parcel)]:
            write(parcels)
            self._bytes_written += sum(parcel.size for parcel in parcels)
        for item in batch:
            if isinstance(item, _Question) and item.reply.set_running_or_notify_cancel():
                item.reply.set_result(item.work())
        return batch[-1] is not None
