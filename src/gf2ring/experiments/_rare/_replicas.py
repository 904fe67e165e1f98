"""Running the replicas of a search on any workers, and keeping them in a result file."""

from __future__ import annotations

import threading
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gf2ring import Ring, mdpc
from gf2ring._util.checks import integer
from gf2ring._util.files import StrPath
from gf2ring.experiments._cases import Case
from gf2ring.experiments._cells import INTEGER, SEED, Codec, labelled
from gf2ring.experiments._driver import Task, drive, shard_range
from gf2ring.experiments._executors import check_executor, open_pool
from gf2ring.experiments._progress import progress_bar
from gf2ring.experiments._rare._examples import elements
from gf2ring.experiments._rare._walk import Search
from gf2ring.experiments._reader import Format, Row
from gf2ring.experiments._settings import SETTING_COLUMNS, Setting, with_settings
from gf2ring.experiments._simulator import run_given
from gf2ring.experiments._writer import resume

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_EXAMPLE = 4000  # positions, which fill the largest cell that a spreadsheet keeps

LOG2 = labelled("log2", Codec(lambda x: repr(float(x)), float))
REAL = labelled("real", Codec(lambda x: repr(float(x)), float))
_POSITIONS = labelled(
    "at", Codec(lambda xs: " ".join(map(str, xs)), lambda cell: tuple(map(int, cell.split())))
)

Design = tuple[int, ...]  # the arguments beyond the setting and the seed that decide a replica


def replica_format(kind: str, design: Sequence[str], findings: Mapping[str, Codec]) -> Format:
    """A replica has `levels` rows, and counts once all of them are stored."""
    names = [*design, "replica", "levels", "level", "decodings"]
    columns = {**SETTING_COLUMNS, "seed": SEED, **dict.fromkeys(names, INTEGER), **findings}
    return Format(kind, 1, {**columns, "example": _POSITIONS})


def search_of(
    case: Case, replica: int, chains: int, cancelled: threading.Event | None = None
) -> Search:
    decoder = case.decoder

    def check() -> None:
        if cancelled is not None and cancelled.is_set():
            raise CancelledError

    def own_algorithm(keys: NDArray[np.int64], errors: NDArray[np.int64]) -> NDArray[np.bool_]:
        ring = Ring(decoder.r, backend=decoder.backend)
        h = ring.from_support(keys.reshape(-1, decoder.blocks, decoder.d))
        return run_given(decoder, h, elements(ring, decoder.blocks, errors)).failed

    judge = own_algorithm if isinstance(decoder.algorithm, mdpc.Algorithm) else decoder._native
    return Search(judge, decoder.backend, case.stream, replica, chains, check)


