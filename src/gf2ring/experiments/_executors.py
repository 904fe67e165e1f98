"""Where chunks run: local threads, a Dask cluster, or any ``concurrent.futures`` executor."""

from __future__ import annotations

import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

_RECOUNT_SECONDS = 2.0
_PATIENT_LOOKS = 3  # at an empty cluster, before a warning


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
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError

        count = _dask_threads(executor) if workers is None else lambda: workers
        with _explained(KilledWorker, ClosedClientError, CommClosedError):
            yield Pool(executor.get_executor(pure=False), count)
        return
    size = workers or getattr(executor, "_max_workers", None) or usable_cpus()
    if executor is not None:
        with _explained(BrokenExecutor):
            yield Pool(executor, lambda: size)
        return
    cancelled = threading.Event()
    with ThreadPoolExecutor(size, thread_name_prefix="gf2ring") as threads:
        try:
            yield Pool(threads, lambda: size, cancelled)
        finally:
            cancelled.set()


@contextmanager
def _explained(*losses: type[Exception]) -> Iterator[None]:
    """Give one error for all the ways in which an executor says that it cannot go on."""
    losses += (CancelledError,)
    try:
        yield
    except losses as error:
        raise ConnectionError(
            f"The executor lost its workers or its scheduler ({type(error).__name__}). If the run "
            "has an output file, the finished chunks are in it, and running again resumes."
        ) from error


def _dask_threads(client: Any) -> Callable[[], int]:
    """Follow the size of a cluster as workers come and go, without asking it too often."""
    count, asked, empty_looks = 0, -math.inf, 0

    def threads() -> int:
        nonlocal count, asked, empty_looks
        if time.monotonic() - asked >= _RECOUNT_SECONDS and client.status == "running":
            count, asked = sum(client.nthreads().values()), time.monotonic()
            empty_looks = 0 if count else empty_looks + 1
            if empty_looks == _PATIENT_LOOKS:
                warnings.warn("The Dask cluster has no workers; waiting for one.", stacklevel=2)
        return max(1, count)

    return threads
