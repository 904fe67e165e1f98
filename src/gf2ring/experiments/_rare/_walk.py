"""One population on its way down a ladder of ever rarer levels, and the rate of each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from gf2ring._core import population as native
from gf2ring._util.checks import integer
from gf2ring.experiments._streams import Stream

CHAINS = 32
MOST_REPLICAS = 2**20

# What a level costs, for each chain. tests/experiments/rare_designs.py compares other choices.
MOVES = 8  # those accepted, when few failures survive a step
RENEWAL = 0.125  # or as many for each position, if that is more
BURN_IN = 0.25  # the share of those that come before any tally
SURVIVORS = 4
RETURNS = 4
ONWARD_EVERY = 1
_LEAST_MOVES = 2
_TRIES_PER_MOVE = 2000  # the most

Specimen = tuple[int, ...]  # the key's positions block by block, then the error's


def checked_chains(population: int) -> int:
    return integer("population", population, 4, 2**12)


class Search:
    """What the walks of one replica share: the decoder, the keys, and the count of decodings."""

    def __init__(
        self,
        judge: Any,
        backend: str,
        stream: Stream,
        replica: int,
        chains: int,
        check: Callable[[], None],
    ) -> None:
        self.stream, self.chains = stream, chains
        self.decodings = 0
        self._arguments = judge, backend, stream, check
        self._indices = itertools.count(replica << 32)

    @property
    def averages(self) -> bool:
        """Whether the key is part of the state."""
        return not self.stream.given_key

    def population(self, block: int | None, chains: int) -> native.Population:
        return native.Population(*self._arguments, next(self._indices), chains, block)


class Level(NamedTuple):
    """What a walk found on a level."""

    log2_rate: float
    overlaps: list[int]  # a sample of failures, by their largest overlap with a near-codeword
    nearest: float  # the share of failures that are nearest to the marked word
    acceptance: float
    families: float  # the effective number of parents, in the narrowest step so far
    example: Specimen


class Walk:
    """Errors that lose a position at each step; or, with a `block`, one of a near-codeword."""

    def __init__(self, search: Search, block: int | None = None, chains: int = 0) -> None:
        self._search, self._marked = search, block is not None
        self.chains = chains or search.chains
        self._population = search.population(block, self.chains)
        self.extinct = False  # whether the chains mixed, and yet no step onward survived
        self._weight = 0
        self._log2_rate = -math.inf  # but for the chance of the step back
        self._survival: float | None = None  # of the last step, unless the chains were counted
        self._acceptance = 1.0
        self._families = float(self.chains)

    @property
    def example(self) -> Specimen:
        return tuple(self._population.example())

    def count(self, weight: int, overlap: int, wanted: int, most: int) -> native.Count:
        """Count failures on a level. With one for each chain, the walk can start there."""
        count = self._population.count(weight, overlap, wanted, most)
        self._search.decodings += count.trials
        if count.failures >= self.chains:
            self._weight, self._survival = weight, None
            self._log2_rate = math.log2(count.failures / count.trials)
        return count

    def visit(self, *, last: bool, tries: int = 1000) -> Level | None:
        """Measure the chains' level, and move them to the next. None if they are lost or extinct.

        `tries` is the most steps onward that a survivor may cost.
        """
        if self._log2_rate == -math.inf:
            return None
        stream, chains = self._search.stream, self.chains
        moves = 0
        if self._survival is not None:
            positions = self._weight + self._search.averages * stream.blocks * stream.d
            most = max(MOVES, RENEWAL * positions)
            moves = max(_LEAST_MOVES, math.ceil(most * (1 - self._survival)))
        before = self._population.decodings()
        visit = self._population.visit(
            burn_in=int(BURN_IN * moves * chains),
            moves=moves * chains,
            survivors=0 if last else SURVIVORS * chains,
            returns=0 if self._survival is None else RETURNS * chains,
            onward_every=ONWARD_EVERY,
            back_every=min(32, math.ceil(0.1 / self._acceptance)),
            most_onward=tries * SURVIVORS * chains,
            most_rounds=_TRIES_PER_MOVE * max(moves, RETURNS) + tries * SURVIVORS * ONWARD_EVERY,
        )
        self._search.decodings += self._population.decodings() - before
        log2_rate, self._log2_rate = self._log2_rate, -math.inf
        if not visit.complete:
            return None
        if moves:
            log2_rate -= math.log2(visit.returns / visit.back)
        self._acceptance = (visit.accepted + 1) / (visit.proposed + 1)
        nearest = visit.nearest / sum(visit.overlaps)
        level = Level(
            log2_rate, visit.overlaps, nearest, self._acceptance, self._families, self.example
        )
        self.extinct = not last and not visit.survivors
        if visit.survivors:
            self._survival = visit.survivors / visit.onward
            self._log2_rate = log2_rate + math.log2(self._survival)
            self._families = min(self._families, chains**2 / sum(c * c for c in visit.children))
            self._weight -= not self._marked
        return level
