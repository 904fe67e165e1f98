"""Counts beside a replica's descents, which show kinds of failure that those missed."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gf2ring.experiments._dfr._classes import Class, density, overlap_limits
from gf2ring.experiments._rare._descent import Rung
from gf2ring.experiments._rare._walk import Search, Walk

DEEPEST_AVERAGE = -30  # log2 of a rate. Below it, keys too mild for a count can rule the average.

_LEAST_TRIALS, _CLASS_TRIALS = 2**16, 2**12
_ENOUGH_FAILURES = 16
_UNEXPECTED = 1 / 256  # the number of failures that the descents promise for the plain count
_UNUSUAL = 2**-6  # the share of the keys in a class that is worth a count of its own


def with_counts(search: Search, rungs: list[Rung]) -> list[Rung]:
    """Count where the descents promise no failure; and for an average, under weak keys too."""
    rungs, rates = list(rungs), [max(rung.weight_rate, rung.overlap_rate) for rung in rungs]
    most = max(_LEAST_TRIALS, sum(rung.decodings for rung in rungs) // 8)
    i = next((i for i, rate in enumerate(rates) if most * 2**rate < _UNEXPECTED), -1)
    walk, rung = Walk(search), rungs[i]
    count = walk.count(rung.level, 0, _ENOUGH_FAILURES, most)
    rungs[i] = rung._replace(
        trials=count.trials,
        failures=count.failures,
        decodings=rung.decodings + count.trials,
        example=walk.example or rung.example,
    )
    if search.averages:
        i = next((i for i, rate in enumerate(rates) if rate < DEEPEST_AVERAGE), -1)
        rungs[i] = _with_weak_keys(search, rungs[i], 2 ** max(rates[i], DEEPEST_AVERAGE))
    return rungs


def _with_weak_keys(search: Search, rung: Rung, rate: float) -> Rung:
    """Record the most that one class of weak keys adds to the average."""
    for keys, share in _weak_classes(search, rate):
        walk = Walk(search, keys=keys)
        count = walk.count(rung.level, 0, _ENOUGH_FAILURES, _CLASS_TRIALS)
        rung = rung._replace(decodings=rung.decodings + count.trials)
        if (part := share * count.failures / count.trials) > 2**rung.weak_rate:
            example = walk.example if part > rate else rung.example
            rung = rung._replace(weak_rate=math.log2(part), example=example)
    return rung


def _weak_classes(search: Search, least_share: float) -> Iterator[tuple[Class, float]]:
    r, d, t, blocks = search.stream[:4]
    refused = search.stream.keys.numbers[0] if search.stream.keys.kind == "filtered" else d + 1
    for kind, (least, most) in overlap_limits(r, d).items():
        for m in range(least, min(most + 1, refused)):
            keys = Class(kind, (m,))
            if least_share < (share := density(r, d, t, str(keys), "uniform", blocks)) < _UNUSUAL:
                yield keys, share
