"""One replica of `rare_dfr`: the descent in the weight, and descents in the overlap beside it."""

from __future__ import annotations

import math
from typing import NamedTuple

from gf2ring.experiments._rare._overlaps import Sum, log2_sum
from gf2ring.experiments._rare._walk import SURVIVORS, Level, Search, Specimen, Walk

_PILOT_TRIALS, _PILOT_FAILURES = 256, 16
_NEGLIGIBLE = 10  # in bits: how far the descent in the weight is followed below the other
_MISSED = 1  # in bits: a lead of the overlaps, at which the next weight gets them too


class Rung(NamedTuple):
    """What one replica found at one weight. All rates are log2, and -inf where there is none."""

    level: int  # the weight
    # "measured"; "extinct"; or "stopped" or "lost" further up, where it had the rate given here.
    by_weight: str
    weight_rate: float
    weight_families: float
    acceptance: float = math.nan
    by_overlap: str = "skipped"  # or the state of a Sum
    overlap_rate: float = -math.inf
    overlap_families: float = math.nan
    rest: float = -math.inf  # the part of weight_rate whose overlaps that sum leaves out
    decodings: int = 0
    example: Specimen = ()


def starting_weight(search: Search) -> int:
    """Return a weight from t up at which about one error in 16 fails."""
    stream, walk = search.stream, Walk(search)

    def is_common(weight: int) -> bool:
        return walk.count(weight, 0, _PILOT_FAILURES, _PILOT_TRIALS).failures >= _PILOT_FAILURES

    n = stream.blocks * stream.r
    rare, common = stream.t - 1, stream.t
    while not is_common(common):
        if common == n:
            raise ValueError("this decoder fails too seldom at every weight that was tried")
        rare, common = common, min(n, 2 * common - stream.t + 1)
    while common - rare > 1:
        middle = (rare + common) // 2
        rare, common = (rare, middle) if is_common(middle) else (middle, common)
    return common


def descend(search: Search, start: int, knows_t: bool = False) -> list[Rung]:
    """Return a rung for each weight from `start` down to t.

    A decoder that `knows_t` can fail above t in ways that it never does at t. So if its rate
    falls away, that counts as the end of one kind of failure, and not as a bound on all.
    """
    t = search.stream.t
    decodings = dict.fromkeys(range(t, start + 1), 0)

    def charge(weight: int) -> None:
        decodings[weight] += search.decodings
        search.decodings = 0

    # A first look at the overlaps tells how far down the weights are worth following.
    first = Sum(search, t).begin() if start > t else None
    charge(t)

    walk, wanted = Walk(search), 2 * SURVIVORS * search.chains
    walk.count(start, 0, wanted, _PILOT_TRIALS * wanted)
    levels: dict[int, Level] = {}
    ending = Rung(t, "lost", 0.0, math.nan)
    for weight in range(start, t - 1, -1):
        level = walk.visit(last=weight == t)
        charge(weight)
        if level is None:
            ending = ending._replace(by_weight="extinct" if walk.extinct else "lost")
            break
        levels[weight], ending = level, ending._replace(weight_rate=level.log2_rate)
        if first and level.log2_rate < first.log2_sum - _NEGLIGIBLE:
            ending = ending._replace(by_weight="extinct" if knows_t else "stopped")
            break

    # What the descent in the weight misses is ever less of the whole as the weight grows. So the
    # overlaps are summed from t upwards, until the two agree.
    rungs, found, agreed = [], first, first is None
    for weight in range(t, start + 1):
        level = levels.get(weight)
        if weight > t:
            hopeless = level is None and (found is None or found.state == "lost")
            found = None if agreed or hopeless else Sum(search, weight)
        if found:
            found.finish(-math.inf if level is None else level.log2_rate)
            charge(weight)
        if found and level:
            agreed = found.state != "lost" and found.log2_sum < level.log2_rate + _MISSED
        rung = ending._replace(level=weight) if level is None else _measured(weight, level)
        rung = rung if found is None else _with_sum(rung, found, level)
        rungs.append(rung._replace(decodings=decodings[weight]))
    return rungs[::-1]


def _measured(weight: int, level: Level) -> Rung:
    rung = Rung(weight, "measured", level.log2_rate, level.families, level.acceptance)
    return rung._replace(example=level.example)


def _with_sum(rung: Rung, found: Sum, level: Level | None) -> Rung:
    if level is not None:
        below = log2_sum(math.log2(count) for count in level.overlaps[: found.seam] if count)
        rung = rung._replace(rest=level.log2_rate + below - math.log2(sum(level.overlaps)))
    if level is None or found.log2_sum > level.log2_rate:
        rung = rung._replace(example=found.example)
    return rung._replace(
        by_overlap=found.state, overlap_rate=found.log2_sum, overlap_families=found.families
    )
