"""The one loop that resumes an experiment, keeps its workers busy, and stores their results."""

from __future__ import annotations

import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import nullcontext
from functools import partial
from typing import Any

from gf2ring._ring.words import check_fits
from gf2ring._util.checks import integer, show
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring._util.machine import memory_bytes, usable_cpus
from gf2ring.experiments._engine._executors import Task, check_executor, drive, open_pool
from gf2ring.experiments._engine._experiment import Experiment, Job, Pools
from gf2ring.experiments._engine._identity import identify, parcel
from gf2ring.experiments._engine._merging import distribute
from gf2ring.experiments._engine._messages import interruption, progress_bar
from gf2ring.experiments._results._store import open_store

# A chunk is the units of one task. Chunks start short, so that a short run uses every core, and
# stay short enough that a crash loses little. Their sizes have no effect on any result.
_LEAST_SECONDS, _MOST_SECONDS = 0.05, 2.0
_GROWTH = 16  # beyond _LEAST_SECONDS, a chunk has at most 1 / _GROWTH of the units before it
_LARGEST_CHUNK = 1 << 16  # a bitmap of this many trials fits in one cell of a spreadsheet


def run(
    experiment: Experiment,
    jobs: Sequence[Job],
    *,
    units: int,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    ordered: bool = False,
) -> Pools:
    """Finish ``units`` units of each job, or a shard of them, and return the jobs' counts.

    The arguments are checked before the file is opened. With ``ordered``, results are taken in
    the order of their units, so that a count that ends early stores nothing past its end.
    """
    shipped = executor is not None and experiment.replay and any(j.setting.code() for j in jobs)
    require("This run", "tqdm", *["filelock"] * (out is not None), *["cloudpickle"] * bool(shipped))
    check_executor(executor)
    workers = None if workers is None else integer("workers", workers, 1)
    if executor is None and (memory := max(getattr(job.case, "memory", 0) for job in jobs)):
        workers = workers or int(min(usable_cpus(), max(1, memory_bytes() / 2 / memory)))
        check_fits((workers,), memory, "the workers' memory", "pass fewer 'workers'")
    span = _shard_range(units, shard)
    for job in jobs:
        job.count.start, job.count.stop = span
    common = {"seed": seed, "sharded": None if shard is None else units}
    store = None
    bar: Any = None  # until the file has been read

    def standing() -> tuple[int, int]:
        done = sum(job.count.done.size for job in jobs)
        return done, done + sum(job.count.remaining() for job in jobs)

    def collect(served: list[Job], start: int, result: tuple[Sequence[Any], float]) -> None:
        for job, outcome in zip(served, result[0], strict=True):
            count, job.seconds = job.count, result[1]
            before, expected = count.done.size, count.remaining()
            design = dict(zip(experiment.design, job.design, strict=True))
            for values in count.rows(start, outcome):
                row = experiment.formats[-1].row(job.setting.to_row() | design | common | values)
                if store is not None:
                    store.append(row)
                count.add(row)
            bar.total = (bar.total or 0) + count.done.size - before + count.remaining() - expected
            bar.set_postfix_str(f"{job.setting}{count}", refresh=False)
            bar.update(count.done.size - before)

    try:
        with nullcontext() if out is None else open_store(out, experiment.formats) as store:
            if store is not None:
                identify(experiment, jobs, store)
                counts = {(job.setting, job.design, seed): job.count for job in jobs}
                distribute(experiment, store.rows(), lambda *key: counts.get(key))
            done, total = standing()
            if 0 < done < total and progress is not False:
                note = f"Resuming: {out} has {done:,} of {total:,} {experiment.unit}."
                print(note, file=sys.stderr)
            with (
                open_pool(executor, workers) as pool,
                progress_bar(total, done, experiment.unit, progress) as bar,
            ):
                tasks = _chunks if experiment.plan is None else _planned
                drive(pool, tasks(experiment, jobs, collect), ordered)
    except KeyboardInterrupt:
        done, total = standing()
        amount = "is as it was" if bar is None else f"has {done:,} of {total:,} {experiment.unit}"
        saved = f"{out} {amount}, and the same call resumes."
        unsaved = "Nothing was saved. With a result file (out=), a run can be resumed."
        raise interruption(unsaved if out is None else saved) from None
    return {(job.setting, job.design): {seed: job.count} for job in jobs}


def _shard_range(units: int, shard: tuple[int, int] | None) -> tuple[int, int]:
    try:
        k, n = (0, 1) if shard is None else shard
    except (TypeError, ValueError):
        raise TypeError(f"'shard' must be a pair (k, n), but is {show(shard)}.") from None
    n = integer("n of shard=(k, n)", n, 1)
    k = integer("k of shard=(k, n)", k, 0, n - 1)
    return k * units // n, (k + 1) * units // n


def _planned(
    experiment: Experiment, jobs: Sequence[Job], collect: Callable[..., None]
) -> Iterator[Task | None]:
    """Yield the next task of the first job that has one ready, or else None."""
    assert experiment.plan is not None
    plans = {job: (experiment.plan(job), parcel(experiment, job)) for job in jobs}
    while plans:
        for job, (plan, case) in list(plans.items()):
            if (argument := next(plan, plan)) is plan:  # it has ended
                del plans[job]
            elif argument is not None:
                arguments = experiment.work, [case], argument, 0, 1
                yield Task(_perform, arguments, partial(collect, [job], 0))
                break
        else:
            yield None


def _chunks(
    experiment: Experiment, jobs: Sequence[Job], collect: Callable[..., None]
) -> Iterator[Task]:
    """Yield a task for each chunk that is missing, sized by the time that the last one took."""
    groups: dict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        groups[job if job.group is None else job.group].append(job)
    for group in groups.values():
        cases = {job: parcel(experiment, job) for job in group}
        first = stop = group[0].count.start
        while gaps := {j: gap for j in group for gap in j.count.done.gaps(stop, j.count.stop, 1)}:
            start = min(gap[0] for gap in gaps.values())
            seconds = max(job.seconds for job in gaps)
            size = max(int(_LEAST_SECONDS / seconds), (start - first) // _GROWTH)
            size = max(1, min(size, int(_MOST_SECONDS / seconds), _LARGEST_CHUNK))
            end = max(gap[1] for gap in gaps.values() if gap[0] == start)
            # Ending at a multiple of a power of two lets a sweep store a chunk in one row.
            stop = end if end <= start + size else (start + size) & -(1 << size.bit_length() - 1)
            served = [job for job, gap in gaps.items() if gap[0] < stop]
            arguments = experiment.work, [cases[j] for j in served], group[0].design, start, stop
            yield Task(_perform, arguments, partial(collect, served, start))


def _perform(
    work: Callable[..., Sequence[Any]],
    parcels: list[Callable[[], Any]],
    design: Any,
    start: int,
    stop: int,
    cancelled: threading.Event | None,
) -> tuple[Sequence[Any], float]:
    """Return the results of a chunk, and the seconds that a unit took. Workers are sent this."""

    def check() -> None:
        if cancelled is not None and cancelled.is_set():
            raise CancelledError

    check()
    cases = [opened() for opened in parcels]
    began = time.perf_counter()
    results = work(cases, design, start, stop, check)
    return results, max((time.perf_counter() - began) / (stop - start), 1e-9)
