"""Running a search's tasks on the engine, and keeping their findings in a result file."""

from __future__ import annotations

import base64
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring import Ring, mdpc
from gf2ring._util.checks import integer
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
from gf2ring.experiments._rare import _ladders, _surveys, _tails, _tilt, _traps, _version1
from gf2ring.experiments._rare._estimates import REPLICAS
from gf2ring.experiments._rare._examples import elements, examples_of
from gf2ring.experiments._rare._findings import Findings, Wish
from gf2ring.experiments._rare._run import HEAD, Ending, Json, Rows, Run, Subject, Task
from gf2ring.experiments._results._cells import INTEGER, WORD, labelled
from gf2ring.experiments._results._rows import Format, Row

if TYPE_CHECKING:
    import pandas as pd

POPULATION = 128
SECONDS = 10.0  # after which a run is stored and handed back, to be continued

_LONGEST_CELL = 30_000  # a spreadsheet keeps a little more
_ROUTES: Mapping[str, Callable[[Subject, Task, Json], Run]] = {
    "survey": _surveys.Survey,
    "lighter": _surveys.Lighter,
    "count": _ladders.Counting,
    "descent": _ladders.Descent,
    "scout": _tilt.Scout,
    "tilt": _tilt.Tilted,
    "traps": _traps.Traps,
    "tail": _tails.Tail,
    "end": Ending,
}


class Method(NamedTuple):
    """A kind of search.

    Attributes:
        kind: Its name in files.
        design: The arguments beyond the setting and the seed that decide its findings.
        rows: ``rows(setting, design, findings, confidence)`` yields the rows of the table.
        columns: Those of such a row: the level, then the results in the order to show them.
    """

    kind: str
    design: tuple[str, ...]
    rows: Callable[[Setting, Sequence[int], Findings, float], Iterable[Values]]
    columns: Sequence[str]


def subject_of(case: Case, population: int, check: Check) -> Subject:
    decoder = case.decoder

    def own_algorithm(rows: Rows) -> NDArray[np.bool_]:
        ring = Ring(decoder.r, backend=decoder.backend)
        keys, errors = np.split(rows[:, HEAD:].astype(np.int64), [decoder.blocks * decoder.d], 1)
        h = ring.from_support(keys.reshape(-1, decoder.blocks, decoder.d))
        return run_given(decoder, h, elements(ring, decoder.blocks, errors)).failed

    if isinstance(decoder.algorithm, mdpc.Algorithm):
        return Subject(own_algorithm, decoder.backend, case.stream, population, check)
    return Subject(decoder._native, decoder.backend, case.stream, population, check, decoder)


def start(subject: Subject, task: Task, hints: Json) -> Run:
    return _ROUTES.get(task.route, _ladders.Ladder)(subject, task, hints)


class Stored(Count):
    """The findings of one setting and seed, and the last state of each run that has none yet.

    A state is packed into the cells ``state`` of one or more rows, and counts once all are there.
    """

    def __init__(
        self, wishes: Callable[[Findings], list[Wish]] | None = None, replicas: int = 0
    ) -> None:
        super().__init__()
        self.wishes, self.replicas = wishes, replicas
        self.findings: dict[Task, Json] = {}
        self.states: dict[Task, Json] = {}
        self.old: list[Row] = []
        self.used: list[Task] | None = None  # by a run, whose table ignores all others
        self.waiting: set[Task] = set()
        self.running: set[Task] = set()
        self._pieces: dict[tuple[Task, int, int], dict[int, str]] = defaultdict(dict)

    def __str__(self) -> str:
        task = min(self.waiting, default=None)
        return f": {task.route} at weight {task.weight}" if task else ""

    def remaining(self) -> int:
        return len(self.waiting)

    def add(self, row: Row) -> None:
        # The engine's units are runs here, and `planned` is in replicas, so the table checks it.
        self.replicas, self.planned = max(self.replicas, self.planned), 0
        if row.format.version == 1:
            self.old.append(row)
            return
        task = Task(*(row[name] for name in Task._fields))
        pieces = self._pieces[name := (task, row["stages"], row["pieces"])]
        pieces[row["piece"]] = row["state"]
        if len(pieces) < row["pieces"]:
            return
        state = _unpacked("".join(text for _, text in sorted(self._pieces.pop(name).items())))
        self.running.discard(task)
        if task in self.findings:
            return
        if state["stage"]:
            self.states[task] = max(state, self.states.get(task, state), key=lambda x: x["stages"])
            return
        self.findings[task] = state["finding"]
        self.states.pop(task, None)
        self.waiting.discard(task)
        self.done.add(self.done.size, self.done.size + 1)


