"""Decoding failure rates, by Monte Carlo simulation."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._cases import Case, cases, check_names
from gf2ring.experiments._driver import shard_range
from gf2ring.experiments._executors import check_executor, open_pool
from gf2ring.experiments._intervals import check_confidence
from gf2ring.experiments._job import Job
from gf2ring.experiments._records import Indices
from gf2ring.experiments._run import run
from gf2ring.experiments._store import stored
from gf2ring.experiments._streams import Errors, Keys
from gf2ring.experiments._summary import Counts, summary
from gf2ring.experiments._tally import Tally
from gf2ring.mdpc import Threshold

if TYPE_CHECKING:
    import pandas as pd

_MOST_TRIALS = 2**63 - 1
_HOW = ("trials", "max_failures", "shard", "out", "workers", "executor", "progress")


def dfr(
    r: int | Iterable[int],
    d: int | Iterable[int],
    t: int | Iterable[int],
    *,
    threshold: str | Threshold | Iterable[str | Threshold] | None = None,
    trials: int,
    seed: int,
    max_failures: int | None = None,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    keys: Keys | Iterable[Keys] = "fresh",
    errors: Errors | Iterable[Errors] = "uniform",
    histogram: bool = False,
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> pd.DataFrame:
    """Measure the decoding failure rate of an `mdpc.Decoder`, at one setting or many.

    A trial draws a key and an error, decodes their syndrome, and fails unless the output is the
    error. The seed fixes the counts on every machine and in every release, however the work is
    divided. Two decoders meet the same trials. The simulator is not constant-time.

    ``r``, ``d``, ``t``, ``keys``, ``errors`` and the decoder's options each take a list too, and
    every combination is run. Each of several algorithms gets the options that it has a use for.
    Several ``iterations`` cost only as much as the largest.

    Args:
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error.
        threshold: As for `mdpc.Decoder`.
        trials: How many trials to run for each setting.
        seed: A non-negative integer.
        max_failures: Stop each setting at this failure, in the order of the trials' indices.
        shard: ``(k, n)`` runs only part k of n, from 0, for job arrays. `load` merges the parts.
        out: A CSV file that gets each chunk of trials as it finishes. Trials that it already
            holds are not run again, so the same call resumes, and more ``trials`` extend it.
        workers: The number of local threads; by default, one for each usable CPU. With
            ``executor``, the number of workers to keep busy, if it cannot tell.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor` to run the chunks on.
        keys: ``"fresh"`` for each trial; ``"fixed"`` or ``"fixed:SEED"`` for one random key; the
            blocks of your own, such as ``(h0, h1)``; weak keys ``"type1:F"``, ``"type2:M"``,
            ``"type3:M"`` or ``"gathering:M:EPS"``; ``"filtered:M"``, which discards types II and
            III from M up; or an `mdpc.Sampler`.
        errors: ``"uniform"``; errors that share L positions with a near-codeword or codeword,
            ``"N:L"``, ``"2N:L"`` or ``"C:L"``; ``"gathering:M:EPS"``; ``"pair:D"`` or
            ``"pair:D:K"``, with K pairs at distance D; or an `mdpc.Sampler`.
        histogram: Add the column ``histogram``: a tuple whose entry k counts the trials that were
            decoded in exactly k steps. Stored trials whose steps are unknown are run again.
        confidence: The level of the two-sided Clopper-Pearson interval.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: The others of `mdpc.Decoder`: ``blocks``, ``algorithm``,
            ``iterations`` and the rest.

    Returns:
        A row for each setting: its resolved values, ``seed``, ``trials``, ``failures``, the rate
        ``dfr``, its interval ``low`` and ``high``, the ``density`` of the classes of key and error,
        and those three times the density: ``weighted_dfr``, ``weighted_low``, ``weighted_high``.

    Examples:
        >>> table = dfr([443, 467], 15, 18, threshold="model", trials=1000, seed=1)
        >>> table[["r", "trials", "failures"]].to_numpy().tolist()
        [[443, 1000, 128], [467, 1000, 30]]
    """
    require("experiments.dfr", "pandas", "scipy", "tqdm", *["filelock"] * (out is not None))
    check_names(decoder_options, dfr)
    check_confidence(confidence)
    jobs = _finish(
        cases(r, d, t, seed=seed, keys=keys, errors=errors, threshold=threshold, **decoder_options),
        trials=trials,
        seed=seed,
        max_failures=max_failures,
        shard=shard,
        out=out,
        workers=workers,
        executor=executor,
        progress=progress,
        histogram=histogram,
    )
    rows = (
        Counts(job.case.setting, int(seed), *job.counts(), job.tally.histogram()) for job in jobs
    )
    return summary(rows, confidence, histogram)


def failed_trials(r: int, d: int, t: int, **options: Any) -> Indices:
    """Return the ascending indices of the trials that fail in ``dfr(r, d, t, **options)``.

    With the run's ``out`` file, they are read from it and nothing is simulated again.
    `replay` turns an index into the trial's key and error.

    Examples:
        >>> failed_trials(467, 15, 18, threshold="model", trials=1000, seed=1, max_failures=3)
        array([ 43,  97, 104])
    """
    require("experiments.failed_trials", "tqdm", *["filelock"] * (options.get("out") is not None))
    check_names(options, dfr)
    if missing := [name for name in ("trials", "seed") if name not in options]:
        raise TypeError(f"failed_trials() needs the run's '{missing[0]}'.")
    check_confidence(options.pop("confidence", 0.95))
    options.pop("histogram", None)
    how = {name: options.pop(name) for name in _HOW if name in options}
    chosen = cases(r, d, t, **options)
    if len(chosen) > 1:
        raise TypeError(f"failed_trials() takes one setting, but its lists make {len(chosen)}.")
    (job,) = _finish(chosen, seed=options["seed"], list_failures=True, **how)
    return job.tally.earliest[: job.counts()[1]]


def _finish(
    chosen: list[Case],
    *,
    trials: int,
    seed: int,
    max_failures: int | None = None,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    histogram: bool = False,
    list_failures: bool = False,
) -> list[Job]:
    """Check the remaining arguments, and only then open the file and run a job for each case."""
    trials = integer("trials", trials, 1, _MOST_TRIALS)
    if max_failures is not None:
        max_failures = integer("max_failures", max_failures, 1)
    if workers is not None:
        workers = integer("workers", workers, 1)
    check_executor(executor)
    if shard is not None and max_failures is not None:
        raise ValueError(
            "'shard' does not combine with 'max_failures', since no shard knows of the failures "
            "before its own. Drop one of them."
        )
    span = shard_range(trials, shard)
    keep = min(max_failures or sys.maxsize * list_failures, sys.maxsize)
    jobs = [Job(case, *span, max_failures, Tally(keep, histogram)) for case in chosen]
    sharded = None if shard is None else trials
    with stored(out, jobs, int(seed), sharded) as save, open_pool(executor, workers) as pool:
        run(jobs, pool, save, progress)
    return jobs