class Replicas:
    """The replicas of one kind of search, as they are run or read. `load` merges files with it."""

    formats: ClassVar[Sequence[Format]]
    design: ClassVar[Sequence[str]]  # the columns of a Design
    finding: ClassVar[Any]  # the NamedTuple of one replica's level
    columns: ClassVar[Sequence[str]]  # of a row of `pooled`

    def __init__(self) -> None:
        self._rows: dict[tuple[Setting, Design], dict[tuple[int, int], dict[int, Row]]]
        self._rows = defaultdict(lambda: defaultdict(dict))

    def pooled(
        self, setting: Setting, replicas: list[tuple[Any, ...]], confidence: float
    ) -> Iterator[Row]:
        """Yield the rows of the table. Each replica has the same levels, the highest first."""
        raise NotImplementedError

    def add(self, row: Row) -> None:
        run = Setting.from_row(row), tuple(row[name] for name in self.design)
        self._rows[run][row["seed"], row["replica"]][row["level"]] = row

    def _finished(self, setting: Setting, design: Design) -> dict[tuple[int, int], dict[int, Row]]:
        return {
            name: rows
            for name, rows in sorted(self._rows[setting, design].items())
            if len(rows) == next(iter(rows.values()))["levels"]
        }

    def table(self, confidence: float) -> pd.DataFrame:
        """Return the table of all that was added, and warn the caller's caller of its faults."""
        table = self._table(confidence)
        if missing := sum(self._missing(*run) for run in self._rows):
            warnings.warn(
                f"Missing or unfinished replicas: {missing}. Is a shard's file left out?",
                stacklevel=3,
            )
        _warn_of_doubts(table)
        return table

    def _missing(self, setting: Setting, design: Design) -> int:
        """Count the replicas that are not finished, up to the last that each seed has begun."""
        last = dict(sorted(self._rows[setting, design]))
        return sum(replica + 1 for replica in last.values()) - len(self._finished(setting, design))

    def _table(self, confidence: float) -> pd.DataFrame:
        settings, rows = [], []
        for setting, design in self._rows:
            if not (finished := self._finished(setting, design)):
                continue
            levels = sorted(set.intersection(*map(set, finished.values())), reverse=True)
            replicas = [
                tuple(self.finding._make(map(of[x].get, self.finding._fields)) for x in levels)
                for of in finished.values()
            ]
            seeds = tuple(dict.fromkeys(seed for seed, _ in finished))
            common = {"seed": seeds if seeds[1:] else seeds[0], "replicas": len(replicas)}
            for row in self.pooled(setting, replicas, confidence):
                settings.append(setting)
                rows.append({**row, **common, **dict(zip(self.design, design, strict=True))})
        names = [*self.columns, "seed", "replicas", *self.design]
        table = with_settings(settings, {name: [row[name] for row in rows] for name in names})
        return table.astype({"reliable": bool})

    def run(
        self,
        function: Callable[..., Sequence[Any]],
        jobs: Sequence[tuple[Case, Design]],
        *,
        seed: int,
        replicas: int,
        shard: tuple[int, int] | None,
        out: StrPath | None,
        workers: int | None,
        executor: Any,
        confidence: float,
        progress: bool | None,
    ) -> pd.DataFrame:
        """Call ``function(case, replica, *design, cancelled)`` for the replicas not yet stored.

        Returns the table. A shard has too few replicas to be judged, so it does not warn.
        """
        for case, _ in jobs:
            _check_classes(case)
        check_executor(executor)
        workers = None if workers is None else integer("workers", workers, 1)
        wanted = range(*shard_range(replicas, shard))
        self._rows.update({(case.setting, design): defaultdict(dict) for case, design in jobs})

        def found(row: Row) -> None:
            run = Setting.from_row(row), tuple(row[name] for name in self.design)
            if run in self._rows and row["seed"] == seed and row["replica"] in wanted:
                self.add(row)

        def collect(case: Case, design: Design, replica: int, findings: Sequence[Any]) -> None:
            names = case.setting.to_row() | dict(zip(self.design, design, strict=True))
            names |= {"seed": seed, "replica": replica, "levels": len(findings)}
            for finding in findings:
                row = names | finding._asdict()
                if len(finding.example) > _LONGEST_EXAMPLE:
                    row["example"] = ()
                append(row)
                self.add(row)
            bar.update(1)

        with resume(out, self.formats[-1], found) as append, open_pool(executor, workers) as pool:
            tasks = [
                Task(function, (case, replica, *design), partial(collect, case, design, replica))
                for case, design in jobs
                for finished in [self._finished(case.setting, design)]
                for replica in wanted
                if (seed, replica) not in finished
            ]
            total = len(jobs) * len(wanted)
            with progress_bar(total, total - len(tasks), "replicas", progress) as bar:
                drive(pool, partial(next, iter(tasks), None))
        table = self._table(confidence)
        if shard is None:
            _warn_of_doubts(table)
        return table


def _check_classes(case: Case) -> None:
    if case.stream.errors.kind != "uniform":
        raise ValueError(
            f"This experiment chooses its errors itself, so 'errors' cannot be "
            f"{case.setting.errors!r}. error_floor gives the rates of all classes 'N:L'."
        )
    if case.stream.keys.kind not in ("fresh", "filtered", "given"):
        raise ValueError(
            "'keys' must be 'fresh', 'filtered:M', 'fixed' or a key of your own: no move is known "
            f"that keeps a key uniform in {case.setting.keys!r}. Take one such key from "
            "experiments.replay, and pass that."
        )


def is_average(setting: Setting) -> bool:
    return not setting.keys.startswith(("fixed", "own:"))


def _warn_of_doubts(table: pd.DataFrame) -> None:
    doubts = Counter(doubt for doubt in table["doubt"] if doubt)
    if doubts:
        reasons = "; ".join(f"{doubt} ({count})" for doubt, count in doubts.items())
        warnings.warn(
            f"{doubts.total()} of {len(table)} rows are not reliable: {reasons}. Their rates may "
            "be far too low. Where replicas disagree or ancestors are few, raise 'population'.",
            stacklevel=4,
        )
