"""Pooling independent replicas: the estimate, its interval, and the reasons to doubt them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from statistics import fmean, median_high, stdev
from typing import NamedTuple

from gf2ring.experiments._rare._counts import DEEPEST_AVERAGE
from gf2ring.experiments._rare._descent import Rung
from gf2ring.experiments._rare._overlaps import log2_sum

LEAST_REPLICAS = 8
_MOST_SPREAD = 1.5  # the standard deviation of the replicas, in bits
_LEAST_FAMILIES = 3
_TOLERANCE = 2  # in bits: the error that a reliable row must not have
_HARMLESS = 5  # in bits: how far below the estimate a descent may end
# Counting ends near here. Lower rates are trusted only where the kinds of failure
# that are known to hide from a descent were searched for.
_CHECKED_DEPTH = -30
# A kind of failure that rules such a rate is among those counted at the start.
_NEAR_THE_START = -12
# A count contradicts the descents if this multiple of their rate gives it less than this chance.
_LEEWAY, _SURPRISE = 2, 0.01

_SPREAD = "the replicas disagree"


class Estimate(NamedTuple):
    log2: float = math.nan
    low: float = math.nan
    high: float = math.nan
    spread: float = math.nan
    doubt: str = ""


def log2_mean(logs: Sequence[float]) -> float:
    """Return the mean of some rates, which their noise must not lift above 1."""
    return min(log2_sum(logs) - math.log2(len(logs)), 0.0)


def pool(
    logs: Sequence[float], families: Sequence[float], averages: bool, confidence: float
) -> Estimate:
    """Return the mean of the replicas' rates.

    A rate is a product of many ratios, so its logarithm is about normal. The interval's width is
    Cox's for the mean of such a law, which allows for the large values that few replicas show.
    """
    from scipy.special import stdtrit

    mean, count = log2_mean(logs), len(logs)
    if mean == -math.inf:
        return Estimate(doubt="no failure was met")
    spread = half = math.inf
    if count > 1 and min(logs) > -math.inf:
        spread = stdev(logs)
        variance = spread**2 / count + (spread**2 * math.log(2)) ** 2 / (2 * (count - 1))
        half = float(stdtrit(count - 1, (1 + confidence) / 2)) * math.sqrt(variance)
    doubts = {
        f"fewer than {LEAST_REPLICAS} replicas": count < LEAST_REPLICAS,
        _SPREAD: spread > _MOST_SPREAD,
        "the chains descend from too few ancestors": not fmean(families) >= _LEAST_FAMILIES,
        "weak keys were not searched for": averages and mean < DEEPEST_AVERAGE,
    }
    doubt = next((reason for reason, holds in doubts.items() if holds), "")
    return Estimate(mean, mean - half, min(0.0, mean + half), spread, doubt)


def pool_descents(
    replicas: Sequence[Sequence[Rung]], averages: bool, confidence: float
) -> list[Estimate]:
    """Return an estimate for each weight. All replicas have the same weights, which fall."""
    rows = list(zip(*replicas, strict=True))
    estimates = list(_pooled_rows(rows, averages, confidence))
    rates = [0 if math.isnan(estimate.log2) else 2**estimate.log2 for estimate in estimates]
    for missed, doubt in (
        (_missed_by_count(rows, rates), "a count met failures that the descents missed"),
        (_missed_in_weak_keys(rows, rates), "weak keys add more than the descents found"),
    ):
        safe = missed * 2**_HARMLESS
        estimates = [
            estimate._replace(doubt=doubt) if rate < safe else estimate
            for estimate, rate in zip(estimates, rates, strict=True)
        ]
    return estimates


def _missed_by_count(rows: Sequence[Sequence[Rung]], rates: Sequence[float]) -> float:
    """Return the rate of the plain counts if it contradicts the descents, and else 0."""
    from scipy.special import pdtrc

    trials = [sum(rung.trials for rung in rungs) for rungs in rows]
    failures = sum(rung.failures for rungs in rows for rung in rungs)
    allowed = _LEEWAY * sum(count * rate for count, rate in zip(trials, rates, strict=True))
    is_surprise = failures > 1 and pdtrc(failures - 1, allowed) < _SURPRISE
    return failures / sum(trials) if is_surprise else 0


def _missed_in_weak_keys(rows: Sequence[Sequence[Rung]], rates: Sequence[float]) -> float:
    """The same for the weak keys. The median ignores a lucky failure in a large class."""
    found = [
        max(
            2**x.weak_rate * (2**x.weak_rate > _LEEWAY * rate)
            for x, rate in zip(rungs, rates, strict=True)
        )
        for rungs in zip(*rows, strict=True)
    ]
    return float(median_high(found))


def _pooled_rows(
    rows: Sequence[Sequence[Rung]], averages: bool, confidence: float
) -> Iterator[Estimate]:
    is_blind = any(rung.by_overlap == "blind" for rung in rows[-1])
    is_dead_end = any(rung.by_weight == "extinct" for rung in rows[-1])
    has_parted = False

    def pooled(found: Sequence[tuple[float, float]]) -> Estimate:
        logs, families = zip(*found, strict=True)
        return pool(logs, families, averages, confidence)

    for rungs in rows:
        weights, overlaps = [_by_weight(x) for x in rungs], [_by_overlap(x) for x in rungs]
        estimate = pooled(weights)
        has_parted |= estimate.spread > _MOST_SPREAD  # and if they meet again, it is by chance
        if has_parted:
            estimate = estimate._replace(doubt=estimate.doubt or _SPREAD)
        if any(rung.by_overlap != "skipped" for rung in rungs):
            estimate = _widened(_reconciled(estimate, pooled(overlaps)), rungs)
        doubt = _doubt_of_gaps(rungs, estimate.log2, is_blind)
        is_whole = all(rung.by_overlap == "whole" for rung in rungs)
        if is_dead_end and not is_whole and estimate.log2 < _NEAR_THE_START:
            doubt = doubt or "the descent in the weight followed failures that die out"
        yield estimate._replace(doubt=doubt or estimate.doubt)


def _by_weight(rung: Rung) -> tuple[float, float]:
    """Return a replica's rate by the descent in the weight, and the families behind it."""
    return rung.weight_rate, rung.weight_families


