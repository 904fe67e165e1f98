"""The tilted estimator: anneal towards low first counters, keep the failures, and anneal back.

It covers one stratum: the errors of one weight whose syndromes get the same first threshold.
"""

from __future__ import annotations

import math
from statistics import median_low

import numpy as np

from gf2ring._core.rare import SCORE_UNIT
from gf2ring._util.chances import Floats
from gf2ring.experiments._rare._features import Code, log2, syndrome_weight
from gf2ring.experiments._rare._ladders import FADED
from gf2ring.experiments._rare._run import STAGE_DECODINGS, Json, Rows, Run, Subject, Task, slowest

PLAN = ("window", "score", "looks", "schedule")  # what a scout hands on

_ENTRANTS = 2  # for each of the population, on the way into a stratum
_POSITIONS_PER_MOVE = 2  # a chain's moves for each deviation of the score, at effort 0
_UNDECODED = 8  # the factor on those moves while they need no decoding
_ROUNDS_PER_MOVE = 256  # the most
_MOST_TRIES = 1024  # in one round
_STRIDE = 0.75  # of a step of the schedule, in deviations of the score
# For each effort: the factors on the chains and on their moves, and the independent passes in a
# run. Many short chains would agree sooner, but on a value that is many bits too low.
_EFFORTS = (1, 1, 1), (2, 1, 3), (4, 2, 4)
_LONGEST_STEP = 3  # over the median. One stuck chain could make a step 100 times as long
_SELECTED = 32  # the failures that a pass expects under the full tilt, with unscaled moves

_LESSON_WORK, _LESSON_STATES = 2**20, (256, 2048)  # in checks visited; the least and the most
_ENOUGH_FAILURES = 8  # in one lesson
_STALL = 48  # the rounds for a move at which a scout gives up, at effort 0
_MOST_LESSONS = 64
_MEMORY = 0.5  # the weight of the earlier lessons
_FORGETTING = 0.15  # the share of the score that each lesson replaces
_NOISE = 0.5  # in standard errors: a correlation that counts for nothing
# The most that a tilt's divergence is taken to exceed the rate's logarithm by. At BIKE's size,
# tilts that met failures reached 1.46.
_WASTE = 1.5
_FADED = 4  # in bits below the rest of the rate: where that bound lets a scout give up
_LARGEST_COST = 16  # in nats, from one counter to the next


def strata(code: Code, thresholds: list[int]) -> tuple[list[tuple[int, int]], int]:
    """Return the windows of the syndrome's weight, rising, and the index of the most likely.

    They end where the threshold steps, but are at least half a standard deviation wide.
    """
    mean, deviation = syndrome_weight(code)
    firsts = [0]
    for step in np.flatnonzero(np.diff(thresholds)) + 2:
        if step - firsts[-1] >= max(deviation / 2, 2):
            firsts.append(int(step))
    ends = [*firsts[1:], len(thresholds) + 1]
    usual = int(np.searchsorted(firsts, mean, "right"))
    return [(first, end - 1) for first, end in zip(firsts, ends, strict=True)], usual - 1


def _evened(steps: list[tuple[float, int]]) -> list[tuple[float, int]]:
    most = _LONGEST_STEP * median_low(rounds for _, rounds in steps)
    return [(beta, min(rounds, most)) for beta, rounds in steps]


