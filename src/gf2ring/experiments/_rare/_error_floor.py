"""The error floor, as a sum over the overlaps with near-codewords."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from gf2ring._util.checks import integer
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._dfr._cases import cases, check_names
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._engine._experiment import Job, Values
from gf2ring.experiments._engine._settings import check_confidence
from gf2ring.experiments._rare._estimates import (
    COMPOSITE,
    FEW_FAMILIES,
    FEW_REPLICAS,
    LEAST_FAMILIES,
    MOST_EFFORT,
    PRECISE,
    REPLICAS,
    SPREAD,
    Estimate,
    standing_doubt,
)
from gf2ring.experiments._rare._features import Code, densities, is_composite, least_unusual
from gf2ring.experiments._rare._findings import Findings, Wish, levels_at, mass_in
from gf2ring.experiments._rare._floor_terms import Overlap, floor_rows
from gf2ring.experiments._rare._tasks import (
    POPULATION,
    Method,
    Stored,
    checked_population,
    experiment_of,
    run_searches,
    table_of,
)

if TYPE_CHECKING:
    import pandas as pd

_UNUSUAL = -12  # log2 of a density
_ENOUGH_FAILURES = 256  # at which a replica stops counting an overlap
_DEEPEST_AVERAGE = 2**-30  # of a rate. Below it, weak keys can rule an average over keys.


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
    population: int = POPULATION,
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

    Args:
        r: The block size. As in `dfr`, settings may be lists, and every combination is run.
        d: The weight of each block of the key.
        t: The weight of the error.
        trials: The most to count for each overlap, rounded up to equal shares for the replicas.
            A replica stops at about 256 failures. More ``replicas``
            extend a file only if ``trials`` grows in proportion.
        seed: A non-negative integer.
        lowest: The last overlap. By default, the least that fewer than one error in 4096 has.
        descend: Whether to run the descent. Without it, terms with no failure are only bounded.
        keys: ``"fresh"`` or ``"filtered:M"`` for the average over keys; or one key, as
            ``"fixed"``, ``"fixed:SEED"`` or your own blocks, such as ``(h0, h1)``.
        replicas: The independent runs. A descent with fewer than 8 is never reliable.
        population: The chains in a descent.
        shard: ``(k, n)`` runs part k of n, from 0. Every part runs the first 8 descents.
        out: A CSV file that saves each run about every ten seconds. The same call resumes.
        workers: The number of local threads; by default, one for each usable CPU.
        executor: A Dask ``Client`` or a `concurrent.futures.Executor` to run on.
        confidence: The level of the two-sided intervals.
        progress: Whether to show a bar. By default, only in terminals and notebooks.
        **decoder_options: Those of `mdpc.Decoder`. ``algorithm`` is ``"bgf"`` (the default),
            ``"bg"``, ``"classic"``, ``"backflip"``, ``"bike_flip"``, ``"bf_max"``,
            ``"step_by_step"``, ``"pickyfix"``, ``"sum_product"``, ``"min_sum"`` or an
            `mdpc.Algorithm`. Most need a ``threshold``: ``"level1"``, ``"level3"``, ``"level5"``,
            ``"model"``, an integer or an `mdpc.Threshold`. Others are ``blocks``, ``iterations``
            and the algorithm's own.

    Returns:
        A row for each ``overlap``, falling. ``log2_density`` is the mean number of near-codewords
        at that overlap, and ``log2_rate`` the share of such errors that fail and have no nearer
        word. ``log2_term`` is their product, within ``log2_low`` and ``log2_high``. Its ``method``
        is ``"counted"`` (see ``trials`` and ``failures``), ``"descent"``, or ``"bounded"`` where
        nothing was seen and the term is NaN. ``log2_sum`` adds up the terms so far, and
        ``log2_sum_low`` and ``log2_sum_high`` their ends, bounds included. ``reliable``,
        ``doubt``, ``decodings`` and ``examples`` are as in `rare_dfr`, and refer to the term. Weak
        keys are not searched for, so an average over keys is in doubt where ``log2_rate`` is below
        -30. Runs that differ in ``most_trials``, which is a replica's share, in ``lowest`` or in
        ``descend`` are not pooled.

    Examples:
        >>> table = error_floor(1019, 15, 18, threshold="model", trials=2000, lowest=8, seed=1)
        >>> table.overlap.tolist()
        [15, 14, 13, 12, 11, 10, 9, 8]
    """
    require("experiments.error_floor", "pandas", "scipy")
    check_names({k: v for k, v in decoder_options.items() if k != "errors"}, error_floor)
    check_confidence(confidence)
    if not isinstance(descend, bool | np.bool_):
        raise TypeError(f"'descend' must be True or False, not {type(descend).__name__}")
    seed, replicas = integer("seed", seed, 0), integer("replicas", replicas, 1)
    share = -(-integer("trials", trials, 1, 2**48) // replicas)
    jobs = []
    for setting, case in cases(r, d, t, seed=seed, keys=keys, **decoder_options).items():
        design = checked_population(population), share, _lowest(setting, lowest), int(descend)
        jobs.append(Job(setting, case, Stored(partial(_wishes, setting, design)), design))
    where = {"shard": shard, "out": out, "workers": workers, "executor": executor}
    pools = run_searches(_TERMS, jobs, replicas, seed=seed, progress=progress, **where)
    return table_of(_TERMS, pools, confidence, warns=shard is None)


def _code(setting: Setting) -> Code:
    return Code(setting.r, setting.d, setting.t, setting.blocks)


def _lowest(setting: Setting, lowest: int | None) -> int:
    r, d, t, blocks = code = _code(setting)
    if lowest is None:
        return min(least_unusual(code, "overlap", _UNUSUAL), d, t)
    return integer("lowest", lowest, max(1, d + t - blocks * r), min(d, t))


def _wishes(setting: Setting, design: Sequence[int], findings: Findings) -> list[Wish]:
    """Ask for the counts, and for more effort until the ladder gives every overlap precisely."""
    (_, most, lowest, descend), t = design, setting.t
    hints = {"wanted": _ENOUGH_FAILURES, "most": most}
    wishes = [Wish(("count", t, x), 0, 0, hints) for x in range(lowest, min(setting.d, t) + 1)]
    key = "overlap", t, 0
    runs, effort = findings.best(key), findings.effort(key)
    descents = [x for level in range(lowest, t + 1) if (x := _descent(setting, findings, level))]
    is_short = any(run["levels"] and "undone" not in run for run in runs) and not levels_at(
        runs, lowest
    )
    is_wide = any(estimate.width > PRECISE for estimate, _ in descents)
    if descend and (
        not runs or (len(runs) >= REPLICAS and effort < MOST_EFFORT and (is_short or is_wide))
    ):
        wishes.append(Wish(key, effort + 1, REPLICAS, {"lowest": lowest}))
    return wishes


def _descent(setting: Setting, findings: Findings, level: int) -> tuple[Estimate, str] | None:
    """Return the share of an overlap's errors that fail, and its doubt, if the ladder came down."""
    key = "overlap", setting.t, 0
    replicas = levels_at(findings.best(key), level)
    if not any("families" in found for (found,) in replicas):
        return None
    density = densities(_code(setting), "overlap")[level]
    rate = mass_in([[found | {"log2": found["log2"] - density}] for (found,) in replicas], key)
    is_average = not setting.keys.startswith(("fixed", "own:"))
    families = fmean(found["families"] for (found,) in replicas if "families" in found)
    doubts = {
        FEW_REPLICAS: len(replicas) < REPLICAS,
        SPREAD: rate.width > PRECISE,
        FEW_FAMILIES: families < LEAST_FAMILIES,
        COMPOSITE: is_average and is_composite(_code(setting)),
        "weak keys were not searched for": is_average and rate.mean < _DEEPEST_AVERAGE,
    }
    doubt = next((reason for reason, holds in doubts.items() if holds), standing_doubt(setting))
    return (rate, doubt) if rate.mean else None


def _rows(
    setting: Setting, design: Sequence[int], findings: Findings, confidence: float
) -> Iterator[Values]:
    t, overlaps = setting.t, []
    ladder = "overlap", t, 0
    for level in range(min(setting.d, t), design[2] - 1, -1):
        counts = findings.every(("count", t, level))
        failures, trials = findings.count(t, level)
        descent, doubt = _descent(setting, findings, level) or (None, "")
        followed = [found for (found,) in levels_at(findings.best(ladder), level)]
        examples = [found["example"] for found in (*counts, *followed) if found["example"]]
        work = sum(run["decodings"] for run in counts) + findings.spent(ladder, level)
        examples = examples[: max(len(counts), len(followed))]
        overlaps.append(Overlap(level, trials, failures, work, descent, doubt, examples))
    return floor_rows(setting, overlaps, confidence)


_TERMS = Method(
    kind="floor",
    design=("population", "most_trials", "lowest", "descend"),
    rows=_rows,
    columns=(
        *("overlap", "log2_term", "log2_low", "log2_high", "method", "reliable", "log2_sum"),
        *("log2_sum_low", "log2_sum_high", "trials", "failures", "log2_density", "log2_rate"),
        *("decodings", "doubt", "examples"),
    ),
)
FLOOR = experiment_of(_TERMS)