def _unpacked(text: str) -> Json:
    return json.loads(zlib.decompress(base64.b64decode(text)))  # type: ignore[no-any-return]


def _plan(job: Job) -> Iterator[tuple[int, Task, Json, Json | None] | None]:
    """Grant the wishes in rounds. Those of a round depend on the earlier rounds alone.

    They are decided by the first replicas, which every shard runs. The others come last.
    """
    stored: Stored = job.count
    assert stored.wishes is not None
    used: list[Task] = []
    stored.used = used
    known, last = Findings(), {}

    def finish(tasks: dict[Task, Json]) -> Iterator[tuple[int, Task, Json, Json | None] | None]:
        stored.waiting = tasks.keys() - stored.findings.keys()
        while stored.waiting:
            if (task := min(stored.waiting - stored.running, default=None)) is not None:
                stored.running.add(task)
            yield task and (job.design[0], task, tasks[task], stored.states.get(task))
        for task in tasks:
            known.add(task, stored.findings[task])
        used.extend(tasks)

    while wishes := stored.wishes(known):
        last.update({(wish.key, wish.effort): wish for wish in wishes})
        numbers = {wish[:2]: range(min(wish.replicas, stored.replicas)) for wish in wishes}
        tasks = {Task(*w.key, w.effort, k): w.hints for w in wishes for k in numbers[w[:2]]}
        if not (tasks := {task: hints for task, hints in tasks.items() if task not in used}):
            break  # only more replicas would help
        yield from finish(tasks)
    yield from finish(
        {
            task: wish.hints
            for wish in last.values()
            if wish.replicas == REPLICAS or wish.replicas == 0
            if wish.key[0] == "count" or wish.effort == known.effort(wish.key)
            for k in range(max(stored.start, wish.replicas), stored.stop)
            for task in [Task(*wish.key, wish.effort, k)]
        }
    )


def _work(
    cases: list[Case], order: tuple[int, Task, Json, Json | None], _: int, __: int, check: Check
) -> list[list[Values]]:
    population, task, hints, state = order
    running = start(subject_of(cases[0], population, check), task, hints)
    if state is not None:
        running.restore(state)
    finding = running.advance(SECONDS)
    if finding is not None and task.route == "count":
        finding["hints"] = hints  # for a replay
    state = running.state() if finding is None else {"stage": "", "finding": finding}
    text = base64.b64encode(zlib.compress(json.dumps(state).encode())).decode()
    pieces = [text[at : at + _LONGEST_CELL] for at in range(0, len(text), _LONGEST_CELL)]
    common = task._asdict() | {"stages": running.stages, "pieces": len(pieces)}
    return [[common | {"piece": k, "state": piece} for k, piece in enumerate(pieces)]]


def _replay(case: Case, rows: list[Row], thorough: bool) -> bool:
    """Short counts must come out the same, and examples must still fail.

    Only the rows of an earlier method ask for a `thorough` replay, and nothing continues those.
    """
    decoder = case.decoder
    for row in rows:
        if row.format.version == 1 or row["pieces"] > 1:
            continue
        finding = _unpacked(row["state"])["finding"]
        samples = [part.get("example", ()) for part in (finding, *finding["levels"])]
        for sample in filter(None, samples):
            found = examples_of([sample], Ring(decoder.r), decoder.d, decoder.blocks)
            if not run_given(decoder, found.h, found.error).failed.all():
                return False
        if "hints" in finding and finding["trials"] <= 2**12:
            again = case._replace(stream=reseeded(case.stream, row["seed"]))
            task = Task(*(row[name] for name in Task._fields))
            result = start(subject_of(again, 4, lambda: None), task, finding["hints"]).advance()
            if result is None or any(result[x] != finding[x] for x in ("trials", "failures")):
                return False
    return not thorough


