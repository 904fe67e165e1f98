"""Failure rates by descent in the error's weight."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import TYPE_CHECKING, Any

from gf2ring import Ring
from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._cases import Case, cases, check_names
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._engine._experiment import Check, Values
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._counts import with_counts
from gf2ring.experiments._rare._descent import Rung, descend, starting_weight
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._replicas import (
    LOG2,
    REAL,
    Method,
    experiment_of,
    is_average,
    run_replicas,
    search_of,
)
from gf2ring.experiments._rare._verdict import log2_mean, pool_descents
from gf2ring.experiments._rare._walk import CHAINS, MOST_REPLICAS, checked_chains
from gf2ring.experiments._results._cells import INTEGER, WORD

if TYPE_CHECKING:
    import pandas as pd


def rare_dfr(
    r: int | Iterable[int],
    d: int | Iterable[int],
    t: int | Iterable[int],
    *,
    seed: int,
    keys: Any = "fresh",
    replicas: int = 8,
    population: int = CHAINS,
    shard: tuple[int, int] | None = None,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    confidence: float = 0.95,
    progress: bool | None = None,
    **decoder_options: Any,
) -> pd.DataFrame:
    """Estimate failure rates that are too small to count, for each error weight down to t.

    It starts at a weight where failures are common, and follows a population of them down. A
    second descent starts at a near-codeword and moves away, which finds the error floor. **The
    result is an estimate, and too low if both miss a kind of failure.** docs/rare-failures.md says
    which they can miss. The seed fixes the result, however the work is divided.

    Args:
        r: The block size. As in `dfr`, lists of values multiply out.
        d: The weight of each block of the key.
        t: The last weight, and the one that the decoder assumes at every weight.
        seed: A non-negative integer.
        keys: ``"fresh"`` or ``"filtered:M"`` for the average over keys, which is never marked
            reliable below 2^-30; or one key, as ``"fixed"``, ``"fixed:SEED"`` or your own.
        replicas: The independent descents, which give the interval and are the units of work.
        population: The chains in each. Time grows with it, and the variance falls.
        shard: ``(k, n)`` runs only part k of n of the replicas. `load` merges the parts.
        out: A CSV file that gets each replica as it finishes. The same call resumes, and more
            ``replicas`` extend it.
        workers: As for `dfr`.
        executor: As for `dfr`.
        confidence: The level of the two-sided interval.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: Those of `mdpc.Decoder`, such as ``blocks`` and ``threshold``.

    Returns:
        A row for each weight ``t``, falling: the settings (with the argument t as ``decoder_t``),
        ``log2_dfr``, ``log2_low`` and ``log2_high``, ``reliable``, the reason for any ``doubt``,
        the ``decodings`` spent on it, and `Examples` of its failures as ``examples``.
        ``log2_by_weight`` and ``log2_by_overlap`` are what each descent found, where it ran.
        ``spread``, ``acceptance`` and ``families`` are the diagnostics, with the plain
        ``trials`` that check the descents and their ``failures``. A rate is NaN if no failure
        was met.

    Warns:
        UserWarning: If a row is not reliable.

    Examples:
        >>> table = rare_dfr(557, 15, 18, threshold="model", keys="fixed", population=32, seed=1)
        >>> last = table.iloc[-1]
        >>> int(last.t), round(last.log2_dfr), bool(last.reliable)
        (18, -17, True)
    """
    require("experiments.rare_dfr", "pandas", "scipy")
    check_names({k: v for k, v in decoder_options.items() if k != "errors"}, rare_dfr)
    check_confidence(confidence)
    seed, design = integer("seed", seed, 0), (checked_chains(population),)
    found = cases(r, d, t, seed=seed, keys=keys, **decoder_options)
    return run_replicas(
        _DESCENT,
        [(setting, case, design) for setting, case in found.items()],
        seed=seed,
        units=integer("replicas", replicas, 1, MOST_REPLICAS),
        shard=shard,
        out=out,
        workers=workers,
        executor=executor,
        confidence=confidence,
        progress=progress,
    )


def _replica(case: Case, replica: int, chains: int, check: Check) -> list[Rung]:
    # Each replica repeats the same pilot, so that all start at one weight.
    start = starting_weight(search_of(case, MOST_REPLICAS, CHAINS, check))
    search = search_of(case, replica, chains, check)
    return with_counts(search, descend(search, start))


def _pooled(
    setting: Setting, replicas: list[tuple[Rung, ...]], confidence: float
) -> Iterator[Values]:
    estimates = pool_descents(replicas, is_average(setting), confidence)
    ring = Ring(setting.r)
    for rungs, estimate in zip(zip(*replicas, strict=True), estimates, strict=True):
        weights = [rung.weight_rate for rung in rungs if rung.by_weight == "measured"]
        overlaps = [rung.overlap_rate for rung in rungs if rung.by_overlap != "skipped"]
        specimens = (rung.example for rung in rungs)
        yield {
            "t": rungs[0].level,
            "log2_dfr": estimate.log2,
            "log2_low": estimate.low,
            "log2_high": estimate.high,
            "reliable": not estimate.doubt,
            "decodings": sum(rung.decodings for rung in rungs),
            "doubt": estimate.doubt,
            "log2_by_weight": log2_mean(weights) if weights else math.nan,
            "log2_by_overlap": log2_mean(overlaps) if overlaps else math.nan,
            "spread": estimate.spread,
            "acceptance": fmean(rung.acceptance for rung in rungs),
            "families": fmean(rung.weight_families for rung in rungs),
            "trials": sum(rung.trials for rung in rungs),
            "failures": sum(rung.failures for rung in rungs),
            "examples": examples_of(specimens, ring, setting.d, setting.blocks),
            "decoder_t": setting.t,
        }


_DESCENT = Method(
    kind="rare",
    design=("population",),
    finding=Rung,
    stored={"by_weight": WORD, "weight_rate": LOG2, "weight_families": REAL, "acceptance": REAL}
    | {"by_overlap": WORD, "overlap_rate": LOG2, "overlap_families": REAL, "rest": LOG2}
    | {"undone": LOG2, "trials": INTEGER, "failures": INTEGER, "weak_rate": LOG2},
    replica=_replica,
    pooled=_pooled,
    columns=(
        *("t", "log2_dfr", "log2_low", "log2_high", "reliable", "decodings", "doubt"),
        *("log2_by_weight", "log2_by_overlap", "spread", "acceptance", "families"),
        *("trials", "failures", "examples", "decoder_t"),
    ),
)
RARE = experiment_of(_DESCENT)
