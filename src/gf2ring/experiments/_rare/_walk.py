"""One population on its way down a ladder of ever rarer levels, and the rate of each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import population as native
from gf2ring._util.checks import integer
from gf2ring.experiments._dfr._classes import Class
from gf2ring.experiments._dfr._streams import Stream

CHAINS = 128
MOST_REPLICAS = 2**20

# What a level costs, for each chain. tests/experiments/rare_designs.py compares other choices.
MOVES = 8  # those accepted, when few failures survive a step
RENEWAL = 0.125  # or as many for each position, if that is more
CLIMBING_RENEWAL = 1  # the same on the way up, where moves need no decoding
BURN_IN = 0.25  # the share of those that come before any tally
SURVIVORS = 4
RETURNS = 4
ONWARD_EVERY = 1
PATIENCE = 16  # one hopeless try in this many is decoded in full, once few moves are accepted
_FEW_ACCEPTED = 1 / 8
_LEAST_MOVES = 2
_TRIES_PER_MOVE = 2000  # the most

_PILOT_TRIALS, _PILOT_FAILURES = 256, 16  # what counts as common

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
        self._judge, self._backend, self._check = judge, backend, check
        self._indices = itertools.count(replica << 32)

    @property
    def averages(self) -> bool:
        """Whether the key is part of the state."""
        return not self.stream.given_key

    def population(
        self, chains: int, block: int | None, cap: int | None, keys: Class | None
    ) -> native.Population:
        stream = self.stream._replace(keys=keys or self.stream.keys)
        return native.Population(
            self._judge, self._backend, stream, self._check, next(self._indices), chains, block, cap
        )


class Level(NamedTuple):
    """What a walk found on a level."""

    log2_rate: float
    # A sample of the failures: the largest overlap of each with a near-codeword, and the weight of
    # its syndrome.
    overlaps: NDArray[np.int64]
    syndromes: NDArray[np.int64]
    nearest: float  # the share of failures that are nearest to the marked word
    acceptance: float
    families: float  # the effective number of parents, in the narrowest step so far
    example: Specimen


class Walk:
    """Errors that lose a position at each step; or, with a `block`, one of a near-codeword.

    With a `cap`, it keeps to lighter syndromes. It then starts with all such errors, failing or
    not, and they gain a position at each step until it turns. With other `keys` than the search's,
    it can only count.
    """

    def __init__(
        self,
        search: Search,
        block: int | None = None,
        chains: int = 0,
        cap: int | None = None,
        keys: Class | None = None,
    ) -> None:
        self._search = search
        self._step = 1 if cap is not None else -1 if block is None else 0
        self.chains = chains or search.chains
        self._population = search.population(self.chains, block, cap, keys)
        self.extinct = False  # whether the chains mixed, and yet no step onward survived
        self.weight = 0  # of the chains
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
        self._search.decodings += count.trials * (self._step <= 0)
        if count.failures >= self.chains:
            self.weight, self._survival = weight, None
            self._log2_rate = math.log2(count.failures / count.trials)
        return count

    def is_common(self, weight: int) -> bool:
        """Whether about one error in 16 is a member of that level."""
        return self.count(weight, 0, _PILOT_FAILURES, _PILOT_TRIALS).failures >= _PILOT_FAILURES

    def start(self, weight: int) -> None:
        """Start the chains on a level that is common."""
        wanted = 2 * SURVIVORS * self.chains
        self._log2_rate = -math.inf
        self.count(weight, 0, wanted, _PILOT_TRIALS * wanted)

    def climb(self, lowest: int, highest: int) -> bool:
        """Climb to a weight in this range where failures are common, and turn. False if lost."""
        while self._log2_rate > -math.inf and self.weight <= highest:
            pilot = self.weight >= lowest and self._count_on_chains(_PILOT_FAILURES, 16, False)
            turns = bool(pilot and pilot.failures * _PILOT_TRIALS >= pilot.trials * _PILOT_FAILURES)
            level = self.visit(last=turns or self.weight == highest)
            if level and turns:
                count = self._count_on_chains(2 * SURVIVORS * self.chains, _PILOT_TRIALS, True)
                if count.failures < self.chains:
                    break
                self._step, self._survival = -1, None
                self._log2_rate = level.log2_rate + math.log2(count.failures / count.trials)
                return True
        return False

    def _count_on_chains(self, wanted: int, tries: int, turns: bool) -> native.Count:
        count = self._population.count_on_chains(wanted, tries * wanted, turns)
        self._search.decodings += count.trials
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
            positions = self.weight + self._search.averages * stream.blocks * stream.d
            most = max(MOVES, (CLIMBING_RENEWAL if self._step > 0 else RENEWAL) * positions)
            moves = max(_LEAST_MOVES, math.ceil(most * (1 - self._survival)))
        before = self._population.decodings()
        visit = self._population.visit(
            burn_in=int(BURN_IN * moves * chains),
            moves=moves * chains,
            survivors=0 if last else SURVIVORS * chains,
            returns=0 if self._survival is None else RETURNS * chains,
            onward_every=ONWARD_EVERY,
            back_every=min(256, math.ceil(0.05 / self._acceptance)),
            most_onward=tries * SURVIVORS * chains,
            most_rounds=_TRIES_PER_MOVE * max(moves, RETURNS) + tries * SURVIVORS * ONWARD_EVERY,
            patience=PATIENCE if self._acceptance < _FEW_ACCEPTED and self._step <= 0 else 1,
        )
        self._search.decodings += self._population.decodings() - before
        log2_rate, self._log2_rate = self._log2_rate, -math.inf
        if not visit.complete:
            return None
        if moves:
            log2_rate -= math.log2(visit.returns / visit.back)
        self._acceptance = (visit.accepted + 1) / (visit.proposed + 1)
        overlaps, syndromes = np.array(visit.overlaps), np.array(visit.syndromes)
        nearest = visit.nearest / len(overlaps)
        level = Level(
            log2_rate, overlaps, syndromes, nearest, self._acceptance, self._families, self.example
        )
        self.extinct = not last and not visit.survivors
        if visit.survivors:
            self._survival = visit.survivors / visit.onward
            self._log2_rate = log2_rate + math.log2(self._survival)
            self._families = min(self._families, chains**2 / sum(c * c for c in visit.children))
            self.weight += self._step
        return level