class Tilted(Run):
    """An estimate from each pass, by a scout's ``window``, ``score``, ``looks`` and ``schedule``.

    They are fixed beforehand, so each estimate is unbiased however the chains mix.
    """

    def __init__(
        self, subject: Subject, task: Task, hints: Json, effort: int | None = None
    ) -> None:
        super().__init__(subject, task, hints)
        effort = task.effort if effort is None else effort
        self._crowd, self._factor, self._passes = _EFFORTS[effort]
        share = min(32, max(8, self._positions // 3))  # heavy errors get fewer but longer chains
        self._size = self._crowd * max(4, subject.population // share)
        self._moves = max(6, self._positions // _POSITIONS_PER_MOVE)
        self._tries = min(_MOST_TRIES, 8 + self._code.blocks * self._code.r // 16)
        self.window = hints.get("window", [0, 0])
        # In nats: the cost of a wrong position with each counter, and of an unsatisfied check.
        self.score: list[float] = hints.get("score", [0.0] * (self._code.d + 2))
        self.looks: list[int] = hints.get("looks", [])  # how many, and the rounds between them
        # Beta at the end of each step, and the step's rounds.
        self.schedule: list[tuple[float, int]] = hints.get("schedule", [])
        self.beta, self.failing, self.done, self.looked = 0.0, False, 0, 0
        self.acceptance, self.deviation, self.families = 0.5, 0.0, 0
        self.failures: list[list[int]] = []
        self.finding["passes"] = 0  # those that met no failure leave no level

    def begin(self) -> str:
        weight, size = self._task.weight, _ENTRANTS * self._subject.population * self._crowd
        _, self.chains = self._native.draw(self.index(), weight, weight, False, size, size)
        self.log2 = 0.0
        return "enter"

    def enter(self) -> str:
        """Keep the third of the chains that is nearest to the window, until a third is inside."""
        weights = self._native.counters(self.chains)[:, -1].astype(np.int64)
        lightest, heaviest = self.window
        distances = np.maximum(np.maximum(lightest - weights, weights - heaviest), 0)
        reach = int(np.sort(distances)[len(distances) // 3])
        if reach == distances.max():
            reach = max(0, reach - 1)
        kept = distances <= reach
        self.log2 += log2(kept.mean() if kept.any() else 3 / len(kept))
        if not kept.any() or self.log2 < self._hints["beside"] - 2 * FADED:
            self.finding["undone"] = self.log2
            return self._next_pass()
        self.chains = self.resample(self.chains, kept * 1.0, len(kept) if reach else self._size)
        window = max(0, lightest - reach), heaviest + reach
        nothing, rounds = [0] * (self._code.d + 1), 2 * self._moves
        self.chains, _ = self._native.anneal(
            self.index(), self.chains, nothing, 0, (0, 0), window, False, rounds, 2, 0
        )
        return "enter" if reach else "tilt"

    def tilt(self) -> str:
        """Take a step of the schedule, or at a greater effort a part of one in as many rounds."""
        step, part = divmod(self.done, self._factor)
        beta, rounds = self.schedule[step]
        if part + 1 < self._factor:
            beta = self.beta + (beta - self.beta) / (self._factor - part)
        results = self._anneal(beta, rounds)
        logs = (self.beta - beta) * results[:, 2]
        weights = np.exp(logs - logs.max())
        self.log2 += logs.max() / math.log(2) + log2(weights.mean())
        self.chains = self.resample(self.chains, weights, self._size)
        self.deviation = math.sqrt(results[:, 3].mean() + results[:, 2].var())
        self.beta, self.done = beta, self.done + 1
        if beta != (not self.failing):
            return "tilt"
        return "end" if self.failing else "select"

    def select(self) -> str:
        """Decode the states of the chains at regular times, and go on from the failures."""
        wanted, rounds = math.ceil(self.looks[0] * self._factor / self._crowd), self.looks[1]
        looks = min(wanted - self.looked, 1 + 4 * STAGE_DECODINGS // (rounds * self._size))
        states = self._look(looks, rounds)
        self.failures += states[self._native.severities(states)[:, 2] > 0].tolist()
        self.looked += looks
        if self.looked < wanted:
            return "select"
        failures, self.failures = np.array(self.failures, np.uint32), []
        self.log2 += log2(len(failures) / (wanted * self._size))
        if not len(failures):
            return self._next_pass()
        self.families = len(np.unique(failures, axis=0))
        self.chains = self.resample(failures, np.ones(len(failures)), self._size)
        self.failing = True
        return "tilt"

    def end(self) -> str:
        states = self._look(4, self.schedule[-1][1] // 16 + 1)
        diagnostics = {"acceptance": self.acceptance, "families": self.families}
        self.record(self._task.weight, self.log2, states, **diagnostics)
        return self._next_pass()

    def _next_pass(self) -> str:
        self.finding["passes"] += 1
        self.beta, self.failing, self.done, self.looked = 0.0, False, 0, 0
        return "begin" if self.finding["passes"] < self._passes else ""

    def _anneal(self, beta: float, rounds: int) -> Floats:
        """Move the chains. Each gets a row: its moves, and the mean and variance of its score."""
        *costs, slope = (round(cost / SCORE_UNIT) for cost in self.score)
        course = (self.beta, beta), self.window, self.failing, rounds, self._tries, 0
        self.chains, results = self._native.anneal(self.index(), self.chains, costs, slope, *course)
        self.acceptance = (slowest(results, self._averages) + 0.5) / (rounds + 1)
        return results

    def _look(self, looks: int, rounds: int) -> Rows:
        states = []
        for _ in range(looks):
            self._anneal(self.beta, rounds)
            states.append(self.chains)
        return np.concatenate(states)


class Scout(Tilted):
    """Learns a score under which some errors fail, and then a schedule, in one trial run.

    Each lesson regresses the hardness of decodings on their first counters, and tilts about one
    deviation further that way. The schedule gives the slowest quarter of the chains their moves.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json) -> None:
        super().__init__(subject, task, hints, effort=0)
        self.moments: list[list[float]] = []  # of the features and the rank, with earlier lessons
        self.means: list[float] = []
        self.steps = [0.0] * (self._code.d + 2)  # the score, as the coefficients of the features
        self.before = self.steps
        self.divergence = 0.0  # Kullback and Leibler's, from the stratum, in bits

    def begin(self) -> str:
        code = self._code
        heaviest = min(code.r, code.d * code.weight)
        windows, usual = strata(code, self._native.first_thresholds(code.weight, heaviest))
        self.window = list(windows[usual + self._task.part])
        self.finding["parts"] = [-usual, len(windows) - 1 - usual]
        return super().begin()

    def tilt(self) -> str:
        if not self.looks:
            return self._lesson()
        self._anneal(self.beta, self._rounds_for(self._moves / 2))
        change = _STRIDE / max(self.deviation, 3.0) if self.schedule else 1e-3
        beta = max(0.0, self.beta - change) if self.failing else min(1.0, self.beta + change)
        rounds = self._rounds_for(_STRIDE * self._moves * (1 if self.failing else _UNDECODED))
        self.schedule.append((beta, rounds))
        return super().tilt()

    def end(self) -> str:
        top = 1 + [beta for beta, _ in self.schedule].index(1.0)
        self.schedule = _evened(self.schedule[:top]) + _evened(self.schedule[top:])
        self.finding |= {name: getattr(self, name) for name in PLAN}
        return super().end()

    def _rounds_for(self, moves: float) -> int:
        return 2 * math.ceil(moves * min(1 / self.acceptance, _ROUNDS_PER_MOVE) / 2)

    def _lesson(self) -> str:
        from scipy.stats import rankdata

        self.beta = 1.0
        for _ in range(2):
            self._anneal(1.0, self._rounds_for(2 * self._moves))
        has_stalled, rounds = (
            self.acceptance * (_STALL << self._task.effort) < 1,
            self._rounds_for(self._moves / 3),
        )
        size = np.clip(_LESSON_WORK // (rounds * self._code.d), *_LESSON_STATES)
        size = size * min(1, self._subject.population / 128) * 2**self._task.effort
        states = self._look(math.ceil(size / self._size), rounds)
        area, steps, failed, _ = self._native.severities(states).T.astype(np.float64)
        ranks = rankdata(rankdata(steps + failed) * len(area) + rankdata(area))
        # The features: how many positions reach each counter from 1 on, and the weight, both ways.
        counts = self._native.counters(states).astype(np.float64)
        reached = np.cumsum(counts[:, -2:0:-1], axis=1)[:, ::-1]
        features = np.column_stack([reached, counts[:, -1], -counts[:, -1]])

        means, mine = features.mean(axis=0), np.array(self.steps)
        if self.means:
            self.divergence += (self.means - means) @ (mine + self.before) / 2 / math.log(2)
        self.means, self.before = means.tolist(), self.steps
        bound = self.finding["undone"] = self.log2 + min(0.0, -self.divergence / _WASTE)
        if failed.sum() >= _ENOUGH_FAILURES:
            self.looks = [math.ceil(_SELECTED / failed.mean() / self._size), rounds]
            self.beta, self.acceptance = 0.0, 0.5
            return "begin"
        if has_stalled or self.stages > _MOST_LESSONS or bound < self._hints["beside"] - _FADED:
            return ""
        self._learn(features, ranks)
        return "tilt"

    def _learn(self, features: Floats, ranks: Floats) -> None:
        from scipy.optimize import nnls

        moments = np.cov(np.column_stack([features, -ranks / len(ranks)]), rowvar=False)
        covariance = moments[:-1, :-1]
        if self.moments:
            moments = (1 - _MEMORY) * moments + _MEMORY * np.array(self.moments)
        self.moments = moments.tolist()
        varies = np.diag(moments)[:-1] > 0
        gram = moments[:-1, :-1][varies][:, varies]
        root = np.linalg.cholesky(gram + np.diag(0.02 * np.diag(gram) + 0.01)).T
        direction, mine = np.zeros(len(varies)), np.array(self.steps)
        if varies.any():  # a lasso, with coefficients that are not negative
            noise = _NOISE * np.sqrt(np.diag(gram) * moments[-1, -1] / len(ranks))
            target = np.linalg.solve(root.T, moments[:-1, -1][varies] - noise)
            direction[varies] = nnls(root, target, maxiter=100 * len(root))[0]
        if not direction.any():  # all decodings were alike, so lower every counter
            direction[:-2] = 1

        def length(steps: Floats) -> float:
            return math.sqrt(max(float(steps @ covariance @ steps), 1e-12))

        direction /= length(direction)
        along = max(0.0, mine @ covariance @ direction)
        mine += _FORGETTING * (along * direction - mine) + (1 + length(mine) / 16) * direction
        mine = np.minimum(mine, _LARGEST_COST).round(3)
        self.steps = mine.tolist()
        self.score = [0.0, *np.cumsum(mine[:-2]).round(3).tolist(), round(mine[-2] - mine[-1], 3)]
