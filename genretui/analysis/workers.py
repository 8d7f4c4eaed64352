"""Where heavy work runs: here, on this machine's cores, or on a Dask cluster.

Work is a pure function over batches, so every place gives the same results in the same order.
"""

import os
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from genretui.core.errors import GenretuiError

Batch = TypeVar("Batch")
Result = TypeVar("Result")
Shared = TypeVar("Shared")

_WORTH_PROCESSES = 1.0  # Seconds of work. Starting a pool takes about 0.4.
_MOST_THREADS = 8  # Each holds a block of work, so this bounds the memory.
_ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


def cores() -> int:
    """How many this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    cluster: str | None = None
    """The address of a Dask scheduler."""

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch], *, seconds: float
    ) -> Iterator[Result]:
        """For Python-heavy work, which needs processes. `seconds` guesses its time on one core."""
        if self.cluster:
            with _dask(self.cluster) as client:
                yield from _in_order(
                    client.get_executor(pure=False), _slots(client), function, batches
                )
        elif cores() > 1 and seconds > _WORTH_PROCESSES:
            count = min(cores(), 1 + int(seconds / _WORTH_PROCESSES))
            with _processes(count) as pool:
                yield from _in_order(pool, count, function, batches)
        else:
            yield from map(function, batches)

    def map_shared(
        self,
        function: Callable[[Shared, Batch], Result],
        shared: Shared,
        batches: list[Batch],
        *,
        most_threads: int = _MOST_THREADS,
    ) -> Iterator[Result]:
        """For numpy-heavy work on one large value, which threads can share without a copy."""
        threads = min(cores(), len(batches), most_threads)
        if self.cluster:
            with _dask(self.cluster) as client:
                # A task rather than scattered data, so that it outlives the worker that holds it.
                held = client.submit(_identity, shared, pure=False)
                executor = client.get_executor(pure=False)
                yield from _in_order(executor, _slots(client), function, batches, held)
        elif threads > 1:
            from threadpoolctl import threadpool_limits

            with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
                yield from _in_order(pool, threads, function, batches, shared)
        else:
            yield from (function(shared, batch) for batch in batches)


def _in_order(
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


@contextmanager
def _dask(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise GenretuiError("--cluster needs Dask: install genretui's `cluster` extra.") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GenretuiError(f"No Dask scheduler answers at {address}: {error}") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError as error:
            raise GenretuiError(f"The Dask scheduler at {address} has no workers.") from error
        yield client


def _slots(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _identity(value: Shared) -> Shared:
    return value


def seconds_a_page(method: str) -> float:
    """Roughly, on one core."""
    return 0.3 if method == "vips" else 0.004
