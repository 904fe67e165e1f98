"""Decoding failure rates, by Monte Carlo simulation."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._cases import Case, cases, check_names
from gf2ring.experiments._dfr._classes import density
from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._records import DFR_FORMATS, Indices, chunk_values, failed_in
from gf2ring.experiments._dfr._settings import Setting, with_settings
from gf2ring.experiments._dfr._simulator import Outcomes, run_given, run_trials
from gf2ring.experiments._dfr._streams import Errors, Keys, draw, reseeded
from gf2ring.experiments._dfr._tally import Tally
from gf2ring.experiments._engine._experiment import Check, Experiment, Job, Pools
from gf2ring.experiments._engine._merging import old_digests
from gf2ring.experiments._engine._messages import warn
from gf2ring.experiments._engine._runner import run
from gf2ring.experiments._engine._settings import check_confidence, seeds_of
from gf2ring.experiments._results._rows import Row
from gf2ring.mdpc import Threshold

if TYPE_CHECKING:
    import pandas as pd

WEIGHTED_COLUMNS = ("density", "weighted_dfr", "weighted_low", "weighted_high")
OUTCOME_COLUMNS = ("trials", "failures", "dfr", "low", "high", *WEIGHTED_COLUMNS, "histogram")

# The guess at a trial's time, until a chunk has been timed. A step takes r d times this long.
_SECONDS_A_PAIR = 2.3e-11
# A trial of a decoder that has no threshold counts as this many steps.
_COSTLY = 2000
_LONGEST_REPLAY = 8192  # trials of one row


def dfr(
    r: int | Iterable[int],
    d: int | Iterable[int],
    t: int | Iterable[int],
    *,
    threshold: str | int | Threshold | Iterable[str | int | Threshold] | None = None,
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
    divided. With one seed, all decoders get the same trials. The simulator is not constant-time.

    ``r``, ``d``, ``t``, ``keys``, ``errors`` and the decoder's options each take a list too, and
    every combination is run. Each of several algorithms gets the options that apply to it.
    Several values of ``iterations`` together cost only as much as the largest.

    Args:
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error.
        threshold: ``"level1"``, ``"level3"``, ``"level5"``, ``"model"``, an integer or an
            `mdpc.Threshold`. The algorithms that use one need it.
        trials: How many trials to run for each setting.
        seed: A non-negative integer.
        max_failures: Stop each setting after this many failures, in the order of the trials.
        shard: ``(k, n)`` runs only part k of n, from 0, for job arrays. `load` merges the parts.
        out: A CSV file that gets each chunk of trials as it finishes. Trials that it already
            holds are not run again, so the same call resumes, and more ``trials`` extend it.
        workers: The number of local threads; by default, one for each usable CPU. With
            ``executor``, the number of workers to keep busy, if the executor does not report it.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor` to run the chunks on.
        keys: The class of keys. Capital letters stand for numbers, as in ``"type2:5"``.

            - ``"fresh"``: a new uniform key for each trial.
            - ``"fixed"``, ``"fixed:SEED"``: one random key for all trials.
            - ``"type1:F"``: a block has F ones in arithmetic progression.
            - ``"type2:M"``: some distance occurs M times between the ones of a block.
            - ``"type3:M"``: two blocks share M ones, at some rotation.
            - ``"filtered:M"``: uniform among the keys in which both of those counts are below M.
            - ``"gathering:M:EPS"``: all but EPS of the ones of h0 lie in M consecutive positions.
            - The blocks of your own key, such as ``(h0, h1)``; or an `mdpc.Sampler`.
        errors: The class of errors.

            - ``"uniform"``.
            - ``"N:L"``, ``"2N:L"``, ``"C:L"``: shares L positions with a near-codeword, with a sum
              of two, or with a codeword. Only L stands for a number, as in ``"N:7"``.
            - ``"gathering:M:EPS"``: as for keys, in e0.
            - ``"pair:D"``, ``"pair:D:K"``: e0 has one pair, or K pairs, of ones at distance D.
            - An `mdpc.Sampler`.
        histogram: Add the column ``histogram``: a tuple whose entry k counts the trials that were
            decoded in exactly k steps. Stored trials whose steps are unknown are run again.
        confidence: The level of the two-sided Clopper-Pearson interval.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: ``algorithm``, which is ``"bgf"`` (the default), ``"bg"``,
            ``"classic"``, ``"backflip"``, ``"bike_flip"``, ``"bf_max"``, ``"step_by_step"``,
            ``"pickyfix"``, ``"sum_product"``, ``"min_sum"`` or an `mdpc.Algorithm`; ``blocks``;
            ``iterations``; and the other options that `mdpc.Decoder` lists.

    Returns:
        A row for each setting. The settings that differ come first, and then ``trials``,
        ``failures``, the rate ``dfr``, and its interval ``low`` and ``high``. The others follow,
        with the ``density`` of the classes of key and error, and the rate and its interval times
        that: ``weighted_dfr``, ``weighted_low`` and ``weighted_high``.

    Examples:
        >>> table = dfr([443, 467], 15, 18, threshold="model", trials=1000, seed=1)
        >>> table[["r", "trials", "failures"]].to_numpy().tolist()
        [[443, 1000, 128], [467, 1000, 30]]
    """
    require("experiments.dfr", "pandas", "scipy")
    check_names(decoder_options, dfr)
    check_confidence(confidence)
    found = cases(
        r, d, t, seed=seed, keys=keys, errors=errors, threshold=threshold, **decoder_options
    )
    where = {"shard": shard, "out": out, "workers": workers, "executor": executor}
    pools = _count(found, trials, seed, max_failures, histogram, progress=progress, **where)
    return _table(pools, confidence, histogram)


