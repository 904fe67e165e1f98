"""Identifying a user's function by its behaviour, so that an edited one never joins an old count.

A setting that can hold such functions has three methods:

- ``code()`` maps a description of each function to a digest of its behaviour on fixed probes;
- ``unversioned()`` is the setting without these digests, and without its revision;
- ``revised(n)`` is the setting for the nth further version of the code with the same digests.

Its case has ``probe()``, which computes such a map afresh, to compare a worker with the caller.
"""

from __future__ import annotations

import functools
import itertools
import os
import pickle
from collections.abc import Callable, Sequence
from typing import Any

from gf2ring.experiments._engine._experiment import Count, Experiment, Job
from gf2ring.experiments._engine._merging import OLD, distribute, old_digests
from gf2ring.experiments._engine._messages import warn
from gf2ring.experiments._results._rows import Row
from gf2ring.experiments._results._store import Store

_FIRST_ROWS, _MOST_ROWS = 16, 64


def not_repeatable(what: str, advice: str) -> ValueError:
    """Return the error for a function that gave two answers to one probe."""
    return ValueError(f"{what} gave different results on the same input. {advice}")


class _Sample(Count):
    """The stored rows of a setting that a replay chooses from.

    It keeps the first rows, some notable ones, and each row whose number is a power of two. The
    last are needed because, with many workers, the first rows hold only one unit each.
    """

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.kept: list[Row] = []
        self._is_notable, self._seen = experiment.is_notable, 0

    def add(self, row: Row) -> None:
        self._seen += 1
        is_milestone = self._seen <= _FIRST_ROWS or self._seen.bit_count() == 1
        if is_milestone or (len(self.kept) < _MOST_ROWS and self._is_notable(row)):
            self.kept.append(row)


def identify(experiment: Experiment, jobs: Sequence[Job], store: Store) -> None:
    """Decide which stored counts each job continues: those whose digests and replay agree.

    The digests of an earlier release cannot be recomputed, so for its rows the replay alone
    decides. If it agrees, one row is stored again under the new digests. That row's cell
    ``continues`` names the old digests, which adds all their rows to the new count.
    """
    if experiment.replay is None or not (jobs := [job for job in jobs if job.setting.code()]):
        return
    namesakes: dict[Any, dict[Any, _Sample]] = {job.setting.unversioned(): {} for job in jobs}

    def sample_of(setting: Any, *_: Any) -> _Sample | None:
        samples = namesakes.get(setting.unversioned())
        return None if samples is None else samples.setdefault(setting, _Sample(experiment))

    distribute(experiment, store.rows(), sample_of)
    for job in jobs:
        stored, code = namesakes[job.setting.unversioned()], job.setting.code()
        functions = " and ".join(code)
        job.setting = next(
            setting
            for setting in map(job.setting.revised, itertools.count())
            if setting not in stored or experiment.replay(job.case, stored[setting].kept, False)
        )
        continued = [
            old
            for old in stored
            if old_digests(old)
            and all(it == code[name] or it.startswith(OLD) for name, it in old.code().items())
            and experiment.replay(job.case, stored[old].kept, True)
        ]
        for old in continued:
            heir = {**job.setting.to_row(), "continues": old_digests(old)}
            store.append(experiment.formats[-1].row({**stored.pop(old).kept[0], **heir}))
        if continued:
            warn(
                f"{store.path} has results of an earlier release for {functions} at {job.setting}. "
                "A replay of some agrees, so all are counted. If the code has changed since in a "
                "way that seldom shows, give it a new name."
            )
        elif stored and job.setting not in stored:
            warn(
                f"{store.path} has results for {functions} at {job.setting} that today's code does "
                f"not repeat, so a new count starts (number {len(stored) + 1} of that name). To "
                "tell them apart in tables and plots, give each version a name of its own."
            )


def parcel(experiment: Experiment, job: Job) -> Callable[[], Any]:
    """Return a picklable function that gives a worker the job's case."""
    if experiment.replay and job.setting.code():
        return _Parcel(job.case)
    return functools.partial(_itself, job.case)


def _itself(case: Any) -> Any:
    return case


class _Parcel:
    """A case with a user's functions. If it is pickled, the worker checks what they do there.

    They are unpickled only by the call, where an error reaches the caller and kills no worker.
    """

    def __init__(self, case: Any) -> None:
        self._case = case

    def __call__(self) -> Any:
        return self._case

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial, (_unpacked, *self._packed)

    @functools.cached_property
    def _packed(self) -> tuple[bytes, bytes]:
        # Unlike pickle, it sends the functions of a notebook or a script by value.
        import cloudpickle  # type: ignore[import-untyped]

        return os.urandom(16), cloudpickle.dumps((self._case, self._case.probe()))


@functools.lru_cache(maxsize=64)
def _unpacked(token: bytes, data: bytes) -> Any:
    """Unpickle a case and check its digests: once in each run, since each has a new token."""
    try:
        case, code = pickle.loads(data)
    except (ImportError, AttributeError) as error:
        raise ImportError(
            f"A worker cannot load your function: {error}. Give every worker the files that it "
            "imports, and restart workers that were started before those were edited."
        ) from None
    if changed := [name for name, digest in case.probe().items() if digest != code[name]]:
        raise ValueError(
            f"On a worker, {' and '.join(changed)} behaves otherwise than in the calling process, "
            "so none of its results were taken. The worker has an older copy of a module, or lacks "
            "a global or an environment variable that was set after it was imported. Restart the "
            "workers, and pass such values as arguments, with functools.partial."
        )
    return case
