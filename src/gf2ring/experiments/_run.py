"""Cutting the trials that are still missing into chunks, and running them."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

from gf2ring.experiments._cases import Case
from gf2ring.experiments._driver import Task, drive
from gf2ring.experiments._executors import Pool
from gf2ring.experiments._job import Job
from gf2ring.experiments._progress import progress_bar
from gf2ring.experiments._records import LARGEST_CHUNK, Chunk
from gf2ring.experiments._simulator import Outcomes, run_trials

# Chunks start short, so that a short run uses every core, and stay short enough that a crash
# loses little. Their sizes have no effect on the counts.
_LEAST_SECONDS, _MOST_SECONDS = 0.05, 3.0
_GROWTH = 32  # a chunk is at most this fraction of the trials before it
# Until a chunk has been timed, a step is taken to cost this much for each of its r d pairs ...
_SECONDS_A_PAIR = 2.3e-11
# ... and a decoder that does not flip by a threshold, to cost as much as this many steps.
_COSTLY = 2000


def simulate(
    case: Case, start: int, stop: int, cancelled: threading.Event | None
) -> tuple[Outcomes, float]:
    """Run trials ``start`` to ``stop - 1``, and time them. Workers are sent this."""
    began = time.perf_counter()
    outcomes = run_trials(case.decoder, case.stream, start, stop, cancelled)
    return outcomes, time.perf_counter() - began


class _Pass:
    """Jobs that differ only in their limit on the steps. Running the highest serves them all."""

    def __init__(self, jobs: list[Job]) -> None:
        self._jobs = jobs
        s = max(jobs, key=lambda job: job.limit).case.setting
        steps = min(s.steps, _COSTLY) if s.threshold and s.steps else _COSTLY
        self.seconds_a_trial = _SECONDS_A_PAIR * max(s.r, 4096) * s.d * s.blocks / 2 * steps

    def missing_chunks(self) -> Iterator[tuple[list[Job], int, int]]:
        """Yield the ranges to run, each after the jobs that lack some of it."""
        first = stop = self._jobs[0].start
        while gaps := {
            job: gap for job in self._jobs for gap in job.tally.gaps(stop, job.stop, most=1)
        }:
            start = min(gap[0] for gap in gaps.values())
            end = max(gap[1] for gap in gaps.values() if gap[0] == start)
            stop = min(end, start + self._size(start - first))
            yield [job for job, gap in gaps.items() if gap[0] < stop], start, stop

    def _size(self, before: int) -> int:
        least, most = (int(s / self.seconds_a_trial) for s in (_LEAST_SECONDS, _MOST_SECONDS))
        return max(1, min(max(least, before // _GROWTH), most, LARGEST_CHUNK))


def _passes(jobs: Sequence[Job]) -> list[_Pass]:
    groups: dict[Hashable, list[Job]] = defaultdict(list)
    for job in jobs:
        setting, decoder, _ = job.case
        # A rule's digest depends on the limit, so the rule itself stands in for it.
        unlimited = setting._replace(iterations=None, steps=None, threshold_digest=None)
        groups[unlimited, decoder.threshold].append(job)
    return [_Pass(group) for group in groups.values()]


def run(
    jobs: Sequence[Job], pool: Pool, save: Callable[[Job, Chunk], None], progress: bool | None
) -> None:
    """Finish every job, and pass each chunk to ``save`` as it comes in.

    With ``max_failures``, chunks are taken in index order, so that no trial past the last
    failure is ever saved.
    """
    done = sum(job.tally.trials for job in jobs)
    total = done + sum(job.expected_work() for job in jobs)

    def collect(
        source: _Pass, served: list[Job], start: int, result: tuple[Outcomes, float]
    ) -> None:
        outcomes, seconds = result
        source.seconds_a_trial = max(seconds / len(outcomes.failed), 1e-9)
        for job in served:
            expected, before = job.expected_work(), job.tally.trials
            for chunk in job.take(start, outcomes):
                save(job, chunk)
            trials = job.tally.trials - before
            bar.total = (bar.total or 0) + trials + job.expected_work() - expected
            note = f"r={job.case.setting.r}, failures={job.counts()[1]}"
            bar.set_postfix_str(note, refresh=False)
            bar.update(trials)

    def tasks() -> Iterator[Task]:
        for source in _passes(jobs):
            for served, start, stop in source.missing_chunks():
                case = max(served, key=lambda job: job.limit).case
                yield Task(simulate, (case, start, stop), partial(collect, source, served, start))

    ordered = any(job.max_failures is not None for job in jobs)
    with progress_bar(total, done, "trials", progress) as bar:
        drive(pool, partial(next, tasks(), None), ordered=ordered)
