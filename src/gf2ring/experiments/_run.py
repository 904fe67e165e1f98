"""Cutting the trials that are still missing into chunks, and collecting them from workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from gf2ring.bike import Decoder
from gf2ring.experiments._driver import Task, drive
from gf2ring.experiments._executors import Pool
from gf2ring.experiments._progress import progress_bar
from gf2ring.experiments._records import LARGEST_CHUNK, Chunk, Setting
from gf2ring.experiments._simulator import simulate
from gf2ring.experiments._streams import Stream
from gf2ring.experiments._tally import Tally

# The work of a trial is about r * d * steps. Chunks hold from a few milliseconds of it, so that
# short runs use every core, to a fraction of a second, so that little is lost in a crash.
_LEAST_WORK, _MOST_WORK = 1 << 31, 1 << 37
_GROWTH = 32  # a chunk is at most this fraction of the trials before it


@dataclass
class Job:
    """Trials ``start`` to ``stop - 1`` of one setting, and what is known of them so far."""

    setting: Setting
    decoder: Decoder
    stream: Stream
    start: int
    stop: int
    max_failures: int | None
    tally: Tally

    def add(self, chunk: Chunk) -> Chunk:
        """Count a chunk, and return the part of it that belongs to the job."""
        self.tally.add(chunk.within(self.start, self.stop))
        if self.max_failures is not None and self.tally.failures >= self.max_failures:
            self.stop = int(self.tally.earliest[self.max_failures - 1]) + 1
        return chunk.within(self.start, self.stop)

    def counts(self) -> tuple[int, int]:
        """Return the trials and failures of the finished job."""
        failures = self.tally.failures
        return self.stop - self.start, min(failures, self.max_failures or failures)

    def expected_work(self) -> int:
        """Estimate how many trials are still to run."""
        missing = sum(stop - start for start, stop in self.tally.gaps(self.start, self.stop))
        if self.max_failures is None or not self.tally.failures:
            return missing
        wanted = max(0, self.max_failures - self.tally.failures)
        return min(missing, wanted * self.tally.trials // self.tally.failures)

    def missing_chunks(self) -> Iterator[tuple[int, int]]:
        """Yield the ranges to run, for as long as they lie before ``stop``."""
        work = max(self.setting.r, 4096) * self.setting.d * self.setting.steps
        largest = min(max(1, _MOST_WORK // work), LARGEST_CHUNK)
        smallest = max(1, _LEAST_WORK // work)
        for start, stop in self.tally.gaps(self.start, self.stop):
            while start < (end := min(stop, self.stop)):
                size = min(max(smallest, (start - self.start) // _GROWTH), largest, end - start)
                yield start, start + size
                start += size


def run(
    jobs: Sequence[Job], pool: Pool, save: Callable[[Job, Chunk], None], progress: bool | None
) -> None:
    """Finish every job, and pass each chunk to ``save`` as it comes in.

    With ``max_failures``, chunks are taken in index order, so that no trial past the last
    failure is ever saved.
    """
    ordered = any(job.max_failures is not None for job in jobs)
    done = sum(job.tally.trials for job in jobs)
    total = done + sum(job.expected_work() for job in jobs)

    def collect(job: Job, result: Chunk) -> None:
        expected = job.expected_work()
        chunk = job.add(result)
        if trials := chunk.stop - chunk.start:
            save(job, chunk)
        bar.total = (bar.total or 0) + trials + job.expected_work() - expected
        bar.set_postfix_str(f"r={job.setting.r}, failures={job.counts()[1]}", refresh=False)
        bar.update(trials)

    tasks = (
        Task(simulate, (job.decoder, job.stream, *span), partial(collect, job))
        for job in jobs
        for span in job.missing_chunks()
    )
    with progress_bar(total, done, "trials", progress) as bar:
        drive(pool, partial(next, tasks, None), ordered=ordered)
