"""The error floor, as a sum over the overlaps with near-codewords."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gf2ring import Ring
from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._cases import Case, cases, check_names
from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._engine._experiment import Check, Values
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._overlaps import (
    descend_overlaps,
    last_denser,
    log2_densities,
    log2_sum,
    marked_blocks,
)
from gf2ring.experiments._rare._replicas import (
    LOG2,
    REAL,
    Method,
    experiment_of,
    is_average,
    run_replicas,
    search_of,
)
from gf2ring.experiments._rare._verdict import Estimate, pool
from gf2ring.experiments._rare._walk import (
    CHAINS,
    MOST_REPLICAS,
    Specimen,
    Walk,
    checked_chains,
)
from gf2ring.experiments._results._cells import INTEGER

if TYPE_CHECKING:
    import pandas as pd

_UNUSUAL = -12  # log2 of a density
_ENOUGH_FAILURES = 256  # at which a replica stops counting an overlap
_FAILURES_TO_PREFER = 30  # from which on a count is reported, and not the descent
_CONTRADICTION = 0.999  # the level of the intervals of count and descent, which have to meet


def error_floor(
    r: int | Iterable[int],
    d: int | Iterable[int],
    t: int | Iterable[int],
    *,
    trials: int,
    seed: int,
    lowest: int | None = None,
    descend: bool = True,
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
    """Estimate what the errors near a near-codeword add to the failure rate, term by term.

    The term of overlap L is the chance that an error fails, and shares L positions with its
    nearest near-codeword. Each is counted. Those that counting cannot reach come from a descent in
    L. **The sum leaves out all lower overlaps, so it is a lower estimate of the failure rate.**
    The arguments that are not listed here are those of `rare_dfr`.

    Args:
        trials: The most to count for each overlap, rounded up to equal shares for the replicas
            and, with one key, its blocks. A replica stops at about 256 failures. More ``replicas``
            extend a file only if ``trials`` grows in proportion.
        lowest: The last overlap. By default, the least that fewer than one error in 4096 has.
        descend: Whether to run the descent. Without it, terms with no failure are only bounded.

    Returns:
        A row for each ``overlap``, falling. ``log2_density`` is the mean number of near-codewords
        at that overlap, and ``log2_rate`` the share of such errors that fail and have no nearer
        word. ``log2_term`` is their product, within ``log2_low`` and ``log2_high``. Its ``method``
        is ``"counted"`` (see ``trials`` and ``failures``), ``"descent"``, or ``"bounded"`` where
        nothing was seen and the term is NaN. ``log2_sum`` adds up the terms so far, and
        ``log2_sum_low`` and ``log2_sum_high`` their ends, bounds included. ``reliable``,
        ``doubt``, ``decodings`` and ``examples`` are as in `rare_dfr`, and speak of the term; its
        limit of 2^-30 for an average over keys applies to ``log2_rate``. Runs that differ in
        ``most_trials``, which is a replica's share, in ``lowest`` or in ``descend`` are not pooled.

    Examples:
        >>> table = error_floor(1019, 15, 18, threshold="model", trials=2000, population=8, seed=1)
        >>> table.overlap.tolist()
        [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5]
    """
    require("experiments.error_floor", "pandas", "scipy")
    check_names({k: v for k, v in decoder_options.items() if k != "errors"}, error_floor)
    check_confidence(confidence)
    if not isinstance(descend, bool | np.bool_):
        raise TypeError(f"'descend' must be True or False, not {type(descend).__name__}")
    seed, replicas = integer("seed", seed, 0), integer("replicas", replicas, 1, MOST_REPLICAS)
    share = -(-integer("trials", trials, 1, 2**48) // replicas)
    jobs = [
        (setting, case, (checked_chains(population), share, _lowest(setting, lowest), int(descend)))
        for setting, case in cases(r, d, t, seed=seed, keys=keys, **decoder_options).items()
    ]
    return run_replicas(
        _TERMS,
        jobs,
        seed=seed,
        units=replicas,
        shard=shard,
        out=out,
        workers=workers,
        executor=executor,
        confidence=confidence,
        progress=progress,
    )


def _lowest(setting: Setting, lowest: int | None) -> int:
    r, d, t, blocks = setting.r, setting.d, setting.t, setting.blocks
    if lowest is None:
        return min(last_denser(log2_densities(r, d, t, blocks), _UNUSUAL) + 1, d, t)
    return integer("lowest", lowest, max(1, d + t - blocks * r), min(d, t))


class Finding(NamedTuple):
    """What one replica found at one overlap."""

    level: int
    trials: int
    failures: int
    rate: float  # log2, by descent; NaN where that did not run or was lost
    families: float
    decodings: int
    example: Specimen


def _replica(
    case: Case,
    replica: int,
    chains: int,
    trials: int,
    lowest: int,
    descend: int,
    check: Check,
) -> list[Finding]:
    search, t = search_of(case, replica, chains, check), case.stream.t
    counters = [Walk(search, block) for block in marked_blocks(case.stream)]
    share = -(-trials // len(counters))
    terms = descend_overlaps(search, t, lowest) if descend else iter(())
    findings = []
    for overlap in range(min(case.stream.d, t), lowest - 1, -1):
        done = failures = search.decodings = 0
        example: Specimen = ()
        while done < share and failures < _ENOUGH_FAILURES:  # as many trials for each block
            size = min(share - done, max(_ENOUGH_FAILURES // len(counters), done // 4, 1))
            for counter in counters:
                failures += counter.count(t, overlap, size, size).nearest
                example = example or counter.example
            done += size
        rate = families = math.nan
        if (term := next(terms, None)) is not None:
            rate, families, example = term.log2_rate, term.families, example or term.example
        done *= len(counters)
        findings.append(Finding(overlap, done, failures, rate, families, search.decodings, example))
    return findings


def _pooled(
    setting: Setting, replicas: list[tuple[Finding, ...]], confidence: float
) -> Iterator[Values]:
    densities = log2_densities(setting.r, setting.d, setting.t, setting.blocks)
    ring, sums, doubt = Ring(setting.r), [-math.inf] * 3, ""
    for findings in zip(*replicas, strict=True):
        method, estimate = _rate(findings, is_average(setting), confidence)
        if method == "descent":  # which builds on the overlaps above
            doubt = estimate.doubt or doubt
            estimate = estimate._replace(doubt=doubt)
        density = float(densities[findings[0].level])
        ends = [density + end for end in estimate[:3]]
        sums = [s if math.isnan(x) else log2_sum([s, x]) for s, x in zip(sums, ends, strict=True)]
        specimens = (finding.example for finding in findings)
        yield {
            "overlap": findings[0].level,
            "method": method,
            "trials": sum(finding.trials for finding in findings),
            "failures": sum(finding.failures for finding in findings),
            "log2_density": density,
            "log2_rate": estimate.log2,
            **dict(zip(("log2_term", "log2_low", "log2_high"), ends, strict=True)),
            "log2_sum": sums[0] if sums[0] > -math.inf else math.nan,
            "log2_sum_low": sums[1],
            "log2_sum_high": sums[2],
            "reliable": not estimate.doubt,
            "decodings": sum(finding.decodings for finding in findings),
            "doubt": estimate.doubt,
            "examples": examples_of(specimens, ring, setting.d, setting.blocks),
        }


def _rate(findings: Sequence[Finding], averages: bool, confidence: float) -> tuple[str, Estimate]:
    """Return the better of an overlap's count and its descent, and which that is."""
    trials = sum(finding.trials for finding in findings)
    failures = sum(finding.failures for finding in findings)

    def counted(level: float) -> Estimate:
        with np.errstate(divide="ignore"):
            low, high = map(float, np.log2(clopper_pearson(failures, trials, level)))
        return Estimate(math.log2(failures / trials) if failures else math.nan, low, high)

    def descended(level: float) -> Estimate:
        return pool([f.rate for f in findings], [f.families for f in findings], averages, level)

    reached = all(finding.rate > -math.inf for finding in findings)
    if failures >= _FAILURES_TO_PREFER or not reached:
        return "counted" if failures else "bounded", counted(confidence)
    count, descent = counted(_CONTRADICTION), descended(_CONTRADICTION)
    if failures and (descent.doubt or count.low > descent.high):
        return "counted", counted(confidence)
    estimate = descended(confidence)
    if descent.low > count.high:
        estimate = estimate._replace(doubt="the descent and the count disagree")
    return "descent", estimate


_TERMS = Method(
    kind="floor",
    design=("population", "most_trials", "lowest", "descend"),
    finding=Finding,
    stored={"trials": INTEGER, "failures": INTEGER, "rate": LOG2, "families": REAL},
    replica=_replica,
    pooled=_pooled,
    columns=(
        *("overlap", "log2_term", "log2_low", "log2_high", "method", "reliable", "log2_sum"),
        *("log2_sum_low", "log2_sum_high", "trials", "failures", "log2_density", "log2_rate"),
        *("decodings", "doubt", "examples"),
    ),
)
FLOOR = experiment_of(_TERMS)
