"""Timing that survives drift: the sides take turns in short slices, and the shortest counts."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass

SLICE_SECONDS = 1e-3
# CPU time leaves out the waits on a busy machine. It is wrong for work on several cores or in
# another process.
BY_CPU_TIME = os.environ.get("GF2RING_BENCH_CLOCK") == "cpu"
clock = time.process_time if BY_CPU_TIME else time.perf_counter


@dataclass(eq=False)
class Side:
    """One competitor. `repeat(n)` runs it n times, and each run does `per` operations."""

    repeat: Callable[[int], object]
    per: int = 1
    result: Callable[[], object] | None = None  # of the latest run

    def once(self):
        self.repeat(1)
        return self.result()


def call(function, per=1, convert=lambda value: value):
    """Make a side of a function without arguments. Its result is `convert` of the last value."""
    last = None

    def repeat(n):
        nonlocal last
        for _ in range(n):
            last = function()

    return Side(repeat, per, lambda: convert(last))


class Runner:
    """Runs one side in slices of about SLICE_SECONDS, and keeps its best time an operation."""

    def __init__(self, side):
        self._side = side
        self._runs = 1
        self.spent = 0.0
        self.best = float("inf")
        self.run_slice()  # warms caches and plans; for a very slow side it is the only sample

    def run_slice(self):
        start = clock()
        self._side.repeat(self._runs)
        seconds = clock() - start
        self.spent += seconds
        self.best = min(self.best, seconds / (self._runs * self._side.per))
        self._runs = max(1, round(SLICE_SECONDS / (self.best * self._side.per)))


class Race:
    """Gives each side about `seconds`, spread evenly over `rounds` calls of `run_round`."""

    # Even a slow side gets a warm sample, unless its first one took longer than this.
    _PATIENCE_SECONDS = 2.0

    def __init__(self, sides, seconds):
        self.rounds = max(1, round(seconds / SLICE_SECONDS))
        self._runners = {name: Runner(side) for name, side in sides.items()}
        self._allowance = 0.0
        for runner in self._runners.values():
            if runner.spent < self._PATIENCE_SECONDS:
                runner.spent = 0.0

    def run_round(self):
        self._allowance += SLICE_SECONDS
        for runner in self._runners.values():
            if runner.spent < self._allowance:
                runner.run_slice()

    def best(self):
        return {name: runner.best for name, runner in self._runners.items()}


def fastest(sides, seconds=0.02):
    """Return the quickest of some sides that do the same job, such as the builds of a peer."""
    race = Race(dict(enumerate(sides := list(sides))), seconds)
    for _ in range(race.rounds):
        race.run_round()
    times = race.best()
    return sides[min(times, key=times.get)]
