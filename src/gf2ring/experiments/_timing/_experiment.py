"""Timing ring operations over r, backends and methods."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from statistics import median
from timeit import Timer
from typing import TYPE_CHECKING, Any, NamedTuple

import gf2ring
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import choice, integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring._util.machine import cpu_name
from gf2ring.experiments._engine._experiment import Check, Count, Experiment, Job, Pools, Values
from gf2ring.experiments._engine._runner import run
from gf2ring.experiments._engine._settings import arranged, combinations, several, sizes_of
from gf2ring.experiments._results._cells import INTEGER, TEXT, WORD, labelled
from gf2ring.experiments._results._rows import Format, Row
from gf2ring.experiments._timing._operations import OPERATIONS

if TYPE_CHECKING:
    import pandas as pd

_SLICE_SECONDS = 3e-4
# Cases take turns within a group, whose plans all have to stay in the plan cache.
_GROUP_CASES, _GROUP_BITS = 64, 1 << 20


class _Case(NamedTuple):
    """One row of a timing table, before it is measured."""

    r: int
    operation: str
    backend: str
    method: str
    rounds: int
    cpu: str
    version: str

    def __str__(self) -> str:
        return f"r={self.r}, {self.operation}"

    def to_row(self) -> dict[str, Any]:
        return self._asdict()


class _Fastest(Count):
    """A case is one unit. Of several rows for it, the fastest counts."""

    times = (math.inf, math.inf)  # the best and the median, in nanoseconds

    def add(self, row: Row) -> None:
        self.done.add(0, 1)
        self.times = min(self.times, (row["best_ns"], row["median_ns"]))


def timing(
    r: int | Iterable[int],
    operations: str | Iterable[str],
    *,
    out: StrPath | None = None,
    backends: str | Iterable[str] | None = None,
    methods: str | Iterable[str] = "auto",
    rounds: int = 25,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Time single calls from Python, for each combination of r, operation, backend and method.

    The cases take turns, in slices of under a millisecond, so that a drifting clock rate or a
    busy neighbour slows them alike. Building a plan is not counted.

    Args:
        r: The block size, or several.
        operations: One or several of ``"add"``, ``"mul"``, ``"mul_sparse"``, ``"square"``,
            ``"ksquare"``, ``"inverse"`` and ``"keygen"``, which draws a sparse pair and divides.
        out: A CSV file that gets the rows as they finish. Cases that it already holds, for this
            CPU and version, are not measured again.
        backends: One or several; by default, the one that a new ring takes.
        methods: Names from `gf2ring.methods`. Each operation is timed with those that are its
            own, and with ``"auto"`` if there is none.
        rounds: How many slices each case gets.
        progress: Whether to show a bar. By default, only in terminals and notebooks.

    Returns:
        A row for each case: ``r``, ``operation``, ``backend``, ``method``, the time of a call in
        the best slice (``microseconds``) and the median one (``median_microseconds``),
        ``rounds``, ``cpu`` and ``version``.

    Examples:
        >>> timing([101, 947], ["mul", "inverse"], rounds=3).operation.tolist()
        ['mul', 'inverse', 'mul', 'inverse']
    """
    require("experiments.timing", "pandas")
    names = several("operations", operations, partial(choice, "operation", options=OPERATIONS))
    lists: dict[str, list[Any]] = {"r": sizes_of(r), "operations": _with_methods(names, methods)}
    lists["backends"] = several("backends", backends, resolve_backend)
    context = integer("rounds", rounds, 1), cpu_name(), gf2ring.__version__
    jobs, number, group = [], 0, list[int]()
    for size, (name, method), backend in map(dict.values, combinations(lists)):
        if len(group) == _GROUP_CASES or sum(set(group)) > _GROUP_BITS:
            number, group = number + 1, []
        group.append(size)
        case = _Case(size, name, backend, method, *context)
        jobs.append(Job(case, case, _Fastest(), group=number))
    return _table(run(TIMING, jobs, units=1, out=out, workers=1, progress=progress))


def _with_methods(operations: list[str], methods: str | Iterable[str]) -> list[tuple[str, str]]:
    """Pair each operation with those of the methods that are its own."""
    slots = {name: OPERATIONS[name].slot for name in operations}
    own = {name: gf2ring.methods(slot) if slot else ("auto",) for name, slot in slots.items()}
    known = dict.fromkeys(method for names in own.values() for method in names)
    wanted = several("methods", methods, partial(choice, "method", options=known))
    return [
        (name, method)
        for name in operations
        for method in [method for method in wanted if method in own[name]] or ["auto"]
    ]


def _measure(cases: list[_Case], _: Any, start: int, stop: int, check: Check) -> list[list[Values]]:
    timers = [Timer(OPERATIONS[c.operation].prepare(c.r, c.backend, c.method)) for c in cases]
    calls = [max(1, int(_SLICE_SECONDS / (min(t.repeat(2, 1)) + 1e-7))) for t in timers]
    slices: list[list[float]] = [[] for _ in cases]
    for _ in range(cases[0].rounds):
        for timer, count, times in zip(timers, calls, slices, strict=True):
            check()
            if not times or times[-1] < 1e7:
                timer.timeit(1)  # the case before has pushed this one's plan out of the CPU's cache
            times.append(1e9 * timer.timeit(count) / count)
    return [[{"best_ns": round(min(ns)), "median_ns": round(median(ns))}] for ns in slices]


def _table(pools: Pools, confidence: float = 0) -> pd.DataFrame:
    import pandas as pd

    results = ["microseconds", "median_microseconds"]
    rows = [(*case, *(ns / 1000 for ns in at[None].times)) for (case, _), at in pools.items()]
    table = pd.DataFrame(rows, columns=[*_Case._fields, *results])
    return arranged(table, "timing", _Case._fields, results)


_COLUMNS = {
    "r": INTEGER,
    **dict.fromkeys(["operation", "backend", "method"], WORD),
    "rounds": INTEGER,
    "cpu": labelled("cpu", TEXT),
    "version": labelled("gf2ring", TEXT),
    **dict.fromkeys(["best_ns", "median_ns"], INTEGER),
}
TIMING = Experiment(
    unit="cases",
    formats=[Format("timing", 1, _COLUMNS, _Case._fields)],
    setting=lambda row: _Case._make(row[name] for name in _Case._fields),
    count=_Fastest,
    work=_measure,
    table=_table,
)
