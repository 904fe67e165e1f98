"""A user's function, run over settings with our seeds, files and workers."""

from __future__ import annotations

import functools
import hashlib
import json
import pickle
import random
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gf2ring import Poly, Ring
from gf2ring._util.checks import integer, show
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._engine._experiment import (
    RUN_COLUMNS,
    Check,
    Count,
    Experiment,
    Job,
    Pools,
    Values,
)
from gf2ring.experiments._engine._identity import not_repeatable
from gf2ring.experiments._engine._runner import run
from gf2ring.experiments._engine._settings import arranged, combinations, seeds_of, values_of
from gf2ring.experiments._results import _cells as cells
from gf2ring.experiments._results._rows import Format, Row
from gf2ring.experiments._sweep._sums import SUMS, Blocks, Sums, checked_sums, digest_of, plus
from gf2ring.mdpc._base import DecoderBase
from gf2ring.mdpc._table import generator_key

if TYPE_CHECKING:
    import pandas as pd

_OWN_COLUMNS = ("function", "batch", "seed", "digest", "revision")
_PROBE_TRIALS = 16
_PROBED_SHARE = 1000  # the long probe has at most a run's trials divided by this
_LONGEST_REPLAY = 64  # calls of one row


def sweep(
    function: Callable[..., Mapping[str, Any]],
    /,
    *,
    trials: int,
    seed: int,
    batch: int = 1000,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Run an experiment of your own, at one setting or many, and add up what it returns.

    ``function(seed, n, **setting)`` runs n trials from that seed. It returns a dict of values that
    add up: numbers, or arrays, which are padded with zeros to one length. It must take all its
    randomness from the seed, as ``np.random.default_rng(seed)`` and ``R.random(seed=seed)`` do.

    Args:
        function: The experiment. Results record its name, and a digest of a few small calls. Bind
            any other arguments with `functools.partial`: the digest covers the bound numbers,
            strings, arrays, rings, elements and decoders.
        trials: How many for each setting.
        seed: A non-negative integer. With ``batch``, it fixes the result to the last bit, however
            the work is divided. Every setting gets the same seeds.
        batch: The n of one call; the last gets what is left. Aim at 10 ms to a second a call.
        shard: ``(k, n)`` runs only part k of n of the calls, from 0. `load` merges the parts.
        out: A CSV file that gets the sums as they come. The same call resumes, and more ``trials``
            extend it. An edited function starts a new count, with a warning.
        workers: The number of local threads; by default, one for each usable CPU.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor`. A function that spends its
            time in Python, not in gf2ring or numpy, needs processes to use several cores.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **settings: The function's other arguments: numbers, strings, bools or None. A list gives
            several, and every combination is run. A tuple as one value goes in a list.

    Returns:
        A row for each setting: its arguments, ``trials``, and the sum of each value.

    Examples:
        >>> from gf2ring import Ring
        >>> def units(seed, n, r):
        ...     return {"units": Ring(r).random(n, seed=seed).is_unit().sum()}
        >>> table = sweep(units, r=[7, 11], trials=10**4, seed=1)
        >>> (table.units / table.trials).round(1).tolist()
        [0.4, 0.5]
    """
    require("experiments.sweep", "pandas")
    if not callable(function):
        raise TypeError(f"sweep takes a function of (seed, n, ...), not {type(function).__name__}.")
    trials, batch = integer("trials", trials, 1, 2**63 - 1), integer("batch", batch, 1, 2**40)
    seed, jobs = integer("seed", seed, 0), {}
    lists = {name: [_plain(name, v) for v in values_of(name, x)] for name, x in settings.items()}
    for arguments in combinations(lists):
        case = _Case(function, arguments, batch, seed, trials)
        setting = case.setting()
        jobs[setting] = Job(setting, case, _Total(trials))
    where: dict[str, Any] = {"shard": shard, "out": out, "workers": workers, "executor": executor}
    calls = -(-trials // batch)
    return _table(run(SWEEP, [*jobs.values()], units=calls, seed=seed, progress=progress, **where))


def _plain(name: str, value: Any) -> Any:
    """Return the value of a setting as a file gives it back."""
    if name in (*_OWN_COLUMNS, "n") or not name.isidentifier():
        raise TypeError(f"A setting of sweep cannot be called {name!r}. Give it another name.")
    value = value.item() if isinstance(value, np.generic) else value
    try:
        return cells.NAMED.read(cells.NAMED.write([(name, value)]))[0][1]
    except ValueError:
        raise TypeError(
            f"A setting is a finite number, a string, a bool, None or a tuple, but '{name}' "
            f"is {show(value)}. Pass a name that your function looks up, or bind the value with "
            "functools.partial."
        ) from None


class _Setting(NamedTuple):
    function: str
    arguments: str  # as in a file, where 1 and 1.0 differ
    batch: int
    digest: str = ""
    revision: int = 0

    def __str__(self) -> str:
        named = cells.NAMED.read(self.arguments) or [("batch", self.batch)]
        return ", ".join(f"{name}={value!r}" for name, value in named)

    def to_row(self) -> dict[str, Any]:
        return self._asdict()

    def code(self) -> dict[str, str]:
        return {f"the function {self.function!r}": self.digest}

    def unversioned(self) -> _Setting:
        return _Setting(*self[:3])

    def revised(self, number: int) -> _Setting:
        return self._replace(revision=number)


class _Case(NamedTuple):
    function: Callable[..., Any]
    arguments: dict[str, Any]
    batch: int
    seed: int
    trials: int

    @property
    def name(self) -> str:
        function = self.function
        while isinstance(function, functools.partial):
            function = function.func
        return str(getattr(function, "__name__", type(function).__name__))

    def call(self, number: int, n: int) -> Sums:
        seed = generator_key(f"gf2ring sweep {self.seed:x} {number}")[0] >> 1
        sums = checked_sums(self.name, self.function(seed, n, **self.arguments))
        if taken := sums.keys() & {*_OWN_COLUMNS, "trials", *self.arguments}:
            raise ValueError(f"{self.name} returns {min(taken)!r}, which the table has: rename it.")
        return sums

    def setting(self) -> _Setting:
        first, second, _ = self._probed()
        arguments = cells.NAMED.write(sorted(self.arguments.items()))
        digest = first[:8] + second[:8] + _bound_digest(self.function)
        return _Setting(self.name, arguments, self.batch, digest)

    def probe(self) -> dict[str, str]:
        return _Setting(self.name, "", self.batch, "".join(self._probed())).code()

    def _probed(self) -> list[str]:
        """Return the digests of two short calls, and of one that is longer in a long run."""
        short = min(self.batch, _PROBE_TRIALS)
        long = min(self.batch, max(short, self.trials // _PROBED_SHARE))
        digests, states = [], []
        for number, n in [(2, long), (0, short), (1, short), (2, long)]:
            digests.append(digest_of(self._replace(seed=0).call(number, n)))
            states.append((random.getstate(), pickle.dumps(np.random.get_state())))
        advice = "Take all its random numbers from np.random.default_rng(seed), or the like."
        if digests[0] != digests[-1]:
            raise not_repeatable(f"The function {self.name!r}", advice)
        if any(first == again != other for first, other, _, again in zip(*states, strict=True)):
            raise ValueError(f"{self.name} seeds a global generator, which threads share. {advice}")
        return digests[1:]


def _bound_digest(function: Callable[..., Any]) -> str:
    """Digest the arguments that a partial binds, since short probes may not show their effect."""
    if not isinstance(function, functools.partial):
        return ""

    def described(value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, Poly):
            return value.r, value.words
        if isinstance(value, Ring):
            return value.r
        return repr(value) if isinstance(value, DecoderBase) else None

    bound = function.args, sorted(function.keywords.items())
    text = json.dumps(bound, default=described, skipkeys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:8]


class _Total(Count):
    """The sums of a run of ``trials``, or of whatever files hold."""

    def __init__(self, trials: int | None = None) -> None:
        super().__init__()
        self._wanted, self._batch = trials, 0
        self._blocks = Blocks()
        self._short: dict[int, Row] = {}  # last calls of runs, with fewer trials than a batch

    def add(self, row: Row) -> None:
        (start, stop), trials, self._batch = row["calls"], row["trials"], row["batch"]
        if self._wanted is not None:
            wanted = min(stop * self._batch, self._wanted) - start * self._batch
            if start < self.start or stop > self.stop or trials != wanted:
                return
        self.done.add(start, stop)
        if trials == (stop - start) * self._batch:
            self._blocks.add(start, stop - start, row["sums"])
        elif trials >= self._short.get(start, row)["trials"]:
            self._short[start] = row

    def result(self) -> tuple[int, Sums]:
        """Return the trials, and their sums."""
        whole = self._blocks.calls
        short = [row for call, row in sorted(self._short.items()) if whole.gaps(call, call + 1)]
        parts = [self._blocks.sums[key] for key in sorted(self._blocks.sums)]
        trials = whole.size * self._batch + sum(row["trials"] for row in short)
        return trials, functools.reduce(plus, [*parts, *(row["sums"] for row in short)], {})


def _work(served: list[_Case], _: Any, start: int, stop: int, check: Check) -> list[list[Values]]:
    (case,), blocks = served, Blocks()
    rows: list[Values] = []
    for number in range(start, stop):
        check()
        if (n := case.trials - number * case.batch) >= case.batch:
            blocks.add(number, 1, case.call(number, case.batch))
        else:
            rows.append({"calls": (number, stop), "trials": n, "sums": case.call(number, n)})
    rows[:0] = (
        {"calls": (first, first + size), "trials": size * case.batch, "sums": sums}
        for (first, size), sums in blocks.sums.items()
    )
    return [rows]


def _has_no_zero(row: Row) -> bool:
    return all(array.any() for array in row["sums"].values())


def _replay(case: _Case, rows: list[Row], thorough: bool) -> bool:
    """Repeat the first rows, a long one, and some in which no value is zero."""
    rows = sorted(rows, key=lambda row: row["calls"])  # workers store them in any order
    sizes = {len(range(*row["calls"])): row for row in rows}
    long_row = sizes[max((size for size in sizes if size <= _LONGEST_REPLAY), default=min(sizes))]
    chosen = [*rows[:3], long_row, *[*filter(_has_no_zero, rows)][:3]]
    for row in {id(row): row for row in chosen}.values():
        start, stop = row["calls"]
        same = case._replace(seed=row["seed"], trials=start * case.batch + row["trials"])
        ((again,),) = _work([same], (), start, stop, lambda: None)
        if digest_of(again["sums"]) != digest_of(row["sums"]):
            return False
    return True


def _table(pools: Pools) -> pd.DataFrame:
    import pandas as pd

    settings, results = [], []
    for (setting, _), by_seed in pools.items():
        trials, parts = zip(*(total.result() for total in by_seed.values()), strict=True)
        sums = functools.reduce(plus, parts)
        found = {k: np.array(v.tolist()) if v.ndim else v.item() for k, v in sums.items()}
        results.append({"trials": sum(trials), **found})
        own = {**setting._asdict(), "seed": seeds_of(by_seed)}
        settings.append(
            dict(cells.NAMED.read(setting.arguments)) | {k: own[k] for k in _OWN_COLUMNS}
        )
    table = pd.DataFrame([a | b for a, b in zip(settings, results, strict=True)])
    names, values = ({name: None for row in rows for name in row} for rows in (settings, results))
    for name in names.keys() - values:
        if None in (column := [row.get(name) for row in settings]):  # which pandas makes floats
            table[name] = pd.Series(column, dtype=object)
    return arranged(table, "sweep", names, values, implied=["digest", "revision"])


def _loaded_table(pools: Pools, confidence: float) -> pd.DataFrame:
    def order(key: tuple[_Setting, Any]) -> Any:
        values = [value for _, value in cells.NAMED.read(key[0].arguments)]
        return key[0].function, [
            (0, v) if type(v) in (int, float) else (1, repr(v)) for v in values
        ]

    return _table({key: pools[key] for key in sorted(pools, key=order)})


_SHARED = {
    "function": cells.labelled("function", cells.TEXT),
    "arguments": cells.Codec(str, lambda cell: cells.NAMED.write(cells.NAMED.read(cell))),
    "batch": cells.INTEGER,
    "digest": cells.DIGEST,
    "revision": cells.INTEGER,
    "seed": RUN_COLUMNS["seed"],
    "sharded": RUN_COLUMNS["sharded"],
}
_RESULTS = {"calls": cells.RANGE, "trials": cells.labelled("n", cells.INTEGER), "sums": SUMS}
SWEEP = Experiment(
    unit="calls",
    formats=[Format("sweep", 1, _SHARED | _RESULTS, _SHARED)],
    setting=lambda row: _Setting._make(row[name] for name in _Setting._fields),
    count=_Total,
    work=_work,
    table=_loaded_table,
    replay=_replay,
    is_notable=_has_no_zero,
)
