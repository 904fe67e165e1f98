"""Timing ring operations over r, backends and methods."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import partial
from statistics import median
from timeit import Timer
from typing import TYPE_CHECKING, Any, NamedTuple

import gf2ring
from gf2ring._schemes.variant import Variant
from gf2ring._util.backends import resolve_backend
from gf2ring._util.checks import block_size, choice, integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring._util.machine import cpu_name
from gf2ring.experiments._engine._experiment import Check, Count, Experiment, Job, Pools, Values
from gf2ring.experiments._engine._runner import run
from gf2ring.experiments._engine._settings import arranged, combinations, several
from gf2ring.experiments._results._cells import INTEGER, TEXT, WORD, labelled, optional
from gf2ring.experiments._results._rows import Format, Row
from gf2ring.experiments._timing._operations import OPERATIONS, operations_of, prepare
from gf2ring.mdpc._base import DecoderBase

if TYPE_CHECKING:
    import pandas as pd

_SLICE_SECONDS = 3e-4
# Cases take turns within a group, whose plans all have to stay in the plan cache.
_GROUP_CASES, _GROUP_BITS = 64, 1 << 20


class _Case(NamedTuple):
    """One row of a timing table, before it is measured."""

    r: int
    subject: str | None  # the repr of a KEM or a decoder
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
    r: Any,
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
    busy machine slows them equally. Building a plan is not counted.

    Args:
        r: A block size; a KEM of `bike`, `hqc` or `reference`; a decoder; or a list of them.
        operations: One or several. A block size has ``"add"``, ``"mul"``, ``"mul_sparse"``,
            ``"square"``, ``"ksquare"``, ``"inverse"`` and ``"keygen"``, which divides one sparse
            element by another. A KEM has ``"keygen"``, ``"encaps"`` and ``"decaps"``. A decoder,
            and a KEM with one, has ``"decode"``. Those that do not apply are skipped.
        out: A CSV file that gets the rows as they finish. Cases that it already holds, for this
            CPU and version, are not measured again.
        backends: One or several, as for `Ring`. By default, that of the KEM or decoder, or the
            fastest.
        methods: Names from `gf2ring.methods`. Each operation is timed with those that apply to
            it, or with ``"auto"`` if none does.
        rounds: How many slices each case gets.
        progress: Whether to show a bar. By default, only in terminals and notebooks.

    Returns:
        A row for each case: ``r``, ``operation``, ``backend``, ``method``, the time of a call in
        the best slice (``microseconds``) and the median one (``median_microseconds``),
        ``rounds``, ``cpu`` and ``version``. A KEM or a decoder is described in ``subject``, and its
        ``method`` is its scheme and version, or its algorithm.

    Examples:
        >>> timing([101, 947], ["mul", "inverse"], rounds=3).operation.tolist()
        ['mul', 'inverse', 'mul', 'inverse']
    """
    require("experiments.timing", "pandas")
    subjects = several("r", r, _subject)
    known = dict.fromkeys(name for subject in subjects for name in operations_of(subject))
    names = several("operations", operations, partial(choice, "operation", options=known))
    of_sizes = [name for name in names if name in OPERATIONS and int in map(type, subjects)]
    variants = _with_methods(of_sizes, methods)
    targets = [None] if backends is None else several("backends", backends, resolve_backend)
    context = integer("rounds", rounds, 1), cpu_name(), gf2ring.__version__
    lists: dict[str, list[Any]] = {"r": subjects, "operations": names, "backends": targets}
    jobs, number, group = {}, 0, list[int]()
    for subject, name, target in map(dict.values, combinations(lists)):
        if name not in operations_of(subject):
            continue
        size, text, method, backend = _described(subject, target)
        for chosen in variants[name] if text is None else [method]:
            if len(group) == _GROUP_CASES or sum(set(group)) > _GROUP_BITS:
                number, group = number + 1, []
            group.append(size)
            case = _Case(size, text, name, backend, chosen, *context)
            jobs[case] = Job(case, (case, subject), _Fastest(), group=number)
    return _table(run(TIMING, [*jobs.values()], units=1, out=out, workers=1, progress=progress))


def _subject(given: Any) -> Any:
    is_object = isinstance(given, DecoderBase) or hasattr(given, "decaps")
    return given if is_object else block_size(given)


def _described(subject: Any, backend: str | None) -> tuple[int, str | None, str, str]:
    """Return a subject's r, its description, its method, and the backend that will run."""
    if isinstance(subject, int):
        return subject, None, "auto", resolve_backend(backend)
    if isinstance(subject, DecoderBase):
        method = subject.algorithm if isinstance(subject.algorithm, str) else "own"
        return subject.r, repr(subject), method, backend or subject.backend
    is_native = isinstance(subject, Variant)
    if not is_native and backend not in (None, resolve_backend(None)):
        raise ValueError("A KEM of `reference` has no choice of backend: leave out 'backends'.")
    method = f"{'reference.' * (not is_native)}{subject._scheme.lower()}-{subject.version}"
    backend = backend or (subject.backend if is_native else resolve_backend(None))
    return subject.ring.r, repr(subject), method, backend


def _with_methods(operations: list[str], methods: str | Iterable[str]) -> dict[str, list[str]]:
    """Return for each operation those of the methods that are its own."""
    slots = {name: OPERATIONS[name].slot for name in operations}
    own = {name: gf2ring.methods(slot) if slot else () for name, slot in slots.items()}
    known = dict.fromkeys(["auto", *(method for names in own.values() for method in names)])
    wanted = several("methods", methods, partial(choice, "method", options=known))
    return {name: [method for method in wanted if method in own[name]] or ["auto"] for name in own}


def _measure(cases: list[Any], _: Any, start: int, stop: int, check: Check) -> list[list[Values]]:
    timers = [Timer(prepare(subject, c.operation, c.backend, c.method)) for c, subject in cases]
    calls = [max(1, int(_SLICE_SECONDS / (min(t.repeat(2, 1)) + 1e-7))) for t in timers]
    slices: list[list[float]] = [[] for _ in cases]
    for _ in range(cases[0][0].rounds):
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
    if table["subject"].isna().all():
        del table["subject"]
    return arranged(table, "timing", _Case._fields, results, implied=["subject"])


_COLUMNS = {
    "r": INTEGER,
    **dict.fromkeys(["operation", "backend", "method"], WORD),
    "rounds": INTEGER,
    "cpu": labelled("cpu", TEXT),
    "version": labelled("gf2ring", TEXT),
    **dict.fromkeys(["best_ns", "median_ns"], INTEGER),
}
_COLUMNS_2 = _COLUMNS | {"subject": optional(labelled("of", TEXT))}
TIMING = Experiment(
    unit="cases",
    formats=[
        Format("timing", 1, _COLUMNS, _Case._fields),
        Format("timing", 2, _COLUMNS_2, _Case._fields),
    ],
    setting=lambda row: _Case._make(map(row.get, _Case._fields)),
    count=_Fastest,
    work=_measure,
    table=_table,
)
