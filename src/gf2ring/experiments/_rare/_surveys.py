"""Runs that look at a setting as a whole: where to start, and whether the estimators suit it."""

from __future__ import annotations

import numpy as np

from gf2ring._core.rare import Chains
from gf2ring.experiments._dfr._classes import Class
from gf2ring.experiments._rare._features import OF_ERRORS, OF_KEYS, least_unusual
from gf2ring.experiments._rare._run import HEAD, Rows, Run

_COMMON = 16, 256  # failures in trials
_WEAK = -10  # log2 of the density below which a given key is weak
_LIGHTER_WEIGHTS = 32  # the most
_TRIALS, _TRACED = 32, 2  # at each of those weights, for each of the population
_TOO_MANY = 3  # failures at all of them, where the rate at t was too small to count


class Survey(Run):
    """Finds a weight from t up at which about one error in 16 fails, and if a given key is weak."""

    def begin(self) -> str:
        t, n = self._task.weight, self._code.blocks * self._code.r
        rare, common = t - 1, t
        while not self._is_common(common):
            if common == n:
                raise ValueError("this decoder fails too seldom at every weight that was tried")
            rare, common = common, min(n, 2 * common - t + 1)
        while common - rare > 1:
            middle = (rare + common) // 2
            rare, common = (rare, middle) if self._is_common(middle) else (middle, common)
        self.finding |= {"start": common, "weak": not self._averages and self._key_is_weak()}
        return ""

    def _key_is_weak(self) -> bool:
        """Whether it has a level that few keys reach. Only chains that move keys measure those."""
        judge, backend, stream, _, check = self._subject
        moving = Chains(judge, backend, stream._replace(keys=Class("fresh")), check, 0)
        row = np.array([[0] * HEAD + list(stream.given_key)], np.uint32)
        levels = moving.extremes(row)[0, 2 * len(OF_ERRORS) :: 2]
        return stream.r >= 3 and any(
            level >= least_unusual(self._code, name, _WEAK)
            for name, level in zip(OF_KEYS, levels.tolist(), strict=True)
        )

    def _is_common(self, weight: int) -> bool:
        _, rows = self._native.draw(self.index(), weight, weight, True, *_COMMON)
        return len(rows) == _COMMON[0]


class Lighter(Run):
    """Finds whether lighter errors do ``worse``: they fail, or the decoder makes them heavier.

    Every estimator comes from the side on which failures are common, and takes that to be the
    heavier one. Failures that come from the other side would escape them all.
    """

    def begin(self) -> str:
        t, population = self._task.weight, self._subject.population
        weights = sorted({t * k // _LIGHTER_WEIGHTS for k in range(_LIGHTER_WEIGHTS)} - {0})
        failures = sum(len(self._errors(w, True, _TOO_MANY, _TRIALS * population)) for w in weights)
        self.finding["worse"] = failures >= _TOO_MANY
        if weights and not callable(self._subject.judge):
            self.finding["worse"] |= max(map(self._peak, weights)) > self._peak(t) + 1 / 2
        return ""

    def _peak(self, weight: int) -> float:
        """Return the mean of the most positions that are wrong at any time."""
        size = _TRACED * self._subject.population
        return float(self._native.severities(self._errors(weight, False, size, size))[:, 3].mean())

    def _errors(self, weight: int, failing: bool, wanted: int, most: int) -> Rows:
        return self._native.draw(self.index(), weight, weight, failing, wanted, most)[1]
