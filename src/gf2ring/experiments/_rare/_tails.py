"""Counts far out in the tails of what the first step sees, where no estimator need have been."""

from __future__ import annotations

import math

import numpy as np

from gf2ring import Ring, mdpc
from gf2ring._util.chances import Floats
from gf2ring.experiments._rare._examples import examples_of
from gf2ring.experiments._rare._features import log2
from gf2ring.experiments._rare._run import HEAD, Json, Rows, Run, Subject, Task

# How many correct positions with a high counter are watched, and wrong ones with a low counter.
WATCHED = (0, 0), (0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)
TAILS = range(len(WATCHED))
LIGHT_SYNDROME, HEAVY_SYNDROME = TAILS[:2]

_CHAINS, _LOOKS = 2, 4  # for each of the population; the states from each chain on each level
_TRIES = 4  # in one round
_LEAST_FAILURES = 4  # on one level. Fewer may be luck, and far above their mean
_SAMPLE = 32  # the failures that show how often positions tie
_COUNTABLE = -8  # log2 of the mass above which plain counts see what a level would
_FADED = 3  # in bits below the rest of the rate: where a tail ends


class Tail(Run):
    """Multilevel splitting into the tail that the task's part names, with a count on each level.

    The *watched* positions are the first entries of each error, and the statistic is their largest
    counter. The correct ones come first, as extra entries: as a wrong position, such a one has
    about d minus its counter as a correct one.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json) -> None:
        super().__init__(subject, task, hints)
        self._extra, self._wrong = WATCHED[task.part]
        self._watched = self._extra + self._wrong
        self._size = _CHAINS * subject.population
        self._sign = -1 if task.part == HEAVY_SYNDROME else 1
        self._first = HEAD + self._code.blocks * self._code.d  # the column of the first entry
        self.edge = self._code.r  # the most that the sign times the statistic may be

    def begin(self) -> str:
        (r, _, weight, blocks), size = self._code, self._size
        marks = math.comb(blocks * r - weight, self._extra) * math.comb(weight, self._wrong)
        if not marks:
            return ""
        _, rows = self._native.draw(self.index(), weight + self._extra, 0, False, size, size)
        errors = rows[:, self._first :]
        np.random.default_rng(self.index()).permuted(errors, axis=1, out=errors)
        self.chains, self.log2 = rows, log2(marks)
        return "split"

    def split(self) -> str:
        """Keep the furthest quarter of the states, and count the failures among the others."""
        window = (0, self.edge) if self._sign > 0 else (max(0, -self.edge), self._code.r)
        course = (0, 0), window, False, self._positions // 4 + 2, _TRIES, self._watched
        nothing, looks, measures = [0] * (self._code.d + 1), [], []
        for _ in range(_LOOKS):
            self.chains, results = self._native.anneal(
                self.index(), self.chains, nothing, 0, *course
            )
            looks.append(self.chains)
            measures.append(self._sign * results[:, -1])
        states, values = np.concatenate(looks), np.concatenate(measures)
        self.edge = int(min(np.sort(values)[len(values) // 4], values.max() - 1))
        kept = values <= self.edge
        if self.log2 + log2(kept.mean()) < self._hints["beside"] - _FADED:
            kept[:] = False
        if self.log2 < _COUNTABLE:
            self._count(states[~kept], self.log2 - log2(len(states)))
        if not kept.any():
            return ""
        self.log2 += log2(kept.mean())
        self.chains = self.resample(states, kept.astype(float), self._size)
        return "split"

    def _count(self, states: Rows, log2_each: float) -> None:
        rows = np.delete(states, slice(self._first, self._first + self._extra), axis=1)
        failed = np.flatnonzero(self._native.severities(rows)[:, 2])
        if len(np.unique(rows[failed], axis=0)) < _LEAST_FAILURES:
            return
        sample = failed[:: 1 + len(failed) // _SAMPLE]
        shares = self._shares(rows[sample], states[sample, self._first :])
        if np.count_nonzero(shares) >= _LEAST_FAILURES:
            mass = log2_each + log2(len(failed) * shares.mean())
            self.record(self._task.weight, mass, self.resample(rows[sample], shares, len(sample)))

    def _shares(self, rows: Rows, entries: Rows) -> Floats:
        """Return 0 unless the watched counters are the furthest out, and 1 / m if m marks tie."""
        from scipy.special import comb

        if not self._watched:
            return np.ones(len(rows))
        r, d, _, blocks = self._code
        found = examples_of(rows[:, HEAD:].tolist(), Ring(r), d, blocks)
        counters = mdpc.counters(found.h, found.syndrome[:, None]).reshape(len(rows), -1)
        is_wrong, shares = found.error.bits().reshape(len(rows), -1) > 0, np.ones(len(rows))
        for is_kind, sizes, watched in (
            (~is_wrong, counters, entries[:, : self._extra]),
            (is_wrong, d - counters, entries[:, self._extra : self._watched]),
        ):
            if count := watched.shape[1]:
                least = np.take_along_axis(sizes, watched, axis=1).min(axis=1, keepdims=True)
                beyond = (is_kind & (sizes > least)).sum(axis=1)
                reaching = (is_kind & (sizes >= least)).sum(axis=1)
                shares *= (beyond < count) / comb(reaching, count)
        return shares
