"""The descent in the weight, with a walk for each band of syndrome weights that a wall sets apart.

A threshold that rises with the syndrome's weight rises in steps. Failures gather just above a step,
and no move takes them below it, where other failures come to matter more as the weight falls.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.chances import Floats
from gf2ring.experiments._rare._overlaps import log2_sum
from gf2ring.experiments._rare._walk import Level, Search, Specimen, Walk

# In standard deviations of a uniform error's syndrome weight. Free failures have 1.3 of them
# between their lowest tenth and their median.
PRESSED = 0.5
_CLEARANCE = 0.25  # between that tenth and the next cap
_FADED = 7  # in bits below the total: where a heavier band ends
_LEADING = 2  # the same: from where on the lightest band may hide another


class Total(NamedTuple):
    """What the bands found at one weight. The diagnostics are those of the largest."""

    log2_rate: float
    overlaps: Floats  # the share of the failures at each overlap with a near-codeword
    acceptance: float
    families: float
    example: Specimen


@dataclass
class _Band:
    walk: Walk
    cap: int
    levels: dict[int, Level] = field(default_factory=dict)

    def bound(self, weight: int) -> float:
        """The rate of one kind of failure falls ever faster, so half its last slope lies above."""
        rates = [level.log2_rate for level in self.levels.values()]
        if len(rates) < 4:
            return min(rates, default=0.0)
        slope = min(rates[-2] - rates[-1], (rates[-4] - rates[-1]) / 3)
        return rates[-1] - max(0.0, slope) / 2 * (min(self.levels) - weight)


class Bands:
    """Call `visit` for each weight from `start` down, and then `total` for any of them."""

    def __init__(self, search: Search, start: int) -> None:
        self._search, self._start = search, start
        first = _Band(Walk(search), search.stream.r + 1)
        first.walk.start(start)
        self._bands, self._walking = [first], [first]
        self._given_up: list[_Band] = []
        self._walled_at = 0  # the weight at which a band could not be started

    def visit(self, weight: int) -> None:
        for band in self._walking:
            self._follow(band, weight)
        if self._start == self._search.stream.t:  # the only weight was counted, so nothing hides
            return
        while not self._walled_at and (cap := self._next_cap(weight)):
            self._open(cap, weight)
        parts = self._parts(weight)
        total = log2_sum(part for _, part, _ in parts)
        self._walking = [
            band for band, part, _ in parts if part > total - _FADED or band is parts[-1][0]
        ]

    def stop(self) -> None:
        self._given_up += self._walking
        self._walking = []

    def outlook(self, weight: int) -> float:
        """Return log2 of a bound on what the walks that go on will find at a lower weight."""
        return log2_sum(band.bound(weight) for band in self._walking)

    def undone(self, weight: int) -> float:
        """The same for those that were lost or stopped above it, or never started."""
        if weight <= self._walled_at and weight < self._start:
            return 0.0
        return log2_sum(
            band.bound(weight)
            for band in self._given_up
            if weight < min(band.levels, default=math.inf)
        )

    def total(self, weight: int) -> Total | None:
        if not (parts := self._parts(weight)):
            return None
        total, d = log2_sum(part for _, part, _ in parts), self._search.stream.d
        overlaps = np.zeros(d + 1)
        for _, part, sample in parts:
            np.add.at(overlaps, sample, 2 ** (part - total) / max(1, len(sample)))
        leader = max(parts, key=lambda part: part[1])[0].levels[weight]
        return Total(total, overlaps, leader.acceptance, leader.families, leader.example)

    def _parts(self, weight: int) -> list[tuple[_Band, float, NDArray[np.int64]]]:
        """Return each band's rate and overlaps, less what lies below the next one's cap."""
        bands, parts = [band for band in self._bands if weight in band.levels], []
        for band, bottom in zip(bands, [*(band.cap for band in bands[1:]), 0], strict=False):
            level = band.levels[weight]
            own = level.syndromes >= bottom
            share = math.log2(own.mean()) if own.any() else -math.inf
            parts.append((band, level.log2_rate + share, level.overlaps[own]))
        return parts

    def _follow(self, band: _Band, weight: int) -> None:
        """Take a band's walk down to a weight."""
        for above in range(band.walk.weight, weight - 1, -1):
            if (level := band.walk.visit(last=above == self._search.stream.t)) is None:
                if not band.walk.extinct:
                    self._given_up.append(band)
                return
            band.levels[above] = level

    def _next_cap(self, weight: int) -> int:
        """Return a cap just below the wall that the lightest band presses against, or 0."""
        parts = self._parts(weight)
        if not parts or parts[-1][0] is not self._bands[-1]:
            return 0
        band, part, _ = parts[-1]
        if part < log2_sum(part for _, part, _ in parts) - _LEADING:
            return 0
        stream = self._search.stream
        deviation = _syndrome_deviation(stream.r, stream.d * weight)
        tenth, median = np.quantile(band.levels[weight].syndromes, [0.1, 0.5], method="lower")
        if median - tenth >= PRESSED * deviation or band.cap - median < 2 * PRESSED * deviation:
            return 0
        return max(0, math.floor(tenth - _CLEARANCE * deviation))

    def _open(self, cap: int, weight: int) -> None:
        stream, band = self._search.stream, _Band(Walk(self._search, cap=cap), cap)
        base = next((w for w in range(weight, 0, -1) if band.walk.is_common(w)), 0)
        if base:
            band.walk.start(base)
        if base and band.walk.climb(weight, min(2 * self._start, stream.blocks * stream.r - 1)):
            self._bands.append(band)
            self._follow(band, weight)
        else:
            self._walled_at = weight


def _syndrome_deviation(r: int, ones: int) -> float:
    """That of the number of odd bins, when this many balls fall into r."""
    load = 4 * ones / r
    return math.sqrt(r * (1 - math.exp(-load) * (1 + load))) / 2
