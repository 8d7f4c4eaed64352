"""Threads of our own, in place of those of BLAS.

BLAS threads spin while they wait for each other. On a busy machine that made `auto` take seven
times the CPU time, and they do nothing for sparse products.
"""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def own_threads() -> Iterator[Executor]:
    """Holds BLAS to one thread, and gives a pool of as many as it was allowed."""
    with (
        threadpool_limits(1, "blas") as limits,
        ThreadPoolExecutor(limits.get_original_num_threads()["blas"] or 1) as pool,
    ):
        yield pool
