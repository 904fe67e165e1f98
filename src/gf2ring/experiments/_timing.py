"""Timing ring operations over r, backends and methods."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product
from statistics import median
from timeit import Timer
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import gf2ring
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import choice, integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring._util.machine import cpu_name
from gf2ring.experiments._arguments import several, sizes_of
from gf2ring.experiments._cells import INTEGER, TEXT, WORD, labelled
from gf2ring.experiments._operations import OPERATIONS
from gf2ring.experiments._progress import progress_bar
from gf2ring.experiments._reader import Format, Row
from gf2ring.experiments._writer import resume

if TYPE_CHECKING:
    import pandas as pd

TIMING_FORMAT = Format(
    "timing",
    1,
    {
        "r": INTEGER,
        "operation": WORD,
        "backend": WORD,
        "method": WORD,
        "rounds": INTEGER,
        "cpu": labelled("cpu", TEXT),
        "version": labelled("gf2ring", TEXT),
        "best_ns": INTEGER,
        "median_ns": INTEGER,
    },
)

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

    @classmethod
    def of(cls, row: Row) -> _Case:
        return cls._make(row[name] for name in cls._fields)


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
    require("experiments.timing", "pandas", "tqdm", *["filelock"] * (out is not None))
    names = several("operations", operations, partial(choice, "operation", options=OPERATIONS))
    variants = _with_methods(names, methods)
    targets = several("backends", backends, resolve_backend)
    context = integer("rounds", rounds, 1), cpu_name(), gf2ring.__version__
    cases = [
        _Case(size, name, backend, method, *context)
        for size, (name, method), backend in product(sizes_of(r), variants, targets)
    ]
    rows: dict[_Case, Row] = {}
    with resume(out, TIMING_FORMAT, lambda row: rows.update({_Case.of(row): row})) as append:
        todo = [case for case in cases if case not in rows]
        with progress_bar(len(cases), len(cases) - len(todo), "cases", progress) as bar:
            for group in _groups(todo):
                for row in _measure(group):
                    append(row)
                    rows[_Case.of(row)] = row
                bar.update(len(group))
    return timing_table(rows[case] for case in cases)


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


def _groups(cases: Iterable[_Case]) -> Iterable[list[_Case]]:
    group: list[_Case] = []
    for case in cases:
        full = len(group) == _GROUP_CASES or sum({other.r for other in group}) > _GROUP_BITS
        if full:
            yield group
            group = []
        group.append(case)
    if group:
        yield group


def _measure(cases: Sequence[_Case]) -> Iterable[Row]:
    timers = [Timer(OPERATIONS[c.operation].prepare(c.r, c.backend, c.method)) for c in cases]
    calls = [max(1, int(_SLICE_SECONDS / (min(t.repeat(2, 1)) + 1e-7))) for t in timers]
    slices: list[list[float]] = [[] for _ in cases]
    for _ in range(cases[0].rounds):
        for timer, count, times in zip(timers, calls, slices, strict=True):
            if not times or times[-1] < 1e7:
                timer.timeit(1)  # the case before has pushed this one's plan out of the CPU's cache
            times.append(1e9 * timer.timeit(count) / count)
    for case, times in zip(cases, slices, strict=True):
        yield {**case._asdict(), "best_ns": round(min(times)), "median_ns": round(median(times))}


class Timings:
    """Merges the rows of files for `load`."""

    formats: ClassVar[Sequence[Format]] = (TIMING_FORMAT,)

    def __init__(self) -> None:
        self._rows: list[Row] = []

    def add(self, row: Row) -> None:
        self._rows.append(row)

    def table(self, confidence: float) -> pd.DataFrame:
        return timing_table(self._rows)


def timing_table(rows: Iterable[Row]) -> pd.DataFrame:
    """Return the table for these rows of a file, with the fastest where a case is repeated."""
    import pandas as pd

    best: dict[_Case, Row] = {}
    for row in rows:
        case = _Case.of(row)
        best[case] = min(best.get(case, row), row, key=lambda known: known["best_ns"])
    table = pd.DataFrame(list(best), columns=_Case._fields)
    table.insert(4, "microseconds", [row["best_ns"] / 1000 for row in best.values()])
    table.insert(5, "median_microseconds", [row["median_ns"] / 1000 for row in best.values()])
    return table
