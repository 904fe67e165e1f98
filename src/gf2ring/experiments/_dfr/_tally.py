"""Counting each trial of one setting and seed exactly once."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from gf2ring.experiments._dfr._records import Indices, chunk_values, failed_in
from gf2ring.experiments._dfr._simulator import Outcomes
from gf2ring.experiments._engine._experiment import Count, Ranges, Values
from gf2ring.experiments._results._rows import Row


class Tally(Count):
    """The trials and failures of one setting and seed.

    Args:
        limit: The most steps that a trial may take.
        max_failures: The failure at which the count ends, in the order of the trials.
        list_failures: Whether to remember all failures for `earliest`.
        histogram: Whether to add up the steps that the other trials needed, in ``steps``. A row's
            histogram cannot be split, so it is usable only if all its trials are new and wanted.
        fill_in: Whether to ignore a row whose histogram is not usable, so that it is run again.
    """

    def __init__(
        self,
        limit: float = math.inf,
        max_failures: int | None = None,
        list_failures: bool = False,
        histogram: bool = False,
        fill_in: bool = False,
    ) -> None:
        super().__init__()
        self.failures = 0
        self.steps: Counter[int] | None = Counter() if histogram else None
        self.with_steps = Ranges()  # the trials that `steps` covers
        self._limit, self._fill_in = limit, fill_in
        self._most = min(max_failures or sys.maxsize, sys.maxsize)
        self._failed = [np.empty(0, np.int64)] if list_failures or max_failures else None

    def __str__(self) -> str:
        return f", failures={self.failures}"

    @property
    def trials(self) -> int:
        """How many are counted. Trials past the last wanted failure are not."""
        return min(self.done.size, self.stop - self.start)

    @property
    def earliest(self) -> Indices:
        """The indices of the failures that count, ascending."""
        assert self._failed is not None
        self._failed = [np.sort(np.concatenate(self._failed))[: self._most]]
        return self._failed[0]

    def add(self, row: Row) -> None:
        first, end = whole = row["range"]
        if self.steps is not None:
            if self._has_usable_histogram(row):
                self.steps.update(row["histogram"])
                self.with_steps.add(first, end)
            elif self._fill_in:
                return
        new = self.done.add(max(first, self.start), min(end, self.stop))
        if self._failed is None and new == [whole]:
            self.failures += row["failures"]
        elif new and row["failures"]:
            failed = failed_in(row)
            parts = [failed[(start <= failed) & (failed < stop)] for start, stop in new]
            self.failures = min(self.failures + sum(map(len, parts)), self._most)
            if self._failed is not None:
                self._failed += parts
            if self.failures == self._most:
                self.stop = int(self.earliest[-1]) + 1

    def _has_usable_histogram(self, row: Row) -> bool:
        first, end = row["range"]
        new = self.with_steps.gaps(max(first, self.start), min(end, self.stop))
        if row.get("histogram") is None or new != [(first, end)]:
            return False
        if self._most == sys.maxsize:
            return True
        # It must hold no trial past the last wanted failure, so take rows only in order.
        last = failed_in(row)[self._most - self.failures - 1 :][:1]
        return bool(first == self.start + self.done.size and (last == end - 1).all())

    def rows(self, start: int, result: Outcomes) -> Iterator[Values]:
        """The outcomes may be those of a decoder with a higher limit."""
        failed = result.failed | (result.steps > self._limit)
        while gaps := self.done.gaps(start, min(start + len(failed), self.stop), most=1):
            first, end = (index - start for index in gaps[0])
            if self.failures + len(offsets := np.flatnonzero(failed[first:end])) >= self._most:
                wanted = self._most - int(np.searchsorted(self.earliest, start + first))
                end = first + int(offsets[wanted - 1]) + 1 if wanted <= len(offsets) else end
            yield chunk_values(start + first, failed[first:end], result.steps[first:end])

    def remaining(self) -> int:
        at_this_rate = (self._most - self.failures) * self.done.size // max(self.failures, 1)
        return min(super().remaining(), at_this_rate if self.failures else sys.maxsize)
