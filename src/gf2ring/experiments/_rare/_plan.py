"""What `rare_dfr` runs next: the counts, each method once, and then more of what is least sure."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gf2ring.experiments._rare._causes import CHECKS, ORDINARY
from gf2ring.experiments._rare._estimates import (
    COUNTED,
    MOST_EFFORT,
    PRECISE,
    REPLICAS,
    UNSEARCHED,
    Estimate,
    Gap,
    Key,
    added,
)
from gf2ring.experiments._rare._features import densities, least_unusual, log2
from gf2ring.experiments._rare._findings import Wish, mass_in
from gf2ring.experiments._rare._search import Row, Search
from gf2ring.experiments._rare._tails import TAILS
from gf2ring.experiments._rare._tilt import PLAN

_WANTED_AT_T, _WANTED_ABOVE = 16, 6  # failures, for each replica
# For each replica and each of the population: at first, once a failure was seen, and in place
# of other runs that would take longer.
_TRIALS = 2**9, 2**13, 2**17
_EXPECTED_TO_PASS = 4  # failures at the target, from which on a count with none shows a pass
_WATERFALL = "descent", "tilt"  # its methods
_STRATUM_MATTERS, _RISING_MATTERS, _CAUSE_MATTERS = 2**-5, 2**-12, 2**-10  # as shares of the rate


class Planner:
    """Its stages are lists of wishes, in order. The first that is not empty is the next round."""

    def __init__(self, search: Search) -> None:
        self.search, self.question, self.findings = search, search.question, search.findings
        self.t, self.descent, self.is_large = search.t, search.descent, search.is_large

    def wishes(self) -> list[Wish]:
        """Return the runs to make next, or none at the end."""
        ending = self._first(self.search.ending, 1, {}) if self.question.all_weights else []
        return next(filter(None, self._stages()), ending)

    def _stages(self) -> Iterator[list[Wish]]:
        t, rows, everything = self.t, self.search.rows, self.question.all_weights
        last = rows[t]
        yield self._counting(t, 0)
        if (
            last.is_counted
            and self.question.target
            and self.search.is_settled(last.count or Estimate())
        ):
            return
        can_pass = self.question.target * REPLICAS * self._most_trials(1) >= _EXPECTED_TO_PASS
        if self.findings.count(t)[0] or can_pass:
            yield self._counting(t, 1)
        if last.is_counted and not everything:
            return
        if last.estimate.mean > self.question.target and self.search.misses(last.estimate):
            return  # another cause could only add to the rate
        yield self._first(("survey", t, 0), 1, {})
        if self.question.target and self.is_large:
            # The tilt is the quickest way to show a miss, and only a pass needs all the rest.
            yield from self._direct(last, self.question.features[:1])
            if tilt := last.sum.by_method[ORDINARY].get("tilt"):
                yield self._refined(last, tilt, 0) if tilt.mean > self.question.target / 4 else []
        if last.is_counted and self.findings.effort(("count", t, 0)) < 2:
            for effort in range(2):
                yield [wish for w in rows if w > t for wish in self._counting(w, effort)]
            if all(row.is_counted for row in rows.values()):
                return
        for weight in rows:  # as far down as failures are seen
            yield self._counting(weight, 0)
            if not self.findings.count(weight)[0]:
                break
        yield self._ladders(last, self.question.features[:1])
        yield self._first(self.descent, REPLICAS, self._hints(self.descent))

        if self.question.can_tilt and not self.question.averages:  # a built-in decoder, one key
            start = max(w for w, row in rows.items() if w == t or not row.is_counted)
            yield self._first(("traps", t, 0), 1, {"start": start if everything else t})
        yield from self._direct(last, self.question.features)
        check, gaps = self.search.check, self._large_gaps(last.estimate)
        lacks_descent = any(gap.key == self.descent for gap in gaps)
        if self.is_large and check and check is not last and lacks_descent:
            overlap, *others = self.question.features
            mattering = (name for name in others if self._matters(name, last))
            yield from self._direct(check, (overlap, *mattering))
            tilt = check.sum.by_method[ORDINARY].get("tilt")
            if tilt and tilt.width > PRECISE:  # the target applies only to the last row
                yield self._refined(check, tilt, 1, always=True)
        if last.doubt and last.estimate.mean * 3 * self.findings.decodings() > 2 * COUNTED:
            yield self._counting(t, 2)
        if not last.is_counted:
            # The lower end can be had even where no effort would bring the upper end down.
            yield self._refined(last, added(x for _, x in last.sum.chosen.values() if x.mean), 0)
            yield self._refined(last)
        if not (last.is_counted or self.is_large):
            # A descent's shortfall grows on the way down, so the deepest count tests it best.
            least = COUNTED / (REPLICAS * self._most_trials(1))
            deepest = min((w for w, row in rows.items() if row.estimate.mean > least), default=0)
            yield self._recounting(deepest) if deepest else []
        for row in rows.values():
            # More trials show whether it is by chance that a count differs from its estimate.
            is_high = row.count and row.count.mean > 2 * row.estimate.mean and not row.is_counted
            if row.is_contradicted or is_high:
                yield self._recounting(row.weight)
            if row.is_contradicted:
                yield from self._direct(row, self.question.features)
                yield self._refined(row, always=True)
        if everything:
            yield from self._upwards()
        yield self._first(self.search.lighter, 1, {"start": self.search.start})
        shown = rows.values() if everything else [last]
        yield [wish for row in shown for wish in self._tails(row)]

    def _tails(self, row: Row) -> list[Wish]:
        """Each row has its own, since a tail may grow as errors get lighter."""
        if row.is_counted or not (self.question.can_tilt and self._beside(row)):
            return []
        keys = [("tail", row.weight, part) for part in TAILS]
        return [wish for key in keys for wish in self._first(key, 1, self._hints(key))]

    def _upwards(self) -> Iterator[list[Wish]]:
        """Run the other methods on each weight, until the descent alone agrees with their sum."""
        features, agrees = self.question.features, False
        for row in reversed(self.search.rows.values()):
            reached = row.sum.samples.get(self.descent)
            if not row.is_counted and row.weight > self.t:
                if agrees and row.sum.has_descent and not row.is_direct:
                    yield self._refined(row)
                if not agrees or row.is_direct or not self.search.is_settled(row.estimate):
                    yield from self._direct(row, features)
                    yield self._refined(row)
            if row.is_direct:
                alone = mass_in(reached or [[]], self.descent)
                agrees = alone.mean * 2**0.4 > row.estimate.mean and alone.width < PRECISE**2
                agrees = agrees and not row.sum.blind  # heavier errors may give a ladder its start
                features = tuple(name for name in features if self._matters(name, row))

    def _matters(self, feature: str, row: Row) -> bool:
        """Whether a ladder is worth running on the next weight up, where its share is less."""
        key = feature, row.weight, 0
        if key not in row.sum.samples:
            return feature in row.sum.blind
        found = mass_in(row.sum.samples[key], key).mean + row.sum.tails[feature].high
        return found > _CAUSE_MATTERS * self._beside(row)

    def _direct(self, row: Row, features: tuple[str, ...]) -> Iterator[list[Wish]]:
        """Run the strata outwards until their terms fall away, and the ladders."""
        yield self._ladders(row, features[:1])
        if self.question.can_tilt:
            yield self._first(("scout", row.weight, 0), 1, self._hints(("scout", row.weight, 0)))
            yield self._tilts(row)
            yield [wish for side in (-1, 1) for wish in self._next_stratum(row, side)]
        yield self._ladders(row, features)

    def _tilts(self, row: Row) -> list[Wish]:
        """Follow each scout that made a plan with the replicas of its effort."""
        wishes, findings = [], self.findings
        for scout in (key for key in findings.begun() if key[:2] == ("scout", row.weight)):
            key, effort = ("tilt", *scout[1:]), findings.effort(scout)
            if effort > findings.effort(key) and "schedule" in findings.best(scout)[0]:
                replicas = REPLICAS if findings.best(key) else 2
                wishes.append(Wish(key, effort, replicas, self._hints(key)))
        return wishes

    def _next_stratum(self, row: Row, side: int) -> list[Wish]:
        parts = [key[2] for key in self.findings.begun() if key[:2] == ("scout", row.weight)]
        edge = side * max(side * part for part in parts)
        first, last = self.findings.best(("scout", row.weight, 0))[0]["parts"]
        outer, inner = (
            row.sum.mass(key, ORDINARY).mean if key in row.sum.samples else 0.0
            for key in (("tilt", row.weight, edge), ("tilt", row.weight, edge - side))
        )
        share = _RISING_MATTERS if outer > inner else _STRATUM_MATTERS
        if not first <= edge + side <= last or (edge and outer <= share * self._beside(row)):
            return []
        key = "scout", row.weight, edge + side
        return self._first(key, 1, self._hints(key))

    def _ladders(self, row: Row, features: tuple[str, ...]) -> list[Wish]:
        code = self.question.code._replace(weight=row.weight)
        keys = [
            (name, row.weight, 0)
            for name in features
            if least_unusual(code, name) < len(densities(code, name))
        ]
        return [wish for key in keys for wish in self._first(key, 2, self._hints(key))]

    def _large_gaps(self, estimate: Estimate) -> list[Gap]:
        if self.search.is_settled(estimate) or not estimate.gaps:
            return []
        return [gap for gap in estimate.gaps if gap.size >= max(estimate.gaps).size / 2]

    def _refined(
        self, row: Row, part: Estimate | None = None, most: int | None = None, always: bool = False
    ) -> list[Wish]:
        """Ask more of the runs that make a row's interval wide, or a part's."""
        estimate = part or row.estimate
        if most is None:
            is_cheap = row.weight == self.t or row.is_contradicted or not self.is_large
            most = MOST_EFFORT * is_cheap
        gaps = self._large_gaps(estimate)
        if always:
            gaps = [gap for gap in estimate.gaps if gap.size >= max(estimate.gaps).size / 2]
        wishes = {gap.key: self._more(gap.key, most, gap.reason == UNSEARCHED) for gap in gaps}
        if part is None and wishes and not any(wishes.values()):
            # The largest term is at its greatest effort, so try the waterfall's other method.
            leads = any(key[0] in _WATERFALL for key in wishes)
            for method, other in row.sum.by_method[ORDINARY].items():
                if leads and method in _WATERFALL and other.gaps:
                    key = max(other.gaps).key
                    wishes[key] = self._more(key, min(most, 1), False)
        return [wish for group in wishes.values() for wish in group]

    def _more(self, key: Key, most: int, deeper: bool) -> list[Wish]:
        findings, scout = self.findings, ("scout", *key[1:])
        if key[0] in CHECKS:
            return []
        if key[0] != "tilt":
            return findings.refinement(key, most, deeper, self._hints(key))
        if not findings.best(scout):
            return []
        if 0 < len(findings.best(key)) < REPLICAS and findings.effort(key) == findings.effort(
            scout
        ):
            return findings.refinement(key, most, False, self._hints(key))
        if self.question.target and self.is_large and key[1] == self.t and not deeper:
            return []  # a slightly larger code meets the target for a fraction of that work
        effort = findings.effort(scout) + 1
        return [Wish(scout, effort, 1, self._hints(scout))] if effort <= most else []

    def _first(self, key: Key, replicas: int, hints: dict[str, object]) -> list[Wish]:
        return [] if self.findings.best(key) else [Wish(key, 0, replicas, hints)]

    def _beside(self, row: Row) -> float:
        return max(row.estimate.mean, self.question.target)

    def _hints(self, key: Key) -> dict[str, object]:
        hints: dict[str, object] = {"beside": log2(self._beside(self.search.rows[key[1]]))}
        if key[0] == "tilt":
            scout = self.findings.best(("scout", *key[1:]))[0]
            return {"beside": -math.inf} | {name: scout[name] for name in PLAN}
        if reached := self.search.rows[key[1]].sum.boundaries.get(key[0]):
            hints["reached"] = reached
        return hints | {"start": self.search.start}

    def _most_trials(self, effort: int) -> int:
        return _TRIALS[effort] * self.question.population

    def _counting(self, weight: int, effort: int) -> list[Wish]:
        key, failures = ("count", weight, 0), self.findings.count(weight)[0]
        is_main = weight == self.t and effort < 2
        wanted = (_WANTED_AT_T if is_main else _WANTED_ABOVE) - failures // REPLICAS
        is_enough = failures >= (3 * _WANTED_AT_T * REPLICAS // 4 if is_main else COUNTED)
        if self.findings.effort(key) >= effort or is_enough:
            return []
        return [Wish(key, effort, REPLICAS, {"wanted": wanted, "most": self._most_trials(effort)})]

    def _recounting(self, weight: int) -> list[Wish]:
        """Count on, as far as at t."""
        key, limits = ("count", weight, 0), {"wanted": _WANTED_AT_T, "most": self._most_trials(1)}
        return [Wish(key, 1, REPLICAS, limits)] if self.findings.effort(key) < 1 else []