def experiment_of(method: Method) -> Experiment:
    numbers = dict.fromkeys([*Task._fields[1:], "stages", "piece", "pieces"], INTEGER)
    design = dict.fromkeys(method.design, INTEGER)
    columns = {**SETTING_COLUMNS, **RUN_COLUMNS, **design, "route": WORD, **numbers}
    versions = {
        1: _version1.columns(method.kind, design),
        2: columns | {"state": labelled("zip", WORD)},
    }
    shared = [*SETTING_COLUMNS, *RUN_COLUMNS, *method.design]
    return Experiment(
        unit="runs",
        formats=[Format(method.kind, number, names, shared) for number, names in versions.items()],
        setting=Setting.from_row,
        count=Stored,
        work=_work,
        table=partial(table_of, method),
        design=method.design,
        replay=_replay,
        is_notable=lambda row: row.format.version > 1,
        plan=_plan,
    )


def run_searches(method: Method, jobs: Sequence[Job], replicas: int, **where: Any) -> Pools:
    """Finish each job, whose count is a `Stored` with its wishes."""
    replicas = integer("replicas", replicas, 1, 2**20)
    for job in jobs:
        _check_classes(job.case)
        job.count.replicas = replicas
    return run(experiment_of(method), jobs, units=replicas, **where)


def findings_of(counts: Iterable[Stored]) -> Findings:
    findings = Findings()
    for stored in counts:
        for task in sorted(stored.findings if stored.used is None else stored.used):
            findings.add(task, stored.findings[task])
    return findings


def table_of(method: Method, pools: Pools, confidence: float, warns: bool = True) -> pd.DataFrame:
    """The rows of version 1 came from another method, so they stand apart. A run ignores them."""
    settings, rows = [], []
    for (setting, design), counts in pools.items():
        by_seed: Mapping[int, Stored] = counts
        old = {seed: x.old for seed, x in by_seed.items() if x.old and x.used is None}
        new = {seed: x for seed, x in by_seed.items() if x.findings}
        found: list[Values] = []
        if old:
            found += _version1.rows(method.kind, setting, old, confidence)
        if new:
            numbers = [{task.replica for task in x.used or x.findings} for x in new.values()]
            had = sum(map(len, numbers))
            common = {"seed": seeds_of(new), "replicas": had}
            findings = findings_of(new.values())
            found += [{**x, **common} for x in method.rows(setting, design, findings, confidence)]
            wanted = sum(
                max(x.replicas, max(k) + 1) for x, k in zip(new.values(), numbers, strict=True)
            )
            if warns and wanted > had:
                warn(
                    f"The results for {setting} lack {wanted - had} of {wanted} "
                    "replicas. A run is unfinished, or a shard's file was left out."
                )
        settings += [setting] * len(found)
        rows += [{**row, **dict(zip(method.design, design, strict=True))} for row in found]
    names = [*method.columns, "seed", "replicas", *method.design]
    columns = {name: [row[name] for row in rows] for name in names}
    results = [name for name in method.columns if name != "decoder_t"]
    others = ["decoder_t", "replicas", *method.design]
    table = with_settings(method.kind, settings, columns, results, others)
    if warns and (doubts := Counter(doubt for doubt in table["doubt"] if doubt)):
        reasons = "; ".join(f"{doubt} ({count})" for doubt, count in doubts.items())
        warn(
            f"{doubts.total()} of {len(table)} rows are not reliable: {reasons}. Their rates may "
            "be far too low. Where replicas or methods disagree, a greater 'population' may help."
        )
    table["reliable"] = table["reliable"].astype(bool)
    return table


def checked_population(population: int) -> int:
    return integer("population", population, 4, 2**12)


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
