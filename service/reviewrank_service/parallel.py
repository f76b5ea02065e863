"""Spreading work over the cores that the process may use."""

import functools
import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Fixed, so that sums over blocks come out the same on any number of cores.
BLOCK_ROWS = 1 << 16


# Whether anyone still waits for the work that this thread is doing.
still_wanted: ContextVar[Callable[[], bool]] = ContextVar("still_wanted", default=lambda: True)


class Abandoned(Exception):
    """The caller has cancelled, or its deadline has passed."""


def stop_if_abandoned() -> None:
    """Long loops call this, so that a call nobody waits for frees its worker."""
    if not still_wanted.get()():
        raise Abandoned


@functools.cache
def cores() -> int:
    """Usable cores, within the container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())


@functools.cache
def pool() -> ThreadPoolExecutor:
    """Helpers for the calling thread, which takes a core itself."""
    return ThreadPoolExecutor(max(1, cores() - 1), thread_name_prefix="compute")


def use_one_blas_thread() -> None:
    """BLAS's own threads ignore the CPU quota, and its sums depend on how many there are."""
    from threadpoolctl import threadpool_limits

    # The variable covers the copies of BLAS that are not loaded yet.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    threadpool_limits(1)


def map_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`work` on each item, in order. It should release the GIL.

    The caller takes on whatever the pool has not started, so a busy pool delays nobody and
    nested calls cannot deadlock.
    """
    waiting = list(items)
    if len(waiting) < 2:
        return [work(item) for item in waiting]

    def run(item: Item) -> Result:
        stop_if_abandoned()
        return work(item)

    if cores() == 1:
        return [run(item) for item in waiting]
    futures = [pool().submit(copy_context().run, run, item) for item in waiting]
    try:
        own = {i: run(waiting[i]) for i in reversed(range(len(waiting))) if futures[i].cancel()}
        return [own[i] if i in own else future.result() for i, future in enumerate(futures)]
    finally:
        for future in futures:
            future.cancel()


def map_blocks(work: Callable[[slice], Result], rows: int) -> list[Result]:
    """`work` on each block of rows, in order."""
    starts = range(0, rows, BLOCK_ROWS)
    return map_parallel(work, [slice(start, min(start + BLOCK_ROWS, rows)) for start in starts])
