"""Runs that count failures, and runs that follow them from level to level."""

from __future__ import annotations

import math
from collections import Counter

import numpy as np

from gf2ring._util.chances import Floats
from gf2ring.experiments._rare._features import (
    OF_ERRORS,
    densities,
    least_unusual,
    log2,
    log2_sum,
    marks,
    outlook,
)
from gf2ring.experiments._rare._run import (
    HEAD,
    STAGE_DECODINGS,
    Json,
    Rows,
    Run,
    Subject,
    Task,
    example_of,
    log2_share,
    masses_of,
    slowest,
)

FADED = 7  # in bits below the rest of the rate: where a run may end

_LEAST_MOVES = 4  # for each chain on each level, at effort 0
_POSITIONS_PER_MOVE = 24
# The most rounds for each move: usually, and in a descent that has yet to fail the test of mixing.
_ROUNDS_PER_MOVE, _ROUNDS_PER_MOVE_TO_MIX = 16, 128
_STALL_WORK, _STALL = 2**23, (64, 1024)  # over r d: the rounds for a move at which a run gives up
_RETURNS = 2
_TRIES_PER_SURVIVOR = 512
_PILOT_FAILURES = 16
_TRIALS_PER_FAILURE = 32, 1024  # on the level to start from: at first, and if there is none
_CLIMBERS = 8  # for each chain, since they need no decoding


