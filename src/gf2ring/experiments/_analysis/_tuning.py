"""A search over affine thresholds, by the cross-entropy method."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from gf2ring import mdpc
from gf2ring._core.mdpc import max_lines
from gf2ring._util.chances import Floats, odd_overlap
from gf2ring._util.checks import integer, show
from gf2ring._util.extras import require
from gf2ring._util.files import StrPath
from gf2ring.experiments._analysis._decoders import (
    check_options,
    completed,
    least_where,
    uses_threshold,
)
from gf2ring.experiments._dfr._experiment import dfr
from gf2ring.experiments._engine._messages import progress_bar
from gf2ring.experiments._rare._rare_dfr import Rate, rate_by_cause

if TYPE_CHECKING:
    import pandas as pd

_ROUNDS, _CANDIDATES, _KEPT = 16, 16, 4
_FAILING = 1 / 32  # the share of trials that fail where lines are compared
_MEMORY = 0.7  # the part of the variance that a round keeps


class Tuned(NamedTuple):
    """What `tune_threshold` found.

    Attributes:
        threshold: The best rule. It is the starting one, unless another is shown to be better.
        evidence: A row for each rule that was judged: its ``threshold``, ``log2_dfr`` with its
            interval, the largest ``cause``, whether that is ``reliable``, and whether it was
            ``chosen``.
    """

    threshold: mdpc.Threshold
    evidence: pd.DataFrame


def tune_threshold(
    r: int,
    d: int,
    t: int,
    *,
    seed: int,
    by_step: bool = False,
    trials: int = 2000,
    out: StrPath | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
    **decoder_options: Any,
) -> Tuned:
    """Search for the affine threshold with the lowest failure rate.

    The search runs at this r, with errors just heavy enough to fail often. Each round compares 16
    lines on the same new trials, and moves to the mean of the best four, so that no lucky line
    wins. What is best for heavy errors can be poor at t. So the line found, the starting line and
    the one halfway are then judged at t itself, on fresh trials, as `rare_dfr` does. That takes
    most of the time when the rate is too small to count.

    Args:
        r: The block size at which the threshold will be used.
        d: The weight of each block of the key.
        t: The weight of the error.
        seed: A non-negative integer, which fixes the result.
        by_step: Whether each step gets an intercept of its own.
        trials: For each line in each round.
        out: A CSV file that saves the judging, so that the same call resumes it.
        workers: As for `dfr`.
        executor: As for `dfr`.
        progress: Whether to show bars. By default, only in terminals and notebooks.
        **decoder_options: Those of `mdpc.Decoder`. ``threshold`` is the affine rule to start from,
            by default `mdpc.Threshold.fitted`. The result holds for the options that were given;
            without a ``delta``, ``"bike_flip"`` gets ``max(1, round(d / 22))``.

    Returns:
        A `Tuned`.
    """
    require("experiments.tune_threshold", "pandas", "scipy")
    import pandas as pd

    check_options(decoder_options, tune_threshold)
    seed, trials = integer("seed", seed, 0), integer("trials", trials, 500)
    decoder = mdpc.Decoder(r, d, t, **(options := completed(r, d, t, decoder_options)))
    if not uses_threshold(options):
        raise ValueError(f"The algorithm {decoder.algorithm!r} has no threshold to tune.")
    start = options.pop("threshold")
    if not isinstance(start, mdpc.Threshold) or start.a is None:
        raise TypeError(
            f"The search starts from a line's coefficients, which {show(start)} does not give: "
            "pass a mdpc.Threshold.affine as 'threshold', or leave that out."
        )
    options |= {"workers": workers, "executor": executor}

    def failures(rules: list[mdpc.Threshold], weight: int, number: int) -> list[int]:
        """Count on the trials of one round. The judge's seed, with the number 0, is no round's."""
        own = seed * (_ROUNDS + 1) + number
        table = dfr(
            r, d, weight, threshold=rules, trials=trials, seed=own, progress=False, **options
        )
        by_name = dict(zip(table["threshold"], table["failures"], strict=True))
        return [by_name[rule.name] for rule in rules]

    def fails_often(rule: mdpc.Threshold, number: int, weight: int) -> bool:
        return failures([rule], weight, number)[0] >= _FAILING * trials

    def judge(rule: mdpc.Threshold) -> Rate:
        own = seed * (_ROUNDS + 1)
        return rate_by_cause(
            r, d, t, threshold=rule, seed=own, out=out, progress=progress, **options
        )

    rates = {"start": judge(start)}  # first, so that a bad `out` is refused before the search
    line = _lines_around(start, decoder)
    size = 1 + (min(decoder.steps or max_lines, max_lines) if by_step else 1)
    mean, spread, random = np.zeros(size), np.ones(size), np.random.RandomState(seed % 2**32)
    weight = decoder.t
    with progress_bar(_ROUNDS, 0, "rounds", progress) as bar:
        for number in range(1, _ROUNDS + 1):
            often = partial(fails_often, line(mean), number)
            weight = least_where(often, max(decoder.t, weight - 2), decoder.r, 1.03) or weight
            steps = random.standard_normal((_CANDIDATES // 2, size))
            points = mean + spread * np.concatenate([steps, -steps])
            counts = failures(list(map(line, points)), weight, number)
            best = points[np.argsort(counts, kind="stable")[:_KEPT]]
            variance = np.mean((best - mean) ** 2, axis=0)
            spread = np.sqrt(_MEMORY * spread**2 + (1 - _MEMORY) * variance)
            mean = best.mean(axis=0)
            bar.update()

    rules = {"start": start, "halfway": line(mean / 2), "searched": line(mean)}
    rates |= {name: judge(rule) for name, rule in rules.items() if name not in rates}
    bar_to_clear = rates["start"].log2_low
    better = [name for name, x in rates.items() if x.reliable and x.log2_high < bar_to_clear]
    chosen = min(better, key=lambda name: rates[name].log2_high, default="start")
    evidence = pd.DataFrame(list(rates.values())).drop(columns="causes")
    evidence.insert(0, "rule", list(rules))
    evidence["chosen"] = evidence["rule"] == chosen
    evidence["threshold"] = np.array(list(rules.values()), dtype=object)
    return Tuned(rules[chosen], evidence)


def _lines_around(start: Any, decoder: mdpc.Decoder) -> Callable[[Floats], mdpc.Threshold]:
    """Return the map from a point to a rule, which takes 0 to `start`.

    The first coordinate turns the lines about the mean weight of the first syndrome, and the others
    raise one line each. A unit of any is about a third of a counter's standard deviation.
    """
    r, d, t, blocks = decoder.r, decoder.d, decoder.t, decoder.blocks
    pivot, unit = r * odd_overlap(blocks * r, blocks * d, t), math.sqrt(d) / 6

    def line(point: Floats) -> mdpc.Threshold:
        parts = [np.atleast_1d(values) for values in (start.a, start.b, start.minimum, point[1:])]
        count = max(map(len, parts))
        a, b, least, raised = (np.pad(x.astype(float), (0, count - len(x)), "edge") for x in parts)
        turned = np.maximum(a + 3 * unit * point[0] / pivot, 0)
        b = b + (a - turned) * pivot + unit * raised
        slopes = [float(f"{slope:.5g}") for slope in turned]
        intercepts, minima = b.round(3).tolist(), least.astype(int).tolist()
        return mdpc.Threshold.affine(slopes, intercepts, minima, rounding=start.rounding)

    return line
