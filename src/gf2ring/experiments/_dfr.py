"""Decoding failure rates, by Monte Carlo simulation."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gf2ring._util.checks import block_size, integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.bike import Decoder, Threshold
from gf2ring.experiments._arguments import sizes_of
from gf2ring.experiments._driver import shard_range
from gf2ring.experiments._executors import check_executor, open_pool
from gf2ring.experiments._intervals import check_confidence
from gf2ring.experiments._reader import Row
from gf2ring.experiments._records import DFR_FORMAT, Chunk, Indices, Record, Setting
from gf2ring.experiments._run import Job, run
from gf2ring.experiments._streams import Keys, make_stream
from gf2ring.experiments._summary import Counts, summary
from gf2ring.experiments._tally import Tally
from gf2ring.experiments._writer import resume

if TYPE_CHECKING:
    import pandas as pd

_MOST_TRIALS = 2**63 - 1


def dfr(
    r: int | Iterable[int],
    d: int,
    t: int,
    *,
    threshold: str | Threshold,
    trials: int,
    seed: int,
    max_failures: int | None = None,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    keys: Keys = "fresh",
    errors: str = "uniform",
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> pd.DataFrame:
    """Measure the decoding failure rate of a `bike.Decoder`, for one r or several.

    A trial draws a key and an error, decodes their syndrome, and fails unless the output is the
    error. The seed fixes the counts on every machine and in every release, however the work is
    divided. Two decoders meet the same trials. The simulator is not constant-time.

    Args:
        r: The block size, or several.
        d: The weight of h0 and of h1.
        t: The weight of the error.
        threshold: As for `bike.Decoder`.
        trials: How many trials to run for each r.
        seed: A non-negative integer.
        max_failures: Stop each r at this failure, counted in the order of the trials' indices.
        shard: ``(k, n)`` runs only part k of n, from 0, for job arrays. `load` merges the parts.
        out: A CSV file that gets each chunk of trials as it finishes. Trials that it already
            holds are not run again, so the same call resumes, and more ``trials`` extend it.
        workers: The number of local threads; by default, one for each usable CPU. With
            ``executor``, the number of workers to keep busy, if it cannot tell.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor` to run the chunks on.
        keys: ``"fresh"`` for each trial; ``"fixed"`` or ``"fixed:SEED"`` for one random key; a
            pair ``(h0, h1)`` of your own; weak keys ``"type1:F"``, ``"type2:M"`` or
            ``"type3:M"``; or ``"filtered:M"``, which discards types II and III from M up.
        errors: ``"uniform"``, or errors that share L positions with a near-codeword or codeword:
            ``"N:L"``, ``"2N:L"`` or ``"C:L"``.
        confidence: The level of the two-sided Clopper-Pearson interval.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: The other options of `bike.Decoder`, such as ``algorithm``.

    Returns:
        A row for each r: the resolved settings, ``seed``, ``trials``, ``failures``, the rate
        ``dfr``, its interval ``low`` and ``high``, the ``density`` of the classes of key and error,
        and ``weighted_dfr``, which is the rate times the density.

    Examples:
        >>> table = dfr([443, 467], 15, 18, threshold="model", trials=1000, seed=1)
        >>> table[["r", "trials", "failures"]].to_numpy().tolist()
        [[443, 1000, 128], [467, 1000, 30]]
    """
    require("experiments.dfr", "pandas", "scipy", "tqdm", *["filelock"] * (out is not None))
    check_confidence(confidence)
    jobs = _simulate(
        sizes_of(r),
        d,
        t,
        threshold=threshold,
        trials=trials,
        seed=seed,
        max_failures=max_failures,
        shard=shard,
        out=out,
        workers=workers,
        executor=executor,
        keys=keys,
        errors=errors,
        progress=progress,
        list_failures=False,
        **decoder_options,
    )
    return summary((Counts(job.setting, int(seed), *job.counts()) for job in jobs), confidence)


def failed_trials(r: int, d: int, t: int, **options: Any) -> Indices:
    """Return the ascending indices of the trials that fail in ``dfr(r, d, t, **options)``.

    With the run's ``out`` file, they are read from it and nothing is simulated again.
    `replay` turns an index into the trial's key and error.

    Examples:
        >>> failed_trials(467, 15, 18, threshold="model", trials=1000, seed=1, max_failures=3)
        array([ 43,  97, 104])
    """
    require("experiments.failed_trials", "tqdm", *["filelock"] * (options.get("out") is not None))
    check_confidence(options.pop("confidence", 0.95))
    (job,) = _simulate([block_size(r)], d, t, list_failures=True, **options)
    return job.tally.earliest[: job.counts()[1]]


def _simulate(
    sizes: list[int],
    d: int,
    t: int,
    *,
    trials: int,
    seed: int,
    max_failures: int | None = None,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    keys: Keys = "fresh",
    errors: str = "uniform",
    progress: bool | None = None,
    list_failures: bool,
    **decoder_options: Any,
) -> list[Job]:
    """Check every argument, and only then open the file and finish a job for each size."""
    trials, seed = integer("trials", trials, 1, _MOST_TRIALS), integer("seed", seed, 0)
    if max_failures is not None:
        max_failures = integer("max_failures", max_failures, 1)
    if workers is not None:
        workers = integer("workers", workers, 1)
    check_executor(executor)
    start, stop = _part(trials, shard, max_failures)
    keep = min(max_failures or sys.maxsize * list_failures, sys.maxsize)
    jobs = {}
    for r in sizes:
        decoder = Decoder(r, d, t, **decoder_options)
        stream = make_stream(decoder.r, decoder.d, decoder.t, seed, keys, errors)
        setting = Setting.of(decoder, stream.keys_name, str(stream.errors))
        jobs[setting] = Job(setting, decoder, stream, start, stop, max_failures, Tally(keep))

    def found(row: Row) -> None:
        record = Record.from_row(row)
        if record.seed == seed and record.setting in jobs:
            jobs[record.setting].add(record.chunk)

    def save(job: Job, chunk: Chunk) -> None:
        if out is not None:
            append(Record(job.setting, seed, chunk, None if shard is None else trials).to_row())

    with resume(out, DFR_FORMAT, found) as append, open_pool(executor, workers) as pool:
        run(list(jobs.values()), pool, save, progress)
    return list(jobs.values())


def _part(trials: int, shard: tuple[int, int] | None, max_failures: int | None) -> tuple[int, int]:
    """Return the range of trials that a shard runs."""
    if shard is not None and max_failures is not None:
        raise ValueError(
            "'shard' does not combine with 'max_failures', since no shard knows of the failures "
            "before its own. Drop one of them."
        )
    return shard_range(trials, shard)