class Counting(Run):
    """Plain trials, up to the hints ``wanted`` and ``most``; with a `part`, at that overlap."""

    def __init__(self, subject: Subject, task: Task, hints: Json) -> None:
        super().__init__(subject, task, hints, "overlap" if task.part else "")
        self.finding |= {"trials": 0, "failures": 0, "cells": {}, "example": []}
        self.met = 0  # the failures, with those that have a nearer word

    def begin(self) -> str:
        found, (_, weight, overlap, *_) = self.finding, self._task
        wanted, most = self._hints["wanted"] - self.met, self._hints["most"] - found["trials"]
        tries, rows = self._native.draw(
            self.index(), weight, overlap or weight, True, wanted, min(most, STAGE_DECODINGS // 2)
        )
        self.met += len(rows)
        if overlap and len(rows):  # ties are settled by lot, to keep the count binomial
            largest, ties = self._native.extremes(rows)[:, :2].T
            lots = np.array([self._random.random() for _ in rows])
            rows = rows[(largest == overlap) & (lots * ties < 1)]
        found["trials"] += tries
        found["failures"] += len(rows)
        found["example"] = found["example"] or example_of(rows)
        if not overlap:
            found["cells"] = dict(Counter(found["cells"]) + Counter(self.cells(rows, weight)))
        return "begin" if tries < most and self.met < self._hints["wanted"] else ""


class _Descending(Run):
    """Sequential Monte Carlo down the levels. It ends at the lowest, or faded, stalled or extinct.

    Each level's mass is unbiased however the chains mix, but with poor mixing most runs are too
    low. A descent's finding ``unmixed`` is the first level on which it failed the test of mixing.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json, feature: str = "") -> None:
        super().__init__(subject, task, hints, feature)
        self._size = subject.population << task.effort
        self._moves = max(_LEAST_MOVES, self._positions // _POSITIONS_PER_MOVE) << task.effort
        self._lowest = task.weight
        self.level = self.rounds = 0
        self.accepted: list[list[int]] = []
        self.acceptance, self.families = 0.5, float(self._size)

    def start(self, level: int, log2_mass: float, rows: Rows) -> None:
        self.level, self.log2 = level, log2_mass
        self.chains = self.resample(rows, np.ones(len(rows)), self._size)
        self.record(level, log2_mass, rows)

    def step(self) -> str:
        """Weight each survivor by 1 / b, since it was met in proportion to b."""
        if self.level <= self._lowest or self._has_faded():
            return ""
        tries, gain, survivors, weights = self.crossing(self.chains, False, True, 2 * self._size)
        if not len(survivors):
            self.finding["undone"] = self.log2 + self._growth() + math.log2(3 / tries)
            return ""
        self.log2 += gain + self._growth()
        self.level -= 1
        self.chains = self.resample(survivors, weights, self._size)
        self.families = min(self.families, weights.sum() ** 2 / (weights**2).sum())
        self.rounds, self.accepted = 0, [[0, 0]] * self._size
        return "mix"

    def mix(self) -> str:
        """Move until the slowest quarter has its moves, and enough of the chains are distinct."""
        must_mix = not self._feature and "unmixed" not in self.finding
        most = self._moves * (_ROUNDS_PER_MOVE_TO_MIX if must_mix else _ROUNDS_PER_MOVE)
        rounds = min(self._moves / self.acceptance / 2, STAGE_DECODINGS / self._size, most / 2)
        rounds = 2 * math.ceil(rounds / 2)
        self.chains, accepted = self._native.mix(self.index(), self.chains, True, rounds)
        self.rounds += rounds
        accepted = accepted + np.array(self.accepted, np.uint64)
        self.accepted = accepted.tolist()
        self.acceptance = (accepted[:, : 1 + self._averages].mean(0).min() + 0.01) / self.rounds
        families = self._distinct()
        is_mixed = slowest(accepted, self._averages) >= self._moves and 4 * families >= self._size
        if not is_mixed and self.rounds < most:
            return "mix"
        if not is_mixed and must_mix:
            self.finding["unmixed"] = self.level
        self.families = min(self.families, families)
        self.record(
            self.level, self.log2, self.chains, acceptance=self.acceptance, families=self.families
        )
        patience = np.clip(_STALL_WORK / (self._code.r * self._code.d), *_STALL)
        return "step" if self.acceptance * patience * 2**self._task.effort >= 1 else ""

    def _distinct(self) -> float:
        """Return the effective number of different errors among the chains, or keys if fewer."""
        parts = np.split(self.chains[:, HEAD:], [self._code.blocks * self._code.d], axis=1)
        digests = (
            (part.astype(np.uint64) ** 3).sum(axis=1) for part in parts[not self._averages :]
        )
        copies = (np.unique(digest, return_counts=True)[1] for digest in digests)
        return min(float(self._size**2 / (counts**2).sum()) for counts in copies)

    def crossing(
        self, chains: Rows, up: bool, failing: bool, wanted: int
    ) -> tuple[int, float, Rows, Floats]:
        """Return the tries of a step, log2 of the ratio of the masses, and the weighted members."""
        native, code = self._native, self._code
        most = wanted * _TRIES_PER_SURVIVOR * (1 if failing else max(1, code.r // 64))
        tries, rows = native.step(self.index(), chains, up, failing, wanted, most)
        if not len(rows):
            return tries, -math.inf, rows, np.zeros(0)
        longest = 64 * _RETURNS * code.blocks * code.r * max(code.d, code.weight)  # never reached
        weights = native.wait(self.index(), rows, not up, failing, _RETURNS, longest) / _RETURNS
        return tries, log2_share(tries, len(rows), wanted) + log2(weights.mean()), rows, weights

    def _growth(self) -> float:
        """Return log2 of what the next level's mass gains beyond the ratio of the steps."""
        return 0.0

    def _has_faded(self) -> bool:
        return bool(self.log2 < self._hints["beside"] - FADED)


class Descent(_Descending):
    """The ladder in the error's weight, from the hint ``start`` down to the task's weight."""

    def begin(self) -> str:
        weight, wanted = self._hints["start"], 2 * self._size
        tries, rows = self._native.draw(self.index(), weight, weight, True, wanted, 256 * wanted)
        if not len(rows):
            return ""
        self.start(weight, log2_share(tries, len(rows), wanted), rows)
        return "step"


class Ladder(_Descending):
    """The ladder in a feature, which the task's route names, down to its least unusual level.

    It counts on the levels where failures are common, and descends from the lowest of those.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json) -> None:
        super().__init__(subject, task, hints, task.route)
        self._densities = densities(self._code, task.route)
        self._lowest = hints.get("lowest") or least_unusual(self._code, task.route)
        # The way up: the level, log2 of its density and, for a key's feature, a sample of it.
        self.height, self.density, self.climbers = 0, 0.0, self.chains
        self.passes = 0

    def begin(self) -> str:
        self.height, self.passes = self._lowest - 1, self.passes + 1
        if self._feature in OF_ERRORS:
            return "climb"
        size, is_gathering = _CLIMBERS * self._size, self._feature == "gathering"
        self.height = math.isqrt(self._code.d) if is_gathering else int(self._densities.argmax())
        tries, self.climbers = self._native.draw(
            self.index(), 0, self.height, False, size, 64 * size
        )
        places = marks(self._code, self._feature)
        self.density = log2_share(tries, len(self.climbers), size) + log2(places)
        return "climb"

    def climb(self) -> str:
        """Go one level up. Count there, if failures are common or were on a level below."""
        levels, patience = self.finding["levels"], _TRIALS_PER_FAILURE[self.passes - 1]
        if not self._rise() or self.density < log2_sum(x["log2"] for x in levels) - FADED:
            self.climbers = self.climbers[:0]
            return "step" if levels else "begin" if self.passes < len(_TRIALS_PER_FAILURE) else ""
        if self.height < self._lowest or not (levels or self._is_common(patience)):
            return "climb"
        share, rows = self._count(2 * self._size, 4 * patience)
        if levels:
            self.record(self.height, self.density + share, rows)
        elif len(rows):
            self.start(self.height, self.density + share, rows)
        return "climb"

    def _rise(self) -> bool:
        self.height += 1
        if self.height >= len(self._densities):
            return False
        if self._feature in OF_ERRORS:
            self.density = float(self._densities[self.height])
            return True
        if not len(self.climbers):
            return False
        size = _CLIMBERS * self._size
        _, gain, keys, weights = self.crossing(self.climbers, True, False, size)
        if not len(keys):
            return False
        keys, self.density = self.resample(keys, weights, size), self.density + gain
        self.climbers, _ = self._native.mix(self.index(), keys, False, max(16, self._code.d))
        return True

    def _is_common(self, patience: int) -> bool:
        """Whether about one error in `patience` fails. A short count rules most levels out."""
        pilots = (1, 4 * patience), (_PILOT_FAILURES, patience)
        return all(len(self._count(wanted, each)[1]) == wanted for wanted, each in pilots)

    def _count(self, wanted: int, each: int) -> tuple[float, Rows]:
        index, weight, most = self.index(), self._task.weight, each * wanted
        if self._feature in OF_ERRORS:
            tries, rows = self._native.draw(index, weight, self.height, True, wanted, most)
        else:
            tries, rows = self._native.redraw(index, self.climbers, weight, wanted, most)
        return log2_share(tries, len(rows), wanted), rows

    def _growth(self) -> float:
        if self._feature not in OF_ERRORS:
            return 0.0
        return float(self._densities[self.level - 1] - self._densities[self.level])

    def _has_faded(self) -> bool:
        if self._task.effort and self.level > self._hints.get("reached", self.level):
            return False  # the rest of the rate may be what the last effort found further down
        masses = masses_of(self.finding)
        rest = max(self._hints.get("beside", -math.inf), log2_sum(masses.values()))
        # Two levels must agree, since one step down a cliff does not show the plateau below it.
        before = {level: mass for level, mass in masses.items() if level > self.level} or masses
        levels = range(self._lowest, self.level)
        ahead = max(outlook(self._code, self._feature, x, levels) for x in (masses, before))
        return "lowest" not in self._hints and ahead < rest - FADED
