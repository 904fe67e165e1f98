"""Where chunks run: local threads, a Dask cluster, or any ``concurrent.futures`` executor."""

from __future__ import annotations

import math
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from gf2ring._util.machine import usable_cpus

_TASKS_PER_WORKER = 3
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C cannot interrupt a wait that has no timeout
_RECOUNT_SECONDS = 2.0
_EMPTY_CHECKS = 3  # how often in a row a cluster is found empty before a warning


class Pool(NamedTuple):
    """An executor, its present number of workers, and for our own threads a flag to stop them."""

    executor: Executor
    workers: Callable[[], int]
    cancelled: threading.Event | None = None


class Task(NamedTuple):
    """A worker calls ``function(*arguments, cancelled)``, and our thread collects the result."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    collect: Callable[[Any], None]


def drive(pool: Pool, tasks: Iterator[Task | None], ordered: bool) -> None:
    """Run the tasks, taking each from the iterator only when there is room for it.

    None in place of a task means that there is none until one that is running has returned.
    If one raises, or on Ctrl-C, those that have finished are still collected. With ``ordered``,
    results are collected only in the order of their tasks.
    """
    running: dict[Future[Any], Task] = {}
    try:
        while True:
            room = max(0, _TASKS_PER_WORKER * pool.workers() - len(running))
            for task in islice(iter(lambda: next(tasks, None), None), room):
                running[pool.executor.submit(task.function, *task.arguments, pool.cancelled)] = task
            if not running:
                return
            awaited = list(islice(running, 1 if ordered else None))
            finished = futures.wait(awaited, _POLL_SECONDS, futures.FIRST_COMPLETED).done
            for future in filter(finished.__contains__, awaited):
                running.pop(future).collect(future.result())
    except BaseException:
        ended = [future for future in running if not future.cancel() and future.done()]
        for future in ended:
            if not ordered and not future.cancelled() and not future.exception():
                running[future].collect(future.result())
        raise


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
            "has an output file, the finished chunks are in it, and a run with working ones "
            "resumes. Spawned processes die at once if a script lacks the guard "
            "`if __name__ == '__main__':`."
        ) from error


def _dask_threads(client: Any) -> Callable[[], int]:
    """Follow the size of a cluster as workers come and go, without asking it too often."""
    count, asked, empty_looks = 0, -math.inf, 0

    def threads() -> int:
        nonlocal count, asked, empty_looks
        if time.monotonic() - asked >= _RECOUNT_SECONDS and client.status == "running":
            count, asked = sum(client.nthreads().values()), time.monotonic()
            empty_looks = 0 if count else empty_looks + 1
            if empty_looks == _EMPTY_CHECKS:
                warnings.warn("The Dask cluster has no workers; waiting for one.", stacklevel=2)
        return max(1, count)

    return threads
