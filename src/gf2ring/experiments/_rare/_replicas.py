"""What `rare_dfr` and `error_floor` share: their unit of work is a replica, with a row a level."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring import Ring, mdpc
from gf2ring.experiments._dfr._cases import Case
from gf2ring.experiments._dfr._settings import SETTING_COLUMNS, Setting, with_settings
from gf2ring.experiments._dfr._simulator import run_given
from gf2ring.experiments._dfr._streams import reseeded
from gf2ring.experiments._engine._experiment import (
    RUN_COLUMNS,
    Check,
    Count,
    Experiment,
    Job,
    Pools,
    Values,
)
from gf2ring.experiments._engine._messages import warn
from gf2ring.experiments._engine._runner import run
from gf2ring.experiments._engine._settings import seeds_of
from gf2ring.experiments._rare._examples import elements, examples_of
from gf2ring.experiments._rare._walk import Search
from gf2ring.experiments._results._cells import INTEGER, SEED, Codec, labelled
from gf2ring.experiments._results._rows import Format, Row

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_EXAMPLE = 4000  # positions, which fill the largest cell that a spreadsheet keeps

LOG2 = labelled("log2", Codec(lambda x: repr(float(x)), float))
REAL = labelled("real", Codec(lambda x: repr(float(x)), float))
_POSITIONS = labelled(
    "at", Codec(lambda xs: " ".join(map(str, xs)), lambda cell: tuple(map(int, cell.split())))
)

Design = tuple[int, ...]  # the arguments beyond the setting and the seed that decide a replica


def search_of(case: Case, replica: int, chains: int, check: Check) -> Search:
    decoder = case.decoder

    def own_algorithm(keys: NDArray[np.int64], errors: NDArray[np.int64]) -> NDArray[np.bool_]:
        ring = Ring(decoder.r, backend=decoder.backend)
        h = ring.from_support(keys.reshape(-1, decoder.blocks, decoder.d))
        return run_given(decoder, h, elements(ring, decoder.blocks, errors)).failed

    judge = own_algorithm if isinstance(decoder.algorithm, mdpc.Algorithm) else decoder._native
    return Search(judge, decoder.backend, case.stream, replica, chains, check)


class _Replicas(Count):
    """The rows of each replica, by level. A replica counts once all its ``levels`` are there."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: dict[int, dict[int, Row]] = defaultdict(dict)

    def add(self, row: Row) -> None:
        if self.start <= (replica := row["replica"]) < self.stop:
            self._rows[replica][row["level"]] = row
            self.planned = max(self.planned, replica + 1)
            if len(self._rows[replica]) == row["levels"]:
                self.done.add(replica, replica + 1)

    def finished(self) -> list[dict[int, Row]]:
        return [rows for k, rows in sorted(self._rows.items()) if not self.done.gaps(k, k + 1)]


class Method(NamedTuple):
    """A kind of search.

    Attributes:
        kind: Its name in files.
        design: The columns of a `Design`.
        finding: The NamedTuple of what a replica finds at one level.
        stored: The columns for those of its fields that not every finding has.
        replica: ``replica(case, number, *design, check)`` returns the findings, highest first.
        pooled: ``pooled(setting, replicas, confidence)`` yields the rows of the table.
        columns: Those of such a row: the level, then the results in the order to show them.
    """

    kind: str
    design: tuple[str, ...]
    finding: Any
    stored: Mapping[str, Codec]
    replica: Callable[..., Sequence[Any]]
    pooled: Callable[[Setting, list[tuple[Any, ...]], float], Iterator[Values]]
    columns: Sequence[str]


def experiment_of(method: Method) -> Experiment:
    """Return what the engine needs. Version 1 of the file lacks ``sharded`` and ``continues``."""
    numbers = dict.fromkeys([*method.design, "replica", "levels", "level", "decodings"], INTEGER)
    columns = {**SETTING_COLUMNS, "seed": SEED, **numbers, **method.stored, "example": _POSITIONS}
    shared = [*SETTING_COLUMNS, *RUN_COLUMNS, *method.design]
    versions = {1: columns, 2: columns | RUN_COLUMNS}
    return Experiment(
        unit="replicas",
        formats=[Format(method.kind, number, names, shared) for number, names in versions.items()],
        setting=Setting.from_row,
        count=_Replicas,
        work=partial(_work, method.replica),
        table=partial(_table, method),
        design=method.design,
        replay=partial(_replay, method),
    )


