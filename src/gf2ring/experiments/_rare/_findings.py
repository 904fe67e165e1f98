"""What the finished runs of one setting found, and the runs that could be asked for next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from gf2ring.experiments._rare._estimates import REPLICAS, Estimate, Key, pooled
from gf2ring.experiments._rare._run import Json, Task

Cell = tuple[int, ...]  # the level of each feature, or 0 where it is usual


class Wish(NamedTuple):
    """Replicas 0 to ``replicas - 1`` of a task, and the hints that they need."""

    key: Key
    effort: int
    replicas: int
    hints: Json


class Findings:
    def __init__(self) -> None:
        self._runs: dict[Key, dict[int, list[Json]]] = defaultdict(lambda: defaultdict(list))

    def add(self, task: Task, finding: Json) -> None:
        self._runs[task.route, task.weight, task.part][task.effort].append(finding)

    def begun(self) -> list[Key]:
        return sorted(self._runs)

    def effort(self, key: Key) -> int:
        """Return the greatest that was run, or -1."""
        return max(self._runs.get(key, [-1]))

    def best(self, key: Key) -> list[Json]:
        """Return the replicas of the greatest effort."""
        return self._runs[key][self.effort(key)] if key in self._runs else []

    def every(self, key: Key) -> list[Json]:
        return [run for _, runs in sorted(self._runs.get(key, {}).items()) for run in runs]

    def count(self, weight: int, overlap: int = 0) -> tuple[int, int]:
        """Return the failures and the trials."""
        runs = self.every(("count", weight, overlap))
        return sum(run["failures"] for run in runs), sum(run["trials"] for run in runs)

    def decodings(self) -> int:
        """Return those of all runs but the counts."""
        keys = (key for key in self._runs if key[0] != "count")
        return sum(run["decodings"] for key in keys for run in self.every(key))

    def spent(self, key: Key, level: int) -> int:
        """Return the decodings that a ladder's runs took to reach this level from the last."""
        levels = (found for run in self.every(key) for found in run["levels"])
        return sum(found["decodings"] for found in levels if found["level"] == level)

    def counted_cells(self, weight: int) -> dict[Cell, float]:
        cells: Counter[str] = Counter()
        for run in self.every(("count", weight, 0)):
            cells.update(run["cells"])
        return {cell_of(name): count for name, count in cells.items()}

    def refinement(self, key: Key, most_effort: int, deeper: bool, hints: Json) -> list[Wish]:
        """Return the wish for all replicas, or else for a greater effort, if that is allowed."""
        effort, replicas = self.effort(key), len(self.best(key))
        if 0 < replicas < REPLICAS and not deeper:
            return [Wish(key, effort, REPLICAS, hints)]
        replicas = min(max(replicas, 2), REPLICAS)
        return [Wish(key, effort + 1, replicas, hints)] if effort < most_effort else []


def cell_of(name: str) -> Cell:
    return tuple(map(int, name.split()))


def on_level(runs: list[Json], level: int) -> list[list[Json]]:
    """Return each run's finding on this level, in a list that is empty if it has none."""
    return [[x for x in run["levels"] if x["level"] == level] for run in runs]


def levels_at(runs: list[Json], level: int) -> list[list[Json]]:
    """Return each run's finding on this level; or nothing, unless all of them came so far."""
    found = on_level(runs, level)
    return found if all(found) else []


def passes_of(runs: Iterable[Json]) -> list[list[Json]]:
    """Return the levels of each independent estimate. A run of the tilt makes one in each pass."""
    found: list[list[Json]] = []
    for run in runs:
        levels = run["levels"]
        if "passes" in run:
            found += [[level] for level in levels] + [[]] * (run["passes"] - len(levels))
        else:
            found.append(levels)
    return found


def mass_in(
    replicas: Sequence[Iterable[Json]], key: Key, holds: Callable[[Cell], bool] = lambda _: True
) -> Estimate:
    """Pool the mass that each replica's levels have in some cells."""
    values, floors = [], []
    for levels in replicas:
        value = floor = 0.0
        for level in levels:
            mass = 2 ** level["log2"]
            value += mass * sum(x for name, x in level["cells"].items() if holds(cell_of(name)))
            floor += mass / (2 * level["samples"] + 1)
        values.append(value)
        floors.append(floor)
    return pooled(values, key, floors)
