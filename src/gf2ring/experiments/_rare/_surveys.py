"""Runs that look at a setting as a whole: where to start, and whether the estimators suit it."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gf2ring._core.mdpc import model_line
from gf2ring._core.rare import Chains
from gf2ring.experiments._dfr._classes import Class
from gf2ring.experiments._rare._features import OF_ERRORS, OF_KEYS, least_unusual, syndrome_weight
from gf2ring.experiments._rare._run import HEAD, Run
from gf2ring.mdpc import Threshold

_COMMON = 16, 256  # failures in trials
_WEAK = -10  # log2 of the density below which a given key is weak
_SPREAD = 32  # the most weights that are tried up to t, and from t on
_TRIALS, _TRACED = 32, 2  # at each of them, for each of the population
_ENOUGH = 8  # failures
_STEEP = 3  # the most that two wrong positions may change a threshold by
# The most that a line may change over one standard deviation of the syndrome's weight. Fitted
# rules and those of BIKE have 0.14 to 0.38, from r = 347 to 40973.
_SLOPE = 1 / 2
_REACH = 5  # in standard deviations: the syndrome weights that matter, on each side of the mean
# If one more wrong position adds this many standard deviations to the syndrome's weight, errors of
# neighbouring weights share hardly any syndrome weights, and so may share no threshold.
_APART = 2
_RULE_STEPS = 32  # enough to reach the last of an affine rule's 16 lines


class Survey(Run):
    """Finds a weight from t up at which about one error in 16 fails, and what may mislead there.

    Those findings are ``start``, whether a given key is ``weak``, and the ``steep`` weights.
    """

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
        self.finding["steep"] = self._steep_weights(common)
        return ""

    def _steep_weights(self, start: int) -> list[int]:
        """Return the weights that may fail otherwise than the next, since a threshold differs.

        All lines of an affine rule count, since a step that flips nothing hands its syndrome on.
        So do thresholds above d, since BIKE-Flip derives its later ones from the first.
        """
        (r, d, t, _), decoder = self._code, self._subject.decoder
        if decoder is None:
            return []
        rule, steps = decoder.threshold, decoder._rule_steps(_RULE_STEPS)
        given = rule._lines if isinstance(rule, Threshold) else ()
        lines = {given[min(step, len(given) - 1)] for step in steps if given}
        slope = max((abs(line.a) for line in lines), default=0)
        if not (slope or isinstance(rule, str)):  # every named rule has a slope
            return []
        usual = {w: syndrome_weight(self._code._replace(weight=w)) for w in range(t, start + 1)}
        heaviest = {w: min(r, int(mean + _REACH * sigma) + 1) for w, (mean, sigma) in usual.items()}
        weights = np.arange(1, max(heaviest.values()) + 1)
        first = np.array(self._native.first_thresholds(t, len(weights)))
        used = [line.values(weights) for line in lines] + [first] * (0 in steps)
        # Below the fitted line, wrong flips rule, and a step of 1 can change the rate by 16 bits.
        a, b = model_line(*self._code) or (0, 0)
        least = np.maximum(np.ceil(a * weights + b) - 1, (d + 1) // 2)
        is_low = np.min([least, *used], axis=0) < least

        def is_steep(weight: int) -> bool:
            (mean, sigma), (above, _) = usual[weight], usual[weight + 1]
            met = slice(max(0, int(mean - _REACH * sigma) - 1), heaviest[weight + 1])
            gain = abs(above - mean)
            windows = sliding_window_view(first[met], min(int(2 * gain) + 2, len(first[met])))
            jump = max(np.ptp(windows, axis=1).max(), slope * 2 * d)
            is_sloped = jump > _STEEP or slope * sigma > _SLOPE
            return bool(is_sloped or gain > _APART * sigma or is_low[met].any())

        return list(filter(is_steep, range(t, start)))

    def _key_is_weak(self) -> bool:
        """Whether it has a level that few keys reach. Only chains that move keys measure those."""
        judge, backend, stream, _, check, _ = self._subject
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
    """Tries errors of all weights below the hint ``start``, or an even spread of them.

    Every estimator takes lighter errors to be easier, and would miss failures that come from their
    side. The finding ``weights`` has rows of the weight, failures, trials and `_peak`.
    """

    def begin(self) -> str:
        t, start = self._task.weight, self._hints["start"]
        spread = np.linspace([1, t], [t, start], _SPREAD).round().astype(int)
        self.finding["weights"] = [self._tried(weight) for weight in np.unique(spread).tolist()]
        return ""

    def _tried(self, weight: int) -> list[float]:
        most = _TRIALS * self._subject.population
        trials, failures = self._native.draw(self.index(), weight, weight, True, _ENOUGH, most)
        peak = 0.0 if callable(self._subject.judge) else self._peak(weight)
        return [weight, len(failures), trials, peak]

    def _peak(self, weight: int) -> float:
        """Return the mean of the most positions that are wrong at any time."""
        size = _TRACED * self._subject.population
        _, rows = self._native.draw(self.index(), weight, weight, False, size, size)
        return float(self._native.severities(rows)[:, 3].mean())