def _by_overlap(rung: Rung) -> tuple[float, float]:
    """The same, but with the sum over overlaps for all that it covers."""
    if rung.by_overlap == "skipped":
        return _by_weight(rung)
    families = rung.overlap_families if rung.overlap_rate > rung.rest else rung.weight_families
    return log2_sum([rung.overlap_rate, rung.rest]), families


def _reconciled(first: Estimate, second: Estimate) -> Estimate:
    """Return the higher of two routes, since one that misses a kind of failure comes out too low.

    A doubtful one that lies in the interval of a sound one adds nothing to it. One that is lower,
    but might be much higher, passes its doubt on.
    """
    if math.isnan(first.log2) or math.isnan(second.log2):
        return second if math.isnan(first.log2) else first
    lower, higher = sorted((first, second), key=lambda estimate: estimate.log2)
    if higher.doubt:
        return lower if not lower.doubt and higher.log2 <= lower.high else higher
    reach = lower.high if lower.spread < math.inf else lower.log2 + _HARMLESS
    return higher._replace(doubt=lower.doubt) if reach > higher.log2 + _TOLERANCE else higher


def _widened(estimate: Estimate, rungs: Sequence[Rung]) -> Estimate:
    """Let the interval reach the sum of the two routes, which may have met different failures."""
    summed = [rung for rung in rungs if rung.by_overlap != "skipped"]
    twice = min(
        fmean(2**rung.overlap_rate for rung in summed),
        fmean(2**rung.weight_rate - 2**rung.rest for rung in summed),
    )
    if not twice > 0 or math.isnan(estimate.high):
        return estimate
    return estimate._replace(high=min(0.0, log2_sum([estimate.high, math.log2(twice)])))


def _doubt_of_gaps(rungs: Sequence[Rung], total: float, is_blind: bool) -> str:
    if any(rung.undone > -math.inf and not rung.undone < total - _HARMLESS for rung in rungs):
        return "the descent in the weight is lost"
    if any(rung.by_overlap == "lost" for rung in rungs):
        return "the descent in the overlap is lost"
    if is_blind and total < _CHECKED_DEPTH:
        return "the descent in the overlap found no start"
    return ""