def failed_trials(r: int, d: int, t: int, **options: Any) -> Indices:
    """Return the ascending indices of the trials that fail in ``dfr(r, d, t, **options)``.

    With the run's ``out`` file, they are read from it and nothing is simulated again.
    `replay` turns an index into the trial's key and error.

    Examples:
        >>> failed_trials(467, 15, 18, threshold="model", trials=1000, seed=1, max_failures=3)
        array([ 43,  97, 104])
    """
    check_names(options, dfr)
    if missing := [name for name in ("trials", "seed") if name not in options]:
        raise TypeError(f"failed_trials() needs the run's '{missing[0]}'.")
    check_confidence(options.pop("confidence", 0.95))
    options.pop("histogram", None)
    names = ("trials", "max_failures", "shard", "out", "workers", "executor", "progress")
    how = {name: options.pop(name) for name in names if name in options}
    if len(found := cases(r, d, t, **options)) > 1:
        raise TypeError(f"failed_trials() takes one setting, but its lists make {len(found)}.")
    (by_seed,) = _count(found, seed=options["seed"], list_failures=True, **how).values()
    tally: Tally = by_seed[options["seed"]]
    return tally.earliest


def _count(
    found: dict[Setting, Case],
    trials: int,
    seed: int,
    max_failures: int | None = None,
    histogram: bool = False,
    list_failures: bool = False,
    **where: Any,
) -> Pools:
    trials, ends_early = integer("trials", trials, 1, 2**63 - 1), max_failures is not None
    most = integer("max_failures", max_failures, 1) if ends_early else None
    if ends_early and where.get("shard") is not None:
        raise ValueError(
            "'shard' does not combine with 'max_failures', since no shard knows of the failures "
            "before its own. Drop one of them."
        )
    jobs = []
    for setting, case in found.items():
        tally = Tally(setting.steps or math.inf, most, list_failures, histogram, fill_in=True)
        group = _group_key(setting, case)
        jobs.append(Job(setting, case, tally, group=group, seconds=_guess(setting)))
    return run(DFR, jobs, units=trials, seed=int(seed), ordered=ends_early, **where)


def _group_key(setting: Setting, case: Case) -> Hashable:
    """Return a key shared by settings that differ only in ``iterations``. One pass serves them."""
    # Digests depend on the limit, so the functions themselves stand in for them.
    digests: dict[str, Any] = dict.fromkeys(["threshold_digest", "algorithm_digest"])
    unlimited = setting._replace(iterations=None, steps=None, **digests)
    return unlimited, case.decoder.threshold, case.decoder.algorithm


def _guess(s: Setting) -> float:
    """Guess the seconds that a trial takes. Infinity if there is no way to know."""
    if s.code() or s.keys.startswith("filtered"):
        return math.inf
    steps = min(s.steps, _COSTLY) if s.threshold and s.steps else _COSTLY
    return _SECONDS_A_PAIR * max(s.r, 4096) * s.d * s.blocks / 2 * steps


