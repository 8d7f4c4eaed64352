"""Runs the spider in a thread of its own, while the caller's thread stores what it emits.

So neither a busy library nor a slow listener can upset the spider's pace or its time-outs.
"""

import asyncio
import signal
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from genretui.actions.crawling.progress import ProgressCounter
from genretui.actions.crawling.store import CrawlStore
from genretui.core.crawling import CrawlProgress, StoredPage
from genretui.core.limits import MIB
from genretui.core.pages import Page
from genretui.core.settings import CrawlSettings
from genretui.crawl import spider
from genretui.crawl.jobs import Event, Job, Refreshed, Tried
from genretui.library.bodies import Packed, pack
from genretui.library.crawl_state import CrawlState
from genretui.library.store import Library

T = TypeVar("T")

_REPORT_SECONDS = 0.25
_POLL_SECONDS = 0.05
_BACKLOG_BYTES = 16 * MIB
"""The spider is held back while more than this waits to be written."""
_BYTES_AN_EVENT = 16 * 1024
"""Counted on top of a body, so that small events cannot pile up either."""
_PACKERS = 2
"""Threads that hash and compress pages while they wait, which is half of a fast crawl's work."""
_RESOLVER_THREADS = 128
"""One for each connection, so that names which hang do not hold up the others."""


def run_spider(
    library: Library,
    settings: CrawlSettings,
    jobs: Sequence[Job],
    on_progress: Callable[[CrawlProgress], None],
    should_stop: Callable[[], bool],
) -> CrawlProgress:
    store, counter = CrawlStore(library), ProgressCounter(jobs, settings)
    queue = _WriteQueue(store)

    def write(sent: list[_Write]) -> None:
        events = [each.event for each in sent]
        packed = [each.packing.result() if each.packing else None for each in sent]
        for event, artist in zip(events, store.write(events, packed), strict=True):
            counter.count(event, artist)

    on_progress(counter.report({}))
    named = CrawlState(library.database).named_sites()
    work = spider.run(
        jobs,
        settings,
        queue.emit,
        archive=queue,
        named=named,
        renamed_or_removed=store.renamed_or_removed,
    )
    with _ctrl_c() as interrupted, _SpiderThread(work, queue.close) as thread:
        reported = time.monotonic()
        while queue.serve(write):
            if interrupted.is_set() or should_stop():
                thread.stop()
            if time.monotonic() - reported >= _REPORT_SECONDS:
                reported = time.monotonic()
                on_progress(counter.report(store.new_counts()))
    last = counter.report(store.new_counts(), ended=True, stopped=thread.stopped)
    on_progress(last)
    return last


@dataclass(frozen=True)
class _Write:
    event: Event
    packing: Future[Packed] | None
    size: int


@dataclass(frozen=True)
class _Read:
    work: Callable[[], Any]
    reply: Future[Any]


class _WriteQueue:
    """From the spider's thread to the library's. It is also the spider's `Archive`.

    Events and reads share one queue, so a read sees all that was emitted before it.
    """

    def __init__(self, store: CrawlStore) -> None:
        self._store = store
        self._queue: SimpleQueue[_Write | _Read | None] = SimpleQueue()
        self._packers = ThreadPoolExecutor(_PACKERS)
        # Each thread adds to one of these alone, so they need no lock.
        self._bytes_sent = 0
        self._bytes_written = 0

    async def emit(self, event: Event) -> None:
        body = event.page.body if isinstance(event, Tried | Refreshed) else None
        size = len(body or b"") + _BYTES_AN_EVENT
        self._queue.put(_Write(event, self._packers.submit(pack, body) if body else None, size))
        self._bytes_sent += size
        if self._bytes_sent - self._bytes_written > _BACKLOG_BYTES:
            await self._read(lambda: None)

    async def page(self, url: str) -> Page | None:
        return await self._read(partial(self._store.page, url))

    async def sketches(self) -> AsyncIterator[tuple[StoredPage, bytes]]:
        while batch := await self._read(self._store.next_sketches):
            for pair in batch:
                yield pair

    def close(self) -> None:
        self._packers.shutdown(wait=False)
        self._queue.put(None)

    def serve(self, write: Callable[[list[_Write]], None]) -> bool:
        """In the library's thread: deal with all that waits. False once the queue is closed."""
        try:
            batch = [self._queue.get(timeout=_POLL_SECONDS)]
        except Empty:
            return True
        batch += [self._queue.get() for _ in range(self._queue.qsize())]
        if writes := [item for item in batch if isinstance(item, _Write)]:
            write(writes)
            self._bytes_written += sum(each.size for each in writes)
        for item in batch:
            if isinstance(item, _Read) and item.reply.set_running_or_notify_cancel():
                item.reply.set_result(item.work())
        return batch[-1] is not None

    async def _read(self, work: Callable[[], T]) -> T:
        reply: Future[T] = Future()
        self._queue.put(_Read(work, reply))
        return await asyncio.wrap_future(reply)


@contextmanager
def _ctrl_c() -> Iterator[threading.Event]:
    """Makes the first Ctrl-C a request to stop, so that it cannot cut a transaction short."""
    pressed = threading.Event()
    usual = signal.default_int_handler
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not usual:
        yield pressed
        return

    def note(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        pressed.set()

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)


class _SpiderThread:
    def __init__(self, work: Coroutine[None, None, None], on_end: Callable[[], None]) -> None:
        self.stopped = False
        self._on_end = on_end
        self._error: BaseException | None = None
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_RESOLVER_THREADS))
        self._task = self._loop.create_task(work)
        self._thread = threading.Thread(target=self._run, name="spider", daemon=True)

    def __enter__(self) -> "_SpiderThread":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.join()
        self._loop.close()
        if self._error:
            raise self._error

    def stop(self) -> None:
        if not self.stopped and not self._task.done():
            self.stopped = True
            self._loop.call_soon_threadsafe(self._task.cancel)

    def _run(self) -> None:
        try:
            with suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            self._error = error
        finally:
            self._on_end()
