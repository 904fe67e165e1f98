"""From what was found so far to the rows of `rare_dfr` and their doubts.

All of it is a function of the findings, so a run, its resumption and `load` agree.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from gf2ring.experiments._rare._causes import ORDINARY, Sum
from gf2ring.experiments._rare._estimates import (
    COMPOSITE,
    CONTRADICTED,
    COUNTED,
    FEW_FAMILIES,
    FEW_REPLICAS,
    LEAST_FAMILIES,
    LEVEL,
    NOT_MONOTONE,
    PRECISE,
    REPLICAS,
    STEEP,
    WEAK_KEY,
    Estimate,
    Key,
    counted,
    is_below,
    unsearched,
)
from gf2ring.experiments._rare._features import FEATURES, OF_KEYS, Code, is_composite, log2
from gf2ring.experiments._rare._findings import Findings, cell_of, mass_in

# r d, from which on the descent is slow, and first counters predict failures well. Below it, the
# tilt's chains hardly move, so it can raise an estimate but cannot stand in for the descent.
_LARGE = 2**16
_OFF_THE_LINE = 10  # in bits: more than one run gains by luck
_RARE = 2**-8  # the highest rate on which the tilt can be checked
_OF_MANY = 0.99  # the level for a count that is one of dozens
_DEEP = 2**-30  # below this, a ladder that found no level to start from is a doubt


class Question(NamedTuple):
    """What is asked of a search. With a `target`, only on which side of it the rate lies."""

    code: Code
    features: tuple[str, ...]  # those that can be unusual under these keys
    can_tilt: bool
    population: int
    all_weights: bool = True
    target: float = 0.0
    confidence: float = LEVEL  # at which a count must meet the target
    doubt: str = ""  # of every estimate, if the setting itself rules out a reliable one

    @property
    def averages(self) -> bool:
        """Whether the key varies."""
        return any(name in OF_KEYS for name in self.features)


@dataclass
class Row:
    weight: int
    count: Estimate | None
    is_counted: bool
    sum: Sum
    is_direct: bool = False  # whether methods other than the descent have run at this weight
    is_contradicted: bool = False
    doubt: str = ""

    @property
    def estimate(self) -> Estimate:
        """By the sum, even if the row is counted."""
        return self.sum.total


class Search:
    def __init__(self, question: Question, findings: Findings) -> None:
        self.question, self.findings, self.t = question, findings, question.code.weight
        survey = findings.best(("survey", self.t, 0))
        self.start: int = max((run["start"] for run in survey), default=self.t)
        self._key_is_weak = any(run.get("weak") for run in survey)
        self._steep = {weight for run in survey for weight in run["steep"]}
        self.descent: Key = ("descent", self.t, 0)
        self.is_large = question.code.r * question.code.d >= _LARGE
        self.lighter: Key = ("lighter", self.t, 0)
        self.ending: Key = ("end", self.t, 0)
        tried = [x for run in findings.best(self.lighter) for x in run["weights"]]
        self._short_counts = {w: counted(found, trials, _OF_MANY) for w, found, trials, _ in tried}
        self._peaks = {weight: peak for weight, *_, peak in tried}
        self.rows: dict[int, Row] = {}
        # The rate and the waterfall at each weight that a count or the descent gives.
        self._known: dict[int, tuple[float, Estimate]] = {}
        barred = carried = ""
        for weight in range(self.start, self.t - 1, -1):
            row = self.rows[weight] = self._row(weight, barred)
            barred = "descent" if row.sum.misses("descent") else barred
            if row.is_contradicted:  # the estimates went wrong somewhere below the last count
                carried = CONTRADICTED
                for above in self._since_a_count(weight + 1):
                    above.doubt = CONTRADICTED
            row.doubt = "" if row.is_counted else carried or self._doubt(row)
        below: list[Estimate] = []
        for row in reversed(self.rows.values()):
            is_trusted = not (row.is_counted or row.doubt or self._misses_surely(row))
            if is_trusted and self._has_worse_below(row, below):
                row.doubt = NOT_MONOTONE
            below += filter(None, (row.count, row.estimate))

    def _row(self, weight: int, barred: str) -> Row:
        failures, trials = self.findings.count(weight)
        found = Sum(self.findings, self.question.code._replace(weight=weight), barred)
        count = counted(failures, trials) if trials else None
        passes = weight == self.t and trials > 0 and self._is_met_by(failures, trials)
        row = Row(weight, count, failures >= COUNTED or passes, found)
        row.is_direct = any(
            key[0] in ("scout", *FEATURES) and key[1] == weight for key in self.findings.begun()
        )
        if found.has_descent and not barred:
            rate = mass_in(found.samples[self.descent], self.descent).mean
            self._known[weight] = rate, found.by_method[ORDINARY]["descent"]
        elif row.is_counted:
            cells = self.findings.counted_cells(weight).items()
            ordinary = sum(count for cell, count in cells if not any(cell))
            self._known[weight] = failures / trials, counted(ordinary, trials)
        elif not (self.is_large and self.tilt_is_checked()):
            found.bound_waterfall(self._extrapolated(weight))
        if (seen := count or self._short_counts.get(weight)) and (estimate := row.estimate).mean:
            row.is_contradicted = is_below(seen, estimate) or is_below(estimate, seen)
        return row

    def _since_a_count(self, weight: int) -> Iterator[Row]:
        """Yield the rows from this weight up, as far as they are not counted."""
        rows = (self.rows[w] for w in range(weight, self.start + 1))
        return takewhile(lambda row: not row.is_counted, rows)

    def _is_met_by(self, failures: int, trials: int) -> bool:
        return counted(failures, trials, self.question.confidence).high <= self.question.target

    @property
    def check(self) -> Row | None:
        """The last row whose waterfall is known without the tilt."""
        return self.rows[min(self._known)] if self._known else None

    def tilt_is_checked(self) -> bool:
        """Whether it finds the whole waterfall on the row `check`, and had to search for it."""
        if self.check is None:
            return False
        tilt = self.check.sum.by_method[ORDINARY].get("tilt")
        rate, known = self._known[self.check.weight]
        if tilt is None or rate > _RARE or is_below(tilt, known):
            return False
        return tilt.mean >= known.mean / 2 and tilt.width < PRECISE**3

    def _extrapolated(self, weight: int) -> Estimate:
        """Bound the waterfall by the line through the last known rates; a level one, if refuted."""
        if self.check is None:
            return unsearched(0, self.descent)
        last = self.check.weight
        # Where most errors fail, the decoder may have run out of steps, and then a cliff follows.
        near = (w for w, (rate, _) in self._known.items() if w <= last + 2 and rate < 1 / 2)
        above = max(near, default=last)
        rate, waterfall = self._known[last]
        slope = max(0.0, log2(self._known[above][0] / rate) / max(1, above - last))
        bound = log2(min(waterfall.high, 2 * waterfall.mean + rate / 64))
        if any(
            x["level"] < last
            and x["log2"] > bound - slope * (last - x["level"]) + _OFF_THE_LINE
            and sum(share for name, share in x["cells"].items() if not any(cell_of(name))) > 1 / 2
            for run in self.findings.every(self.descent)
            for x in run["levels"]
        ):
            slope = 0.0  # a descent follows a kind of failure that is no known cause
        return unsearched(bound - slope * (last - weight), self.descent)

    def is_settled(self, estimate: Estimate) -> bool:
        target = self.question.target
        return estimate.width <= PRECISE or 0 < estimate.high <= target or self.misses(estimate)

    def misses(self, estimate: Estimate) -> bool:
        """Whether the rate is above the target, or too near it for more effort to show a pass."""
        return 0 < self.question.target < min(estimate.mean * 2**0.5, estimate.low * 2)

    def _misses_surely(self, row: Row) -> bool:
        """No cause that was missed could then bring the rate down to the target."""
        return 0 < self.question.target < row.estimate.low

    def _has_worse_below(self, row: Row, below: list[Estimate]) -> bool:
        """Whether lighter errors fail more often, or get more positions wrong."""
        lighter = [weight for weight in self._peaks if weight < row.weight]
        own_peak = next((x for w, x in self._peaks.items() if w >= row.weight), math.inf)
        rates, estimate = [self._short_counts[weight] for weight in lighter], row.estimate
        return any(is_below(estimate, rate) for rate in rates + below) or any(
            self._peaks[weight] > own_peak + 1 / 2 for weight in lighter
        )

    def _doubt(self, row: Row) -> str:
        estimate, found = row.estimate, row.sum
        if len(self.findings.best(("count", self.t, 0))) < REPLICAS:
            return FEW_REPLICAS
        if not self.is_settled(estimate):
            return max(estimate.gaps).reason if estimate.mean else "no failure was met"
        if self._misses_surely(row):
            return ""
        peaks = [max(x, key=lambda level: level["log2"]) for x in found.leading_replicas() if x]
        is_used = estimate.high > self.question.target / 4
        if is_used and peaks and fmean(x.get("families", math.inf) for x in peaks) < LEAST_FAMILIES:
            return FEW_FAMILIES
        if any(x.weight in self._steep for x in self._since_a_count(row.weight)):
            return STEEP
        if self._key_is_weak:
            return WEAK_KEY
        if self.question.doubt:
            return self.question.doubt
        if self.question.averages and is_composite(self.question.code):
            return COMPOSITE
        is_deep = max(estimate.mean, self.question.target) < _DEEP
        if is_deep and any(x.sum.blind for x in self.rows.values()):
            return "a ladder found no start"
        return ""
