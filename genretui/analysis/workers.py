"""Where heavy work runs: here, on this machine's cores, or on a Dask cluster.

Work is a pure function over batches, so every place gives the same results in the same order.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from genretui.core.errors import GenretuiError
from genretui.parallel.processes import cores, in_order, map_batches

Batch = TypeVar("Batch")
Result = TypeVar("Result")
Shared = TypeVar("Shared")

_SECONDS_FOR_THREADS = 0.05, 2.0
_MOST_THREADS = 8  # Each holds a block of work, so this bounds the memory.


@dataclass(frozen=True)
class Workers:
    cluster: str | None = None
    """The address of a Dask scheduler."""

    def map(
        self,
        function: Callable[[Batch], Result],
        batches: Iterable[Batch],
        *,
        seconds: float,
        suits_threads: bool = False,
    ) -> Iterator[Result]:
        """For Python-heavy work, which needs processes. `seconds` guesses its time on one core.

        Work that is partly numpy's `suits_threads`, while it is too short to repay processes.
        """
        if self.cluster:
            with _dask(self.cluster) as client:
                yield from in_order(
                    client.get_executor(pure=False), _slots(client), function, batches
                )
        elif suits_threads and _SECONDS_FOR_THREADS[0] < seconds < _SECONDS_FOR_THREADS[1]:
            with ThreadPoolExecutor(cores()) as pool:
                yield from in_order(pool, cores(), function, batches)
        else:
            yield from map_batches(function, batches, seconds=seconds)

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
                remote = client.submit(_identity, shared, pure=False)
                executor = client.get_executor(pure=False)
                yield from in_order(executor, _slots(client), function, batches, remote)
        elif threads > 1:
            from threadpoolctl import threadpool_limits

            with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
                yield from in_order(pool, threads, function, batches, shared)
        else:
            yield from (function(shared, batch) for batch in batches)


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
