"""Rules of failure whose chance is known, and the search run on them in a decoder's place."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from gf2ring.experiments._dfr._streams import make_stream
from gf2ring.experiments._rare._features import Code
from gf2ring.experiments._rare._findings import Findings
from gf2ring.experiments._rare._plan import Planner
from gf2ring.experiments._rare._run import HEAD, Subject, Task
from gf2ring.experiments._rare._search import Question, Search
from gf2ring.experiments._rare._tasks import start

R, D = 2003, 25
N = 2 * R


def tail(n, size, t, least):
    """The chance that t positions among n meet a set of this size in `least` or more."""
    ways = sum(math.comb(size, i) * math.comb(n - size, t - i) for i in range(max(least, 0), t + 1))
    return Fraction(ways, math.comb(n, t))


def log2(chance):
    return math.log2(chance.numerator) - math.log2(chance.denominator)


@dataclass(frozen=True)
class Sets:
    """Fails on `least` errors among the last `size` positions, or on `second` among the first."""

    size: int
    least: int
    second_size: int = 0
    second_least: int = 1

    def __call__(self, keys, errors):
        first = (errors >= N - self.size).sum(axis=1) >= self.least
        return first | ((errors < self.second_size).sum(axis=1) >= self.second_least)

    def chance(self, t):
        rest = N - self.second_size
        total = tail(N, self.second_size, t, self.second_least)
        for i in range(min(self.second_least, t + 1)):
            exactly = Fraction(math.comb(self.second_size, i) * math.comb(rest, t - i))
            total += exactly / math.comb(N, t) * tail(rest, self.size, t - i, self.least)
        return total


@dataclass(frozen=True)
class Trap:
    """As Sets, but each overlap with a word x^v h0 beyond `free` counts for `worth` errors."""

    size: int
    least: int
    free: int
    worth: int

    def __call__(self, keys, errors):
        shifts = (errors[:, :, None] - keys[:, None, :D]) % R
        shifts += R * np.arange(len(keys))[:, None, None]
        met = np.bincount(shifts[errors < R].ravel(), minlength=R * len(keys)).reshape(-1, R)
        bonus = self.worth * np.maximum(met.max(axis=1) - self.free, 0)
        return (errors >= N - self.size).sum(axis=1) + bonus >= self.least

    def chance(self, t):
        """Exact but for errors that are near two words at once, which are far fewer."""
        total = tail(N, self.size, t, self.least)
        for overlap in range(self.free + 1, min(D, t) + 1):
            near = R * (tail(N, D, t, overlap) - tail(N, D, t, overlap + 1))
            needed = self.least - self.worth * (overlap - self.free)
            tails = (tail(N - D, self.size, t - overlap, k) for k in (needed, self.least))
            total += near * (next(tails) - next(tails))
        return total


def syndrome_weights(keys, errors):
    blocks = keys.reshape(-1, 2, D)[np.arange(len(keys))[:, None], errors // R]
    checks = (errors[:, :, None] + blocks) % R + R * np.arange(len(keys))[:, None, None]
    return (np.bincount(checks.ravel(), minlength=R * len(keys)) & 1).reshape(-1, R).sum(axis=1)


@dataclass(frozen=True)
class Steps:
    """Fails on `least` errors at odd positions, and one more for each `slope` by which the
    syndrome's weight exceeds a multiple of `step`. So it has walls, as a rising threshold does."""

    least: int
    step: int
    slope: int

    def needed(self, weights):
        return self.least + weights % self.step // self.slope

    def __call__(self, keys, errors):
        return (errors % 2).sum(axis=1) >= self.needed(syndrome_weights(keys, errors))

    def chance(self, t):
        """Nearly exact: the weights are sampled under seed 1's key, and taken as independent."""
        key, random = (
            make_stream(R, D, t, 1, "fixed", "uniform").given_key,
            np.random.default_rng(t),
        )
        errors = np.array([random.choice(N, t, replace=False) for _ in range(4000)])
        needed = np.bincount(self.needed(syndrome_weights(np.tile(key, (4000, 1)), errors)))
        return sum(Fraction(int(n), 4000) * tail(N, N // 2, t, k) for k, n in enumerate(needed))


def subject(rule, t, seed, population):
    def judge(rows):
        return rule(*np.split(rows[:, HEAD:].astype(np.int64), [2 * D], axis=1))

    stream = make_stream(R, D, t, seed, "fixed", "uniform")
    return Subject(judge, "portable", stream, population, lambda: None)


def run(rule, t, seed, population=32, all_weights=True):
    """Return the rows by weight, as rare_dfr finds them for one key and a decoder in Python."""
    question = Question(Code(R, D, t, 2), ("overlap",), False, population, all_weights)
    examined, findings = subject(rule, t, seed, population), Findings()
    while wishes := Planner(search := Search(question, findings)).wishes():
        for key, effort, replicas, hints in wishes:
            done = len(findings.best(key)) * (findings.effort(key) == effort)
            for task in (Task(*key, effort, k) for k in range(done, replicas)):
                findings.add(task, start(examined, task, hints).advance())
    return search.rows if all_weights else {t: search.rows[t]}
