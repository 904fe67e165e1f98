"""The trials that one setting has to run, and what is known of them so far."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gf2ring.experiments._cases import Case
from gf2ring.experiments._records import Chunk
from gf2ring.experiments._simulator import Outcomes
from gf2ring.experiments._tally import Tally


@dataclass(eq=False)
class Job:
    """Trials ``start`` to ``stop - 1`` of a case. ``stop`` falls once ``max_failures`` is met."""

    case: Case
    start: int
    stop: int
    max_failures: int | None
    tally: Tally

    @property
    def limit(self) -> float:
        """The most steps that a trial may take."""
        return self.case.setting.steps or math.inf

    def recall(self, chunk: Chunk) -> None:
        """Count a chunk from a file. Call `settle` after the last."""
        chunk = chunk.within(self.start, self.stop)
        if self.max_failures is not None and self.tally.steps is not None:
            # A histogram must hold no trial past the last failure, so take chunks only in order.
            if chunk.start != self.start + self.tally.trials:
                return
            chunk = chunk.up_to_failure(self.max_failures - self.tally.failures)
        self.tally.add(chunk)

    def settle(self) -> None:
        """Stop after the last failure that is wanted, if that many are known."""
        if self.max_failures is not None and self.tally.failures >= self.max_failures:
            self.stop = int(self.tally.earliest[self.max_failures - 1]) + 1

    def take(self, first: int, outcomes: Outcomes) -> Iterator[Chunk]:
        """Count the trials from ``first`` on that are new to the job, and yield them as chunks.

        The outcomes may be those of a decoder with a higher limit.
        """
        failed = outcomes.failed | (outcomes.steps > self.limit)
        while gaps := self.tally.gaps(first, min(first + len(failed), self.stop), most=1):
            start, stop = gaps[0]
            indices = start + np.flatnonzero(failed[start - first : stop - first]).astype(np.int64)
            chunk = Chunk(start, stop, indices)
            if self.max_failures and self.tally.failures + len(indices) >= self.max_failures:
                before = int(np.searchsorted(self.tally.earliest, start))
                chunk = chunk.up_to_failure(self.max_failures - before)
            part = slice(start - first, chunk.stop - first)
            steps, counts = np.unique(outcomes.steps[part][~failed[part]], return_counts=True)
            chunk = chunk._replace(steps=tuple(zip(steps.tolist(), counts.tolist(), strict=True)))
            self.tally.add(chunk)
            self.settle()
            yield chunk

    def counts(self) -> tuple[int, int]:
        """Return the trials and failures of the finished job."""
        failures = self.tally.failures
        return self.stop - self.start, min(failures, self.max_failures or failures)

    def expected_work(self) -> int:
        """Estimate how many trials are still to run."""
        missing = max(0, self.stop - self.start - self.tally.trials)
        if self.max_failures is None or not self.tally.failures:
            return missing
        wanted = max(0, self.max_failures - self.tally.failures)
        return min(missing, wanted * self.tally.trials // self.tally.failures)