def _work(served: list[Case], _: Any, start: int, stop: int, check: Check) -> list[Outcomes]:
    case = max(served, key=lambda case: case.decoder.steps or math.inf)
    return [run_trials(case.decoder, case.stream, start, stop, check)] * len(served)


def _replay(case: Case, rows: list[Row], thorough: bool) -> bool:
    """Run again some stored failures, the first stored trials, and one long row."""
    failures, trials = (256, 2048) if thorough else (64, 128)
    long_row = max(filter(_is_quick, rows), key=itemgetter("trials"), default=None)
    for row in rows:
        stream, (start, end) = reseeded(case.stream, row["seed"]), row["range"]
        failed, stop = failed_in(row), end if row is long_row else min(end, start + trials)
        if not run_given(case.decoder, *draw(stream, failed[:failures])).failed.all():
            return False
        outcomes = run_trials(case.decoder, stream, start, stop)
        if not np.array_equal(start + np.flatnonzero(outcomes.failed), failed[failed < stop]):
            return False
        steps = chunk_values(start, *outcomes)["histogram"]
        if stop == end and row.get("histogram") not in (None, steps):
            return False
        failures, trials = max(0, failures - len(failed)), max(0, trials - (stop - start))
    return True


def _is_quick(row: Row) -> bool:
    """Whether a row is worth replaying whole, which compares the steps of all its trials.

    A `Threshold` needs no such replay, since its digest covers all its values. A row of an earlier
    release gets none either, since it can take minutes.
    """
    setting = Setting.from_row(row)
    has_more_than_a_rule = len(setting.code()) > bool(setting.threshold_digest)
    is_old = old_digests(setting) or row.get("continues")
    return has_more_than_a_rule and not is_old and row["trials"] <= _LONGEST_REPLAY


def _table(pools: Pools, confidence: float, histogram: bool = False) -> pd.DataFrame:
    import pandas as pd

    settings, tallies = [s for s, _ in pools], [by_seed.values() for by_seed in pools.values()]
    trials = pd.Series([sum(x.trials for x in pooled) for pooled in tallies], dtype=np.int64)
    failures = pd.Series([sum(x.failures for x in pooled) for pooled in tallies], dtype=np.int64)
    low, high = clopper_pearson(failures, trials, confidence)
    rates = {"dfr": failures / trials, "low": low, "high": high}
    share = np.array([density(s.r, s.d, s.t, s.keys, s.errors, s.blocks) for s in settings])
    columns = {
        "seed": pd.Series(list(map(seeds_of, pools.values())), dtype=object),
        "trials": trials,
        "failures": failures,
        **rates,
        "density": share,
        **{f"weighted_{name}": rate * share for name, rate in rates.items()},
    }
    if histogram:
        columns["histogram"] = pd.Series(list(map(_histogram, tallies)), dtype=object)
    unweighted = () if (share < 1).any() else WEIGHTED_COLUMNS
    results = [name for name in OUTCOME_COLUMNS if name in columns and name not in unweighted]
    return with_settings("dfr", settings, columns, results)


def _histogram(tallies: Iterable[Tally]) -> tuple[int, ...] | None:
    if any(tally.with_steps.size != tally.done.size for tally in tallies):
        return None
    steps = sum((tally.steps or Counter() for tally in tallies), Counter[int]())
    return tuple(steps[k] for k in range(max(steps, default=-1) + 1))


def _loaded_table(pools: Pools, confidence: float, histogram: bool = False) -> pd.DataFrame:
    """Sort the settings into curves along r. Versions of a function keep their order."""

    def place(key: tuple[Setting, Any]) -> Any:
        s = key[0].unversioned()
        return s.d, s.t, repr((s.algorithm, s.threshold)), s.r, repr(s)

    table = _table({key: pools[key] for key in sorted(pools, key=place)}, confidence, histogram)
    if histogram and (lacking := table["histogram"].isna().sum()):
        warn(
            f"{lacking} of {len(table)} settings have no histogram, since some of their rows are "
            "of version 1 or overlap. dfr(..., histogram=True, out=...) fills them in."
        )
    return table


DFR = Experiment("trials", DFR_FORMATS, Setting.from_row, Tally, _work, _loaded_table, (), _replay)
DFR_WITH_STEPS = DFR._replace(
    count=partial(Tally, histogram=True), table=partial(_loaded_table, histogram=True)
)
