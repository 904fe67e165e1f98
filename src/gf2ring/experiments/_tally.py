"""Counting each trial of one setting and seed exactly once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter

import numpy as np

from gf2ring.experiments._records import Chunk, Indices


class Tally:
    """Adds up chunks that come in any order and may overlap.

    Memory grows with the number of gaps and with ``keep``, not with the number of trials.

    Args:
        keep: How many indices of failed trials to remember.
        histogram: Also add up the steps needed. A histogram cannot be cut, so a chunk is then
            passed over unless it has one and all its trials are new.

    Attributes:
        trials: How many different trials were seen.
        failures: How many of those failed.
        steps: If asked for, how many of the others needed each number of steps.
    """

    def __init__(self, keep: int = 0, histogram: bool = False) -> None:
        self.trials = 0
        self.failures = 0
        self.steps: Counter[int] | None = Counter() if histogram else None
        self._keep = keep
        self._failed: list[Indices] = [np.empty(0, np.int64)]  # the first is sorted
        self._unsorted = 0
        self._edges: list[int] = []  # start, stop, start, stop, ... of the ranges seen

    @property
    def end(self) -> int:
        """The index after the last trial seen."""
        return self._edges[-1] if self._edges else 0

    @property
    def earliest(self) -> Indices:
        """The lowest ``keep`` indices of failed trials, ascending."""
        self._sort()
        return self._failed[0]

    def histogram(self) -> tuple[int, ...] | None:
        """Return ``steps`` as a tuple, indexed by the number of steps."""
        if self.steps is None:
            return None
        return tuple(self.steps[k] for k in range(max(self.steps, default=-1) + 1))

    def gaps(self, start: int, stop: int, most: int | None = None) -> list[tuple[int, int]]:
        """Return the parts of ``range(start, stop)`` not yet seen, or the first ``most``."""
        if start >= stop:
            return []
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, stop)
        if most is not None:
            last = min(last, first + 2 * most + 1)
        cuts = [start, *self._edges[first:last], stop]
        unseen = first % 2  # an odd number of edges lies before a trial that was seen
        return list(zip(cuts[unseen::2], cuts[unseen + 1 :: 2], strict=False))[:most]

    def add(self, chunk: Chunk) -> None:
        """Count the trials of ``chunk`` that are new."""
        gaps = self.gaps(chunk.start, chunk.stop)
        if self.steps is not None:
            if chunk.steps is None or gaps != [(chunk.start, chunk.stop)]:
                return
            self.steps.update(dict(chunk.steps))
        for start, stop in gaps:
            failed = chunk.within(start, stop).failed
            self.trials += stop - start
            self.failures += len(failed)
            if self._keep and len(failed):
                self._failed.append(failed)
                self._unsorted += len(failed)
            self._toggle_edge(start)
            self._toggle_edge(stop)
        if self._unsorted > self._keep:
            self._sort()

    def _sort(self) -> None:
        if self._unsorted:
            self._failed = [np.sort(np.concatenate(self._failed))[: self._keep]]
            self._unsorted = 0

    def _toggle_edge(self, index: int) -> None:
        """Add an edge, or remove it where two ranges now meet."""
        at = bisect_left(self._edges, index)
        if self._edges[at : at + 1] == [index]:
            del self._edges[at]
        else:
            self._edges.insert(at, index)
