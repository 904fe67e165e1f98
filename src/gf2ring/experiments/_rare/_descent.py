"""One replica of `rare_dfr`: the descent in the weight, and descents in the overlap beside it."""

from __future__ import annotations

import math
from typing import NamedTuple

from gf2ring.experiments._rare._bands import Bands, Total
from gf2ring.experiments._rare._overlaps import Sum
from gf2ring.experiments._rare._walk import Search, Specimen, Walk

# In bits: how far the descent in the weight is followed below the other at t; or, once its
# acceptance makes it costly, at the same weight.
_NEGLIGIBLE, _BURIED = 10, 6
_COSTLY = 1 / 50
_MISSED = 1  # in bits: a lead of the overlaps, at which the next weight gets them too


class Rung(NamedTuple):
    """What one replica found at one weight. All rates are log2, and -inf where there is none."""

    level: int  # the weight
    by_weight: str  # "measured"; or "extinct", "stopped" or "lost" further up
    weight_rate: float
    weight_families: float
    acceptance: float = math.nan
    by_overlap: str = "skipped"  # or the state of a Sum
    overlap_rate: float = -math.inf
    overlap_families: float = math.nan
    rest: float = -math.inf  # the part of weight_rate whose overlaps that sum leaves out
    undone: float = -math.inf  # a bound on what the descent in the weight did not follow
    trials: int = 0  # this and the next two come from _counts.py
    failures: int = 0
    weak_rate: float = -math.inf
    decodings: int = 0
    example: Specimen = ()


def starting_weight(search: Search) -> int:
    """Return a weight from t up at which about one error in 16 fails."""
    stream, walk = search.stream, Walk(search)

    n = stream.blocks * stream.r
    rare, common = stream.t - 1, stream.t
    while not walk.is_common(common):
        if common == n:
            raise ValueError("this decoder fails too seldom at every weight that was tried")
        rare, common = common, min(n, 2 * common - stream.t + 1)
    while common - rare > 1:
        middle = (rare + common) // 2
        rare, common = (rare, middle) if walk.is_common(middle) else (middle, common)
    return common


def descend(search: Search, start: int) -> list[Rung]:
    """Return a rung for each weight from `start` down to t."""
    t = search.stream.t
    decodings = dict.fromkeys(range(t, start + 1), 0)

    def charge(weight: int) -> None:
        decodings[weight] += search.decodings
        search.decodings = 0

    # A first look at the overlaps tells how far down the weights are worth following.
    first = Sum(search, t).begin() if start > t else None
    charge(t)

    sums: dict[int, Sum] = {}  # those above t that is_buried has needed

    def is_buried(level: Total, weight: int) -> bool:
        """Whether the floor leaves nothing for the weights to find, from this one down."""
        if not first or weight == t or bands.outlook(t) > first.log2_sum - _NEGLIGIBLE:
            return False
        if level.acceptance > _COSTLY:
            return level.log2_rate < first.log2_sum - _NEGLIGIBLE
        sums[weight] = Sum(search, weight).finish(level.log2_rate)
        return level.log2_rate < sums[weight].log2_sum - _BURIED

    bands, ending = Bands(search, start), "extinct"
    for weight in range(start, t - 1, -1):
        bands.visit(weight)
        level = bands.total(weight)
        if level and is_buried(level, weight):
            bands.stop()
            ending = "stopped"
        elif not level and bands.undone(weight) > -math.inf:
            ending = "lost"
        charge(weight)
        if not level or ending == "stopped":
            break

    # What the descent in the weight misses is ever less of the whole as the weight grows. So the
    # overlaps are summed from t upwards, until the two agree.
    rungs, found, agreed = [], first, first is None
    for weight in range(t, start + 1):
        level = bands.total(weight)
        if weight > t:
            hopeless = level is None and (found is None or found.state == "lost")
            found = sums.get(weight) or (None if agreed or hopeless else Sum(search, weight))
        if found:
            found.finish(-math.inf if level is None else level.log2_rate)
            charge(weight)
        if found and level:
            agreed = found.state != "lost" and found.log2_sum < level.log2_rate + _MISSED
        rung = _measured(weight, level) if level else Rung(weight, ending, -math.inf, math.nan)
        rung = rung if found is None else _with_sum(rung, found, level)
        rungs.append(rung._replace(undone=bands.undone(weight), decodings=decodings[weight]))
    return rungs[::-1]


def _measured(weight: int, level: Total) -> Rung:
    rung = Rung(weight, "measured", level.log2_rate, level.families, level.acceptance)
    return rung._replace(example=level.example)


def _with_sum(rung: Rung, found: Sum, level: Total | None) -> Rung:
    if level is not None and (below := level.overlaps[: found.seam].sum()):
        rung = rung._replace(rest=level.log2_rate + math.log2(below))
    if level is None or found.log2_sum > level.log2_rate:
        rung = rung._replace(example=found.example)
    return rung._replace(
        by_overlap=found.state, overlap_rate=found.log2_sum, overlap_families=found.families
    )
