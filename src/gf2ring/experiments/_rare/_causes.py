"""The rate at one weight as a sum over causes, from whichever methods have run there.

The ladders' last levels are the *boundaries*, which cut the pairs of key and error into disjoint
*regions*: by the first unusual feature of the key, and by that of the error. Either may be none.
Each method gives an unbiased estimate for a region, and is too low if it misses a kind of failure.
"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from itertools import product
from statistics import fmean
from typing import NamedTuple

from gf2ring.experiments._rare._estimates import (
    DISAGREEMENT,
    IN_A_TAIL,
    TRAPPED,
    Estimate,
    Key,
    added,
    is_below,
    unsearched,
)
from gf2ring.experiments._rare._features import (
    FEATURES,
    OF_ERRORS,
    OF_KEYS,
    Code,
    least_unusual,
    log2,
    log2_sum,
    outlook,
)
from gf2ring.experiments._rare._findings import Cell, Findings, mass_in, on_level, passes_of
from gf2ring.experiments._rare._run import Json, masses_of

Region = tuple[str, str]
ORDINARY: Region = ("", "")

NAMES = {
    "": "waterfall",
    "overlap": "near-codewords",
    "half_overlap": "half codewords",
    "repeats": "type II keys",
    "key_overlap": "type III keys",
    "gathering": "gathering keys",
}
# The routes that count one kind of failure: the share of a region that this may be, and the doubt.
CHECKS = {"traps": (1 / 4, TRAPPED), "tail": (1 / 2, IN_A_TAIL)}
_MILD = 1 / 4  # of the rate's logarithm: keys with a greater density are left to the moving keys
_LOST = 2  # in bits below the other descents: where those that ended are negligible
_CHECKED = 4  # the factor by which a method that is not used may leave room above the estimate
_LUCK = 16  # the factor by which the mean of runs that a greater effort replaced may lie above


class Term(NamedTuple):
    """What one cause adds to a failure rate, in log2, and how that was found."""

    cause: str
    log2_term: float
    log2_low: float
    log2_high: float
    method: str


def region_of(cell: Cell, boundaries: dict[str, int]) -> Region:
    levels = zip(FEATURES, cell, strict=False)
    beyond = [name for name, x in levels if x >= boundaries.get(name, x + 1)]
    of_key = next((name for name in reversed(OF_KEYS) if name in beyond), "")
    return of_key, next((name for name in OF_ERRORS if name in beyond), "")


def cause_of(region: Region) -> str:
    return NAMES[region[0] or region[1]]


class Sum:
    """The estimate at one weight. `barred` names a method that was shown to miss failures.

    Attributes:
        by_method: The estimates of each method, for each region that it covers.
        chosen: The method and the estimate that stand for each region.
        tails: For each ladder that ended early, a bound on its lower levels.
        blind: The features whose ladders found no level to start from.
        has_descent: Whether the descent came this far, but for runs that had become negligible,
            and most of its runs passed the test of mixing on every level above.
    """

    def __init__(self, findings: Findings, code: Code, barred: str = "") -> None:
        self._findings, self.code, weight = findings, code, code.weight
        self.boundaries: dict[str, int] = {}
        self.blind: list[str] = []
        self.has_descent = False
        # For each run's key, the levels of each of its replicas.
        self.samples: dict[Key, list[list[Json]]] = {}
        for key in findings.begun():
            if key[0] == "descent":
                self._take_descent(key)
            elif key[:2] == ("tilt", weight):
                self.samples[key] = passes_of(findings.best(key))
            elif key[0] in FEATURES and key[1] == weight:
                self._take_ladder(key)
        of_keys, of_errors = ({"", *self.boundaries.keys() & x} for x in (OF_KEYS, OF_ERRORS))
        regions = product(of_keys, of_errors)
        self.by_method = {region: self._estimates(region) for region in sorted(regions)}
        self.chosen = {region: self._choice(region, barred) for region in self.by_method}
        rate = sum(estimate.mean for _, estimate in self.chosen.values())
        self.tails = {name: self._tail(name, rate) for name in self.boundaries}
        for key in findings.begun():
            if key[0] in CHECKS:
                self._allow_for(key)

    @property
    def total(self) -> Estimate:
        return added([*(estimate for _, estimate in self.chosen.values()), *self.tails.values()])

    def _allow_for(self, key: Key) -> None:
        """The estimate may hold what a check counted, so only its upper end gains the excess."""
        share, reason = CHECKS[key[0]]
        groups: dict[int, list[Json]] = defaultdict(list)  # those of traps of one size add up
        for level in on_level(self._findings.best(key), self.code.weight)[0]:
            groups[level.get("size", 0)].append(level)

        def excess(region: Region) -> float:
            holds = partial(self._lies_in, region)
            found = max((mass_in([x], key, holds).mean for x in groups.values()), default=0)
            return max(0.0, found - share * self.chosen[region][1].mean)

        self.bound_waterfall(Estimate().raised_to(sum(map(excess, self.chosen)), key, reason))

    def _take_descent(self, key: Key) -> None:
        """A run that ended above counts as zero, so that what the others found is not lost."""
        runs = self._findings.best(key)
        found = on_level(runs, self.code.weight)
        if any(found):
            self.samples[key] = found
            ended = (run for run, here in zip(runs, found, strict=True) if not here)
            lost = log2_sum(x["log2"] for run in ended for x in run["levels"][-1:])
            kept = log2_sum(x["log2"] for here in found for x in here)
            unmixed = sum(run.get("unmixed", 0) > self.code.weight for run in runs)
            self.has_descent = lost < kept - _LOST and 2 * unmixed < len(runs)

    def _take_ladder(self, key: Key) -> None:
        runs = self._findings.best(key)
        if 2 * len(started := [run for run in runs if run["levels"]]) <= len(runs):
            self.blind.append(key[0])
            return
        lowest = least_unusual(self.code, key[0])
        boundary = self.boundaries[key[0]] = max(
            lowest if "undone" in run else min(x["level"] for x in run["levels"]) for run in started
        )
        self.samples[key] = [
            [x for x in run["levels"] if x["level"] >= boundary] for run in started
        ]

    def _tail(self, feature: str, found: float) -> Estimate:
        key, boundary = (feature, self.code.weight, 0), self.boundaries[feature]
        lowest = least_unusual(self.code, feature)
        if feature in OF_KEYS and found:
            lowest = max(lowest, least_unusual(self.code, feature, _MILD * log2(found)))
        elif boundary == lowest and not self.has_descent:
            # It was cut off, so its kind of failure goes on among ordinary errors.
            lowest -= self.chosen[ORDINARY][1].mean < found / 2

        def rest(run: Json) -> float:
            """Runs end at different levels, so bound the remainder separately for each."""
            masses = masses_of(run)
            below = [mass for level, mass in masses.items() if lowest <= level < boundary]
            unvisited = range(lowest, min(masses))
            ahead = run.get("undone", outlook(self.code, feature, masses, unvisited))
            return 2 ** min(0.0, log2_sum([*below, ahead]))

        runs = (run for run in self._findings.best(key) if run["levels"])
        return unsearched(log2(fmean(map(rest, runs))), key)

    def bound_waterfall(self, bound: Estimate) -> None:
        """Leave room for failures that the methods which ran here may have missed."""
        self.tails[""] = added([self.tails.get("", Estimate()), bound])

    def mass(self, key: Key, region: Region) -> Estimate:
        return mass_in(self.samples[key], key, partial(self._lies_in, region))

    def _lies_in(self, region: Region, cell: Cell) -> bool:
        return region_of(cell, self.boundaries) == region

    def _estimates(self, region: Region) -> dict[str, Estimate]:
        parts: dict[str, list[Estimate]] = {}
        for key in self.samples:
            parts.setdefault(key[0], []).append(self.mass(key, region))
        for key in self._findings.begun():  # the strata in which no run met a failure
            tilt = ("tilt", *key[1:])
            if key[:2] == ("scout", self.code.weight) and not any(self.samples.get(tilt, ())):
                bound = (
                    self._findings.best(key)[0].get("undone", 0.0) if region == ORDINARY else None
                )
                parts.setdefault("tilt", []).append(
                    Estimate() if bound is None else unsearched(bound, tilt)
                )
        return {method: added(estimates) for method, estimates in parts.items()}

    def _choice(self, region: Region, barred: str) -> tuple[str, Estimate]:
        """Choose the estimate with the highest lower end, and leave room for the others.

        The methods that were made for a region *own* it. Another stands in only if it finds more.
        """
        found = self.by_method[region]
        owners = {"descent", "tilt"} if region == ORDINARY else set(region)
        owners = (owners & found.keys()) - {barred}
        most = max((found[method].mean for method in owners), default=0)
        eligible = [name for name, x in found.items() if name in owners or x.mean > most]
        eligible = [name for name in eligible if name != barred]
        if not eligible:
            return "", unsearched(0, ("tilt", self.code.weight, 0))
        best = min(eligible, key=lambda method: (-found[method].low, found[method].high, method))
        chosen = found[best]
        for method, other in found.items():
            room = other.mean
            if method in owners - {"descent"}:
                room = max(room, min(other.high / _CHECKED, other.mean * _CHECKED))
            if method != best and other.gaps:
                chosen = chosen.raised_to(room, max(other.gaps).key, DISAGREEMENT)
        for key in self.samples:
            chosen = chosen.raised_to(self._replaced(key, region) / _LUCK, key, DISAGREEMENT)
        return best, chosen

    def _replaced(self, key: Key, region: Region) -> float:
        """Return the mean over all efforts, so that failures which only one run met still count."""
        runs, weight = self._findings.every(key), self.code.weight
        if len(runs) == len(self._findings.best(key)):
            return 0.0
        levels = on_level(runs, weight) if key[0] == "descent" else passes_of(runs)
        return mass_in(levels, key, partial(self._lies_in, region)).mean

    def leading_replicas(self) -> list[list[Json]]:
        """Return the levels of each replica of the runs that add the most to the estimate."""
        parts = [
            (self.mass(key, region).mean, key)
            for region, (method, _) in self.chosen.items()
            for key in self.samples
            if key[0] == method
        ]
        return self.samples[max(parts)[1]] if parts else []

    def misses(self, method: str) -> bool:
        """Whether a method is shown to miss a part of the ordinary failures that matters."""
        own, best = self.by_method[ORDINARY].get(method), self.chosen[ORDINARY][1]
        return (
            own is not None and is_below(own, best) and best.mean - own.mean > self.total.mean / 4
        )

    def terms(self, confidence: float) -> tuple[Term, ...]:
        terms = []
        for feature, cause in NAMES.items():
            found = [x for region, x in self.chosen.items() if cause_of(region) == cause]
            if found:
                tail = self.tails.get(feature, Estimate())
                estimate = added([*(estimate for _, estimate in found), tail])
                method = max(found, key=lambda x: x[1].mean)[0]
                method = "ladder" if method in FEATURES else method
                terms.append(Term(cause, *estimate.log2_ends(confidence), method))
        return tuple(terms)
