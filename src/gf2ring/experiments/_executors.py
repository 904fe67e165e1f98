"""Where chunks run: local threads, a Dask cluster, or any ``concurrent.futures`` executor."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

_RECOUNT_SECONDS = 2.0


class Pool(NamedTuple):
    """An executor, its present number of workers, and for our own threads a flag to stop them."""

    executor: Executor
    workers: Callable[[], int]
    cancelled: threading.Event | None = None


def usable_cpus() -> int:
    """Return how many CPUs this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def check_executor(executor: object) -> None:
    """Raise TypeError unless ``open_pool`` can use this."""
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(
            "'executor' must be a Dask Client or a concurrent.futures executor, "
            f"not {type(executor).__name__}."
        )


@contextmanager
def open_pool(executor: Any, workers: int | None) -> Iterator[Pool]:
    """Yield a pool over the caller's executor, which stays open, or over threads of our own."""
    if hasattr(executor, "get_executor"):
        count = _dask_threads(executor) if workers is None else lambda: workers
        yield Pool(executor.get_executor(pure=False), count)
        return
    size = workers or getattr(executor, "_max_workers", None) or usable_cpus()
    if executor is not None:
        yield Pool(executor, lambda: size)
        return
    cancelled = threading.Event()
    with ThreadPoolExecutor(size, thread_name_prefix="gf2ring") as threads:
        try:
            yield Pool(threads, lambda: size, cancelled)
        finally:
            cancelled.set()


def _dask_threads(client: Any) -> Callable[[], int]:
    """Follow the size of a cluster as workers come and go, without asking it too often."""
    count, asked = 1, -_RECOUNT_SECONDS

    def threads() -> int:
        nonlocal count, asked
        if time.monotonic() - asked >= _RECOUNT_SECONDS:
            count, asked = max(1, sum(client.nthreads().values())), time.monotonic()
        return count

    return threads
