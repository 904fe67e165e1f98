"""From what was found so far to the rows of `rare_dfr` and their doubts.

All of it is a function of the findings, so a run, its resumption and `load` agree.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cache
from statistics import fmean
from typing import NamedTuple

from gf2ring.experiments._rare._causes import ORDINARY, Sum, levels_at
from gf2ring.experiments._rare._estimates import (
    CONTRADICTED,
    FEW_FAMILIES,
    FEW_REPLICAS,
    LEAST_FAMILIES,
    PRECISE,
    REPLICAS,
    Estimate,
    Key,
    added,
    counted,
    is_below,
    unsearched,
)
from gf2ring.experiments._rare._features import FEATURES, Code, log2
from gf2ring.experiments._rare._findings import Findings, mass_in

COUNTED = 24  # the failures from which on a count is reported
_DEEP = 2**-30  # below this, a known cause of failure that was not searched for is a doubt


class Question(NamedTuple):
    """What is asked of a search. With a `target`, only on which side of it the rate lies."""

    code: Code
    features: tuple[str, ...]  # those that can be unusual under these keys
    can_tilt: bool
    population: int
    all_weights: bool = True
    target: float = 0.0


@dataclass
class Row:
    weight: int
    count: Estimate | None
    is_counted: bool
    sum: Sum
    estimate: Estimate = field(default_factory=Estimate)  # by the sum, even if it is counted
    is_direct: bool = False  # whether methods other than the descent have run at this weight
    is_contradicted: bool = False
    doubt: str = ""


class Search:
    def __init__(self, question: Question, findings: Findings) -> None:
        self.question, self.findings, self.t = question, findings, question.code.weight
        survey = findings.best(("survey", self.t, 0))
        self.start: int = max((run["start"] for run in survey), default=self.t)
        self.descent: Key = ("descent", self.t, 0)
        self.rows: dict[int, Row] = {}
        self.check: Row | None = None  # the last that the descent reached
        barred = carried = ""
        for weight in range(self.start, self.t - 1, -1):
            row = self.rows[weight] = self._row(weight, barred)
            barred = "descent" if row.sum.misses("descent") else barred
            carried = CONTRADICTED if row.is_contradicted else carried
            row.doubt = "" if row.is_counted else carried or self._doubt(row)

    def _row(self, weight: int, barred: str) -> Row:
        failures, trials = self.findings.count(weight)
        found = Sum(self.findings, self.question.code._replace(weight=weight), barred)
        row = Row(weight, counted(failures, trials) if trials else None, failures >= COUNTED, found)
        row.is_direct = any(
            key[0] in ("scout", *FEATURES) and key[1] == weight for key in self.findings.begun()
        )
        row.estimate = found.total
        if self.descent in found.samples:
            self.check = row
        elif not self.tilt_is_checked():
            row.estimate = added([found.total, self._beyond_the_descent(weight)])
        if row.count and row.estimate.mean:
            pair = row.count, row.estimate
            row.is_contradicted = is_below(*pair) or is_below(*pair[::-1])
        return row

    def tilt_is_checked(self) -> bool:
        """Whether it finds all that the descent does, on the descent's last weight."""
        if self.check is None:
            return False
        found = self.check.sum.by_method[ORDINARY]
        tilt, descent = found.get("tilt"), found["descent"]
        if tilt is None or is_below(tilt, descent):
            return False
        return tilt.mean >= descent.mean / 2 and tilt.width < PRECISE**3

    def _beyond_the_descent(self, weight: int) -> Estimate:
        """Bound the descent's ordinary failures by the line through its last rates."""
        if self.check is None:
            return unsearched(0, self.descent)
        runs, last = self.findings.best(self.descent), self.check.weight
        above = min(last + 2, max(x["level"] for x in runs[0]["levels"]))
        rates = [mass_in(levels_at(runs, w) or [[]], self.descent).mean for w in (last, above)]
        slope = max(0.0, log2(rates[1] / rates[0]) / max(1, above - last))
        ordinary = self.check.sum.by_method[ORDINARY]["descent"]
        bound = min(ordinary.high, 2 * ordinary.mean + rates[0] / 64)
        return unsearched(log2(bound) - slope * (last - weight), self.descent)

    def is_settled(self, estimate: Estimate) -> bool:
        target = self.question.target
        return estimate.width <= PRECISE or 0 < estimate.high <= target or self.misses(estimate)

    def misses(self, estimate: Estimate) -> bool:
        """Whether the rate is above the target, or too near it for more effort to show a pass."""
        return 0 < self.question.target < min(estimate.mean * 2**0.5, estimate.low * 2)

    def _doubt(self, row: Row) -> str:
        estimate, found = row.estimate, row.sum
        if len(self.findings.best(("count", self.t, 0))) < REPLICAS:
            return FEW_REPLICAS
        if not self.is_settled(estimate):
            return max(estimate.gaps).reason if estimate.mean else "no failure was met"
        if 0 < self.question.target < estimate.low:
            return ""  # no cause that was missed could bring it down
        peaks = [max(x, key=lambda level: level["log2"]) for x in found.leading_replicas() if x]
        is_used = estimate.high > self.question.target / 4
        if is_used and peaks and fmean(x.get("families", math.inf) for x in peaks) < LEAST_FAMILIES:
            return FEW_FAMILIES
        if max(estimate.mean, self.question.target) < _DEEP:
            code, blind = (
                self.question.code,
                {name for x in self.rows.values() for name in x.sum.blind},
            )
            if blind:
                return "a ladder found no start"
            if self.question.features[1:] and not _is_prime(code.r):
                return "weak keys of a composite r were not searched for"
        return ""


@cache
def _is_prime(r: int) -> bool:
    return all(r % k for k in range(2, math.isqrt(r) + 1))
