"""Keeping workers busy with the tasks of any experiment, and collecting their results."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import Any, NamedTuple

from gf2ring._util.checks import integer, show
from gf2ring.experiments._executors import Pool

_TASKS_PER_WORKER = 3
_POLL_SECONDS = 0.2  # an endless wait would be deaf to Ctrl-C on Windows


class Task(NamedTuple):
    """A worker calls ``function(*arguments, cancelled)``, and ``collect`` gets the result.

    ``function`` and ``arguments`` may be pickled. ``cancelled`` is None, or an event that asks
    the function to give up. ``collect`` runs in the caller's thread.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    collect: Callable[[Any], None]


def drive(pool: Pool, next_task: Callable[[], Task | None], *, ordered: bool = False) -> None:
    """Run tasks until none is running and ``next_task`` has none.

    It is asked again after each result, so a task may depend on earlier ones. If one raises, or
    on Ctrl-C, those that have finished are still collected.

    Args:
        pool: From ``open_pool``.
        next_task: Returns a task that can start now, or None.
        ordered: Collect results only in the order of their tasks.
    """
    running: dict[Future[Any], Task] = {}
    try:
        while True:
            room = max(0, _TASKS_PER_WORKER * pool.workers() - len(running))
            for task in islice(iter(next_task, None), room):
                running[pool.executor.submit(task.function, *task.arguments, pool.cancelled)] = task
            if not running:
                return
            awaited = list(islice(running, 1 if ordered else None))
            finished = wait(awaited, _POLL_SECONDS, FIRST_COMPLETED).done
            for future in filter(finished.__contains__, awaited):
                running.pop(future).collect(future.result())
    except BaseException:
        ended = [future for future in running if not future.cancel() and future.done()]
        for future in ended:
            if not ordered and not future.cancelled() and not future.exception():
                running[future].collect(future.result())
        raise


def shard_range(count: int, shard: tuple[int, int] | None) -> tuple[int, int]:
    """Check ``shard=(k, n)``, and return the start and stop of its part of ``range(count)``."""
    if shard is None:
        return 0, count
    try:
        k, n = shard
    except (TypeError, ValueError):
        raise TypeError(f"'shard' must be a pair (k, n), but is {show(shard)}.") from None
    n = integer("n of shard=(k, n)", n, 1)
    k = integer("k of shard=(k, n)", k, 0, n - 1)
    return k * count // n, (k + 1) * count // n
