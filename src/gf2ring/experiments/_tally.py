"""Counting each trial of one setting and seed exactly once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

import numpy as np

from gf2ring.experiments._records import Chunk, Indices


class Tally:
    """Adds up chunks that come in any order and may overlap.

    Memory grows with the number of gaps and with ``keep``, not with the number of trials.

    Attributes:
        trials: How many different trials were seen.
        failures: How many of those failed.
        earliest: The lowest ``keep`` indices of failed trials, ascending.
    """

    def __init__(self, keep: int = 0) -> None:
        self.trials = 0
        self.failures = 0
        self.earliest: Indices = np.empty(0, np.int64)
        self._keep = keep
        self._edges: list[int] = []  # start, stop, start, stop, ... of the ranges seen

    @property
    def end(self) -> int:
        """The index after the last trial seen."""
        return self._edges[-1] if self._edges else 0

    def gaps(self, start: int, stop: int) -> list[tuple[int, int]]:
        """Return the parts of ``range(start, stop)`` not yet seen, as (start, stop) pairs."""
        if start >= stop:
            return []
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, stop)
        cuts = [start, *self._edges[first:last], stop]
        unseen = first % 2  # an odd number of edges lies before a trial that was seen
        return list(zip(cuts[unseen::2], cuts[unseen + 1 :: 2], strict=False))

    def add(self, chunk: Chunk) -> None:
        """Count the trials of ``chunk`` that are new."""
        for start, stop in self.gaps(chunk.start, chunk.stop):
            failed = chunk.within(start, stop).failed
            self.trials += stop - start
            self.failures += len(failed)
            if self._keep and len(failed):
                at = np.searchsorted(self.earliest, start)
                self.earliest = np.insert(self.earliest, at, failed)[: self._keep]
            self._toggle_edge(start)
            self._toggle_edge(stop)

    def _toggle_edge(self, index: int) -> None:
        """Add an edge, or remove it where two ranges now meet."""
        at = bisect_left(self._edges, index)
        if self._edges[at : at + 1] == [index]:
            del self._edges[at]
        else:
            self._edges.insert(at, index)
