"""Estimates from independent replicas: their intervals, sums and comparisons."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

from gf2ring.experiments._dfr._intervals import clopper_pearson
from gf2ring.experiments._dfr._settings import Setting
from gf2ring.experiments._rare._features import log2

REPLICAS = 8  # those that decide what is run, and the fewest behind a reliable estimate
LEVEL = 0.95  # of the intervals that decide
PRECISE = 2**0.65  # the most that either end of a reliable interval differs from the estimate by
COUNTED = 24  # the failures from which on a count is that precise

MOST_EFFORT = 2
LEAST_FAMILIES = 3

FEW_REPLICAS = f"fewer than {REPLICAS} replicas"
FEW_FAMILIES = "the chains descend from too few ancestors"
CONTRADICTED = "a count contradicts the estimate"
SPREAD = "the replicas disagree"
UNSEARCHED = "a search did not go far enough"
COMPOSITE = "weak keys of a composite r were not searched for"
WEAK_KEY = "the key is weak, and errors that match its weakness were not searched for"
OWN_KEY = "a key that was not drawn here may hide failures from every search"
OWN_FUNCTION = "a decoder or rule that is your own function may hide failures from every search"
NOT_MONOTONE = "the decoder does worse on lighter errors"
STEEP = "the threshold is too steep to follow failures from weight to weight"
TRAPPED = "the key has small trapping sets that the chains may have missed"
IN_A_TAIL = "errors with an extreme first syndrome or counter could add to the estimate"
DISAGREEMENT = "the methods disagree"

_LEAST_SPREAD = 0.2  # in bits; added to what was seen, for the large values that were not
_UNSEEN_BY_TILT = 2.0  # in bits from the others
_UNKNOWN_SPREAD = 2.0  # in bits: the least that too few replicas are taken to have
_STRICT = 1.4  # the factor on half-widths that makes them those of about 99.5%
_TOLERANCE = 0.5  # in bits: a difference that never contradicts

Key = tuple[str, int, int]  # a task's route, weight and part


class Gap(NamedTuple):
    """A part of the distance from an estimate up to its upper end, and the runs that cause it."""

    size: float
    key: Key
    reason: str = SPREAD


class Estimate(NamedTuple):
    """A rate, and its interval at `LEVEL`."""

    mean: float = 0.0
    low: float = 0.0
    high: float = 0.0
    gaps: tuple[Gap, ...] = ()

    @property
    def width(self) -> float:
        """The larger of the factors between the estimate and its ends."""
        return max(self.high / self.mean, self.mean / self.low) if self.low > 0 else math.inf

    def raised_to(self, high: float, key: Key, reason: str) -> Estimate:
        if high <= self.high:
            return self
        return self._replace(high=high, gaps=(*self.gaps, Gap(high - self.mean, key, reason)))

    def log2_ends(self, confidence: float = LEVEL) -> tuple[float, float, float]:
        """Return log2 of the rate and of its ends, which are stretched as a normal law's are."""
        mean, low, high = map(log2, self[:3])
        if self.mean == 0:
            return math.nan, low, min(high, 0.0)
        stretch = _normal_quantile(confidence) / _normal_quantile(LEVEL)
        ends = mean, mean + stretch * (low - mean), mean + stretch * (high - mean)
        return min(ends[0], 0.0), min(ends[1], 0.0), min(ends[2], 0.0)


def standing_doubt(setting: Setting) -> str:
    """Return the doubt of every estimate in this setting, or nothing."""
    if setting.keys.startswith("own:"):
        return OWN_KEY
    return OWN_FUNCTION if setting.has_own_decoder else ""


def _normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def unsearched(log2_bound: float, key: Key) -> Estimate:
    return Estimate().raised_to(2 ** min(log2_bound, 0.0), key, UNSEARCHED)


def counted(failures: float, trials: int, confidence: float = LEVEL) -> Estimate:
    low, high = clopper_pearson(failures, trials, confidence)
    return Estimate(failures / trials, float(low), float(high))


def spread_of(values: Sequence[float]) -> float:
    """Return the standard deviation in bits. A zero counts as far below the largest."""
    least = max(values) / 64
    return stdev(log2(x or least) for x in values) if least and values[1:] else math.inf


def pooled(values: Sequence[float], key: Key, floors: Sequence[float] = ()) -> Estimate:
    """Return the mean of unbiased estimates. `floors` are the least values that they can resolve.

    An estimate is a product of many ratios, so its logarithm is about normal. The interval's width
    is Cox's for the mean of such a law, which allows for the large values that few replicas show.
    """
    from scipy.special import stdtrit

    count, resolved = len(values), list(map(max, values, floors or values))
    if not max(resolved):
        return Estimate()
    # The tilt has few chains and a heavier upper tail, so it is taken to have missed one far value.
    unseen = _UNSEEN_BY_TILT / math.sqrt(count) * (key[0] == "tilt")
    seen = spread_of(resolved) if count > 1 else 2 * _UNKNOWN_SPREAD
    spread = math.hypot(seen, _LEAST_SPREAD, unseen)
    if count < REPLICAS:
        spread = max(spread, _UNKNOWN_SPREAD)
    variance = spread**2 / count + (spread**2 * math.log(2)) ** 2 / (2 * max(count - 1, 1))
    half = float(stdtrit(max(count, REPLICAS) - 1, (1 + LEVEL) / 2)) * math.sqrt(variance)
    mean, factor = fmean(values), 2 ** min(half, 200)
    high = max(mean, min(1.0, fmean(resolved) * factor))
    return Estimate(mean, mean / factor, high, (Gap(high - mean, key),))


def added(terms: Iterable[Estimate]) -> Estimate:
    """Return the sum of independent estimates, whose half-widths add up as deviations do."""
    terms = list(terms)
    mean = sum(term.mean for term in terms)
    below = math.hypot(*(term.mean - term.low for term in terms))
    above = math.hypot(*(term.high - term.mean for term in terms))
    low = max([mean - below, *(term.low for term in terms)])
    return Estimate(mean, low, mean + above, tuple(gap for term in terms for gap in term.gaps))


def is_below(first: Estimate, second: Estimate) -> bool:
    """Whether the first lies below the second by more than chance, and by more than a little."""
    if second.low <= 0 or first.high <= 0:
        return second.low > 0
    if first.mean == 0:
        return 2 * first.high < second.mean * math.pow(second.low / second.mean, _STRICT)
    chance = math.hypot(log2(first.high / first.mean), log2(second.mean / second.low))
    return log2(second.mean / first.mean) > max(_STRICT * chance, _TOLERANCE)