def run_replicas(
    method: Method,
    designs: Sequence[tuple[Setting, Case, Design]],
    *,
    confidence: float,
    **where: Any,
) -> pd.DataFrame:
    """Run the replicas not yet stored. A shard has too few to be judged, so it does not warn."""
    for _, case, _ in designs:
        _check_classes(case)
    jobs = [Job(setting, case, _Replicas(), design) for setting, case, design in designs]
    pools = run(experiment_of(method), jobs, **where)
    return _table(method, pools, confidence, warns=where["shard"] is None)


def _work(
    replica: Callable[..., Sequence[Any]],
    served: list[Case],
    design: Design,
    start: int,
    stop: int,
    check: Check,
) -> list[list[Values]]:
    rows: list[Values] = []
    for number in range(start, stop):
        for finding in (findings := replica(served[0], number, *design, check)):
            example = finding.example if len(finding.example) <= _LONGEST_EXAMPLE else ()
            rows.append(
                finding._asdict() | {"replica": number, "levels": len(findings), "example": example}
            )
    return [rows]


def _replay(method: Method, case: Case, rows: list[Row], thorough: bool) -> bool:
    """The stored examples must still fail. To be thorough, also run the first replica again."""
    decoder, first = case.decoder, rows[0]
    for row in rows:
        found = examples_of([row["example"]], Ring(decoder.r), decoder.d, decoder.blocks)
        if not run_given(decoder, found.h, found.error).failed.all():
            return False
    if not thorough:
        return True
    case = case._replace(stream=reseeded(case.stream, first["seed"]))
    findings = method.replica(case, first["replica"], *map(first.get, method.design), lambda: None)
    counts = ("level", "decodings", "trials", "failures")
    return any(all(getattr(again, name) == first[name] for name in counts) for again in findings)


def _table(method: Method, pools: Pools, confidence: float, warns: bool = True) -> pd.DataFrame:
    settings, rows, fields = [], [], method.finding._fields
    for (setting, design), by_seed in pools.items():
        if not (finished := [rows for count in by_seed.values() for rows in count.finished()]):
            continue
        levels = sorted(set.intersection(*map(set, finished)), reverse=True)
        replicas = [
            tuple(method.finding._make(map(of[level].get, fields)) for level in levels)
            for of in finished
        ]
        common: dict[str, Any] = dict(zip(method.design, design, strict=True))
        common["seed"] = seeds_of([seed for seed, count in by_seed.items() if count.done.size])
        for row in method.pooled(setting, replicas, confidence):
            settings.append(setting)
            rows.append({**row, **common, "replicas": len(replicas)})
    names = [*method.columns, "seed", "replicas", *method.design]
    columns = {name: [row[name] for row in rows] for name in names}
    results = [name for name in method.columns if name != "decoder_t"]
    others = ["decoder_t", "replicas", *method.design]
    table = with_settings(method.kind, settings, columns, results, others)
    if warns and (doubts := Counter(doubt for doubt in table["doubt"] if doubt)):
        reasons = "; ".join(f"{doubt} ({count})" for doubt, count in doubts.items())
        warn(
            f"{doubts.total()} of {len(table)} rows are not reliable: {reasons}. Their rates may "
            "be far too low. Where replicas disagree or ancestors are few, raise 'population'."
        )
    table["reliable"] = table["reliable"].astype(bool)
    return table


def _check_classes(case: Case) -> None:
    if case.stream.errors.kind != "uniform":
        raise ValueError(
            f"This experiment chooses its errors itself, so 'errors' cannot be "
            f"{case.stream.errors_name!r}. error_floor gives the rates of all classes 'N:L'."
        )
    if case.stream.keys.kind not in ("fresh", "filtered", "given"):
        raise ValueError(
            "'keys' must be 'fresh', 'filtered:M', 'fixed' or a key of your own: no move is known "
            f"that keeps a key uniform in {case.stream.keys_name!r}. Take one such key from "
            "experiments.replay, and pass that."
        )


def is_average(setting: Setting) -> bool:
    return not setting.keys.startswith(("fixed", "own:"))
