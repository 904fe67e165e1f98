"""The descent in the overlap with a near-codeword, at one error weight."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from gf2ring._util.chances import Floats, log_overlaps
from gf2ring.experiments._dfr._streams import Stream
from gf2ring.experiments._rare._walk import SURVIVORS, Level, Search, Specimen, Walk

_LEAST_CHAINS = 4
_SHALLOW = -16  # log2 of a rate
_OUT_OF_REACH = 8  # in bits
_MOST_GROWTH = 12  # in bits
_PAST_THE_PEAK = 5  # in bits: where the terms have fallen away
_COMMON = 1 / 8  # a failure rate that is cheaper to count than to descend to
_TRIALS_PER_FAILURE = 32


def log2_sum(logs: Iterable[float]) -> float:
    return float(np.logaddexp2.reduce([-math.inf, *logs]))


def log2_densities(r: int, d: int, t: int, blocks: int) -> Floats:
    """Return log2 of the mean number of near-codewords that an error meets in 0, 1, ... places."""
    return np.asarray((math.log(blocks * r) + log_overlaps(blocks * r, d, t)) / math.log(2))


def last_denser(densities: Floats, log2_density: float) -> int:
    """Return the largest overlap that has more than this density, or else the densest."""
    return int(max([densities.argmax(), *np.flatnonzero(densities > log2_density)]))


def marked_blocks(stream: Stream) -> range:
    """The blocks of one key differ, but not those of the average."""
    return range(stream.blocks if stream.given_key else 1)


class Term(NamedTuple):
    """The errors of one overlap with a word. Rates are -inf where no failure was met."""

    overlap: int
    log2_rate: float  # of those that fail, and have no nearer word
    descended: bool
    families: float
    example: Specimen


def descend_overlaps(search: Search, weight: int, lowest: int) -> Iterator[Term]:
    """Yield the terms from the largest overlap down to `lowest`, or until a walk is lost."""
    stream = search.stream
    densities = log2_densities(stream.r, stream.d, weight, stream.blocks)
    blocks = marked_blocks(stream)
    chains = max(_LEAST_CHAINS, search.chains // min(len(blocks), 2))
    lanes = [_lane(Walk(search, block, chains), weight, densities, lowest) for block in blocks]
    for terms in zip(*lanes, strict=False):
        leader = max(terms, key=lambda term: (term.log2_rate, term.descended))
        total = log2_sum(term.log2_rate for term in terms)
        if total > -math.inf:
            families = 1 / sum(4 ** (term.log2_rate - total) / term.families for term in terms)
            leader = leader._replace(log2_rate=total - math.log2(len(terms)), families=families)
        yield leader


def _lane(walk: Walk, weight: int, densities: Floats, lowest: int) -> Iterator[Term]:
    """Count for as long as failures are common or too few to start from, and then descend."""
    wanted = SURVIVORS * walk.chains
    overlap = highest = len(densities) - 1
    can_start = False

    def visit(level: int) -> Level | None:
        # If far fewer survive a step than the density grows by, the next term hardly matters.
        growth = 2 ** min(densities[level - 1] - densities[level], _MOST_GROWTH)
        return walk.visit(last=level == lowest, tries=max(_TRIALS_PER_FAILURE, int(growth)))

    while overlap >= lowest:
        count = walk.count(weight, overlap, wanted, _TRIALS_PER_FAILURE * wanted)
        if can_start and count.failures < walk.chains:
            break  # the chains are still on the overlap above
        yield Term(overlap, _log2(count.nearest / count.trials), False, walk.chains, walk.example)
        overlap, can_start = overlap - 1, count.failures >= walk.chains
        if can_start and count.failures < _COMMON * count.trials and overlap < highest - 1:
            break
    if overlap < lowest or visit(overlap + 1) is None:
        return
    for lower in range(overlap, lowest - 1, -1):
        if (level := visit(lower)) is not None:
            rate = level.log2_rate + _log2(level.nearest)
            yield Term(lower, rate, True, level.families, level.example)
        elif walk.extinct:
            yield Term(lower, -math.inf, True, walk.chains, ())
        else:
            return


def _log2(x: float) -> float:
    return math.log2(x) if x else -math.inf


class Sum:
    """The sum of the terms from the largest overlap down to the seam, as far as it is extended.

    It ends where the terms fall away, or at an overlap that most errors reach.
    """

    def __init__(self, search: Search, weight: int) -> None:
        stream = search.stream
        self._densities = log2_densities(stream.r, stream.d, weight, stream.blocks)
        self._lowest = max(1, last_denser(self._densities, 0))
        self._terms = descend_overlaps(search, weight, self._lowest)
        self._rates: list[float] = []  # those found by descent
        self._peak = -math.inf
        # In the end "whole" if it reached the usual overlaps, "floor" if it stopped above them,
        # "lost", or "blind" if too few errors failed to start a descent.
        self.state = "open"
        self.seam = len(self._densities)
        self.log2_sum = -math.inf
        self.families = math.nan  # at the largest term
        self.example: Specimen = ()

    def begin(self) -> Sum:
        """Add the terms that cost little."""
        while self.state == "open" and min(self._rates, default=0) > _SHALLOW:
            self._add()
        return self

    def finish(self, beside: float) -> Sum:
        """Add the rest, unless it cannot come near the rate `beside`."""
        while self.state == "open":
            if self._most_to_come() < beside - _OUT_OF_REACH:
                self.state = "floor"
            else:
                self._add()
        return self

    def _most_to_come(self) -> float:
        """The rates of errors that a word traps fall ever faster, so a line lies above them."""
        if len(self._rates) < 3 or min(self._rates) == -math.inf:
            return math.inf
        steps = np.arange(self.seam - self._lowest, 0, -1)
        line = self._rates[-1] + steps * (self._rates[-1] - self._rates[-3]) / 2
        return log2_sum(line + self._densities[self._lowest : self.seam])

    def _add(self) -> None:
        if (term := next(self._terms, None)) is None:
            self.state = "lost"
            return
        log2_term = float(self._densities[term.overlap]) + term.log2_rate
        self.seam, self.log2_sum = term.overlap, log2_sum([self.log2_sum, log2_term])
        if log2_term > self._peak:
            self._peak, self.families, self.example = log2_term, term.families, term.example
        self._rates += [term.log2_rate] * term.descended
        if self._rates and log2_term < self._peak - _PAST_THE_PEAK:
            self.state = "floor"
        elif self.seam == self._lowest:
            self.state = "whole" if self._rates else "blind"
