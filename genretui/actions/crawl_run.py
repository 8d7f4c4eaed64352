"""Runs the spider in a thread of its own, while the caller's thread stores what it sends.

So neither a busy library nor a slow listener can upset the spider's pace or its time-outs.
"""

import asyncio
import signal
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from genretui.actions.crawl_inbox import Parcel, WriteQueue
from genretui.actions.crawl_keeper import LibraryKeeper
from genretui.actions.crawl_progress import ProgressCounter
from genretui.actions.crawl_store import CrawlStore
from genretui.core.crawling import CrawlProgress
from genretui.core.settings import CrawlSettings
from genretui.crawl import spider
from genretui.crawl.jobs import Job
from genretui.library.crawl_state import CrawlState
from genretui.library.store import Library

_REPORT_SECONDS = 0.25
_RESOLVER_THREADS = 128
"""One a connection, so that names which hang do not hold up the others."""


def run_crawl(
    library: Library,
    settings: CrawlSettings,
    jobs: Sequence[Job],
    on_progress: Callable[[CrawlProgress], None],
    should_stop: Callable[[], bool],
) -> CrawlProgress:
    queue, writer, counter = WriteQueue(), CrawlStore(library), ProgressCounter(jobs, settings)
    keeper = LibraryKeeper(library, queue, writer)
    named = [*CrawlState(library.database).named_sites(), settings.wiki, settings.search or ""]

    def store(parcels: list[Parcel]) -> None:
        for parcel, artist in zip(parcels, writer.write(parcels), strict=True):
            counter.count(parcel.event, artist)

    on_progress(counter.report({}))
    work = spider.run(jobs, settings, named, keeper)
    with _ctrl_c() as interrupted, _SpiderThread(work, queue.close) as thread:
        reported = time.monotonic()
        while queue.serve(store):
            if interrupted.is_set() or should_stop():
                thread.stop()
            if time.monotonic() - reported >= _REPORT_SECONDS:
                reported = time.monotonic()
                on_progress(counter.report(writer.new_counts()))
    last = counter.report(writer.new_counts(), ended=True, stopped=thread.stopped)
    on_progress(last)
    return last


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
