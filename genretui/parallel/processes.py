"""A function over batches, in worker processes where there is enough work to repay them."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from genretui.core.errors import GenretuiError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_WORTH_PROCESSES = 1.0  # Seconds of work. Starting a pool takes about 0.4.
_ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def cores() -> int:
    """How many this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def map_batches(
    function: Callable[[Batch], Result], batches: Iterable[Batch], *, seconds: float
) -> Iterator[Result]:
    """`seconds` guesses the time on one core."""
    if cores() > 1 and seconds > _WORTH_PROCESSES:
        count = min(cores(), 1 + int(seconds / _WORTH_PROCESSES))
        with _processes(count) as pool:
            yield from in_order(pool, count, function, batches)
    else:
        yield from map(function, batches)


def in_order(
    executor: Executor,
    slots: int,
    function: Callable[..., Result],
    batches: Iterable[object],
    *shared: object,
) -> Iterator[Result]:
    """Unlike `Executor.map`, this reads only a few batches ahead, so memory stays flat."""
    running: deque[Future[Result]] = deque()
    for batch in batches:
        running.append(executor.submit(function, *shared, batch))
        if len(running) > 2 * slots:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    # Unlike multiprocessing's pool, loky's does not run the user's script again in each worker.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        count, initializer=_follow_parent, initargs=(os.getpid(),), env=_ONE_BLAS_THREAD
    )
    try:
        yield pool
    except BrokenExecutor as error:
        raise GenretuiError("A worker process was killed, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""

    def watch() -> None:
        while os.getppid() == first_parent:
            time.sleep(0.2)
        os._exit(1)

    # On Windows a launcher stands between the two, so the ids differ from the start.
    first_parent = os.getppid() if os.name == "nt" else parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
