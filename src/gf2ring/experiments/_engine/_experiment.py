"""What an experiment declares, so that the engine can run, resume and merge it.

An experiment has *settings*. Each has numbered *units* of work, such as trials or replicas, whose
results depend on the seed and their number alone. Workers run ranges of units. Their results
become rows of a file, and a `Count` adds up the rows of one setting and seed, stored or new.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from gf2ring.experiments._results._cells import DIGEST, INTEGER, SEED, labelled, optional
from gf2ring.experiments._results._rows import Format, Row

if TYPE_CHECKING:
    import pandas as pd

Check = Callable[[], None]  # raises if the run was cancelled; long work calls it now and then
Values = Mapping[str, Any]

# The columns that the runner fills in, where a format has them.
RUN_COLUMNS = {"seed": SEED, "sharded": optional(labelled("of", INTEGER)), "continues": DIGEST}


class Ranges:
    """A set of integers. Its memory grows with the number of its gaps."""

    def __init__(self) -> None:
        self.size = 0
        self._edges: list[int] = []  # start, stop, start, stop, ...

    @property
    def end(self) -> int:
        """The integer after the largest."""
        return self._edges[-1] if self._edges else 0

    def gaps(self, start: int, stop: int, most: int = sys.maxsize) -> list[tuple[int, int]]:
        """Return the parts of ``range(start, stop)`` that are missing, or the first ``most``."""
        if start >= stop:
            return []
        first, last = bisect_right(self._edges, start), bisect_left(self._edges, stop)
        cuts = [start, *self._edges[first : min(last, first + 2 * most + 1)], stop]
        present = first % 2  # an odd number of edges lies before a member
        return list(zip(cuts[present::2], cuts[present + 1 :: 2], strict=False))[:most]

    def add(self, start: int, stop: int) -> list[tuple[int, int]]:
        """Add ``range(start, stop)``, and return the parts of it that are new."""
        edges = self._edges
        if edges and edges[-1] == start < stop:  # as nearly always
            edges[-1], self.size = stop, self.size + stop - start
            return [(start, stop)]
        if gaps := self.gaps(start, stop):
            self.size += sum(end - first for first, end in gaps)
            left, right = bisect_left(edges, start), bisect_right(edges, stop)
            edges[left:right] = [start] * (1 - left % 2) + [stop] * (1 - right % 2)
        return gaps


class Count:
    """What is known of one setting and seed. Each experiment has a subclass.

    Attributes:
        start: The first unit that is wanted.
        stop: The one after the last. A count may lower it, to end its run early.
        done: The units that are counted.
        planned: The number of units in all shards, as far as the rows tell.
    """

    def __init__(self) -> None:
        self.start, self.stop, self.planned = 0, sys.maxsize, 0
        self.done = Ranges()

    def __str__(self) -> str:
        """What the progress bar shows after the setting."""
        return ""

    def add(self, row: Row) -> None:
        """Count what is new and wanted in a row. Rows come in any order, and may overlap."""
        raise NotImplementedError

    def rows(self, start: int, result: Any) -> Iterable[Values]:
        """Turn the result for the units from ``start`` on into rows. Each is added as it comes."""
        return result  # type: ignore[no-any-return]

    def remaining(self) -> int:
        """Estimate how many units are still to run."""
        return max(0, self.stop - self.start - self.done.size)


# The counts of each setting and design, by seed.
Pools = dict[tuple[Any, tuple[Any, ...]], dict[Any, Any]]


class Experiment(NamedTuple):
    """An experiment, for `run` and for `load`.

    A setting is a hashable value with the method ``to_row()``, and ``str`` names it in messages.
    Where it can hold a user's function, it and its case offer what `_identity` describes.

    Attributes:
        unit: The units of work, in the plural.
        formats: The versions of its file, oldest first.
        setting: Returns the setting of a row.
        count: Returns an empty `Count`.
        work: ``work(cases, design, start, stop, check)`` runs these units in a worker, and returns
            a result for each case.
        table: ``table(pools, confidence)`` pools counts into the table that users get.
        design: The columns beyond the setting and the seed that decide a unit's result.
        replay: ``replay(case, rows, thorough)`` runs some of what these stored rows record, and
            says whether it comes out the same. None if users bring no code.
        is_notable: Whether a stored row is especially worth replaying, as one with failures is.
        plan: For units that depend on earlier results. ``plan(job)`` yields an argument for each
            call of ``work``, which gets it in place of the design, or None to wait for a call that
            is running. Without it, the runner asks for the ranges that ``job.count`` lacks.
    """

    unit: str
    formats: Sequence[Format]
    setting: Callable[[Row], Any]
    count: Callable[[], Count]  # type: ignore[assignment]
    work: Callable[[list[Any], Any, int, int, Check], Sequence[Any]]
    table: Callable[[Pools, float], pd.DataFrame]
    design: tuple[str, ...] = ()
    replay: Callable[[Any, list[Row], bool], bool] | None = None
    is_notable: Callable[[Row], object] = lambda row: row["failures"]
    plan: Callable[[Job], Iterator[Any]] | None = None


@dataclass(eq=False)
class Job:
    """One setting of a run.

    Attributes:
        setting: What its rows record.
        case: What a worker needs. It may be pickled. Its ``memory``, if it has one, is in bytes.
        count: Its results so far.
        design: Its values of `Experiment.design`.
        group: Jobs with the same group, unless that is None, are served by one call of ``work``.
        seconds: A guess at the time of a unit. Without one, the first calls get a single unit.
    """

    setting: Any
    case: Any
    count: Any
    design: tuple[Any, ...] = ()
    group: Hashable = None
    seconds: float = math.inf
