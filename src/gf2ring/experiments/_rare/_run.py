"""A task, and the run that carries it out in short stages, between which it can be stored."""

from __future__ import annotations

import math
import pickle
import random
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import rare as native
from gf2ring._util.chances import Floats
from gf2ring.experiments._dfr._streams import Stream
from gf2ring.experiments._rare._features import FEATURES, OF_ERRORS, Code, least_unusual, log2
from gf2ring.mdpc import Decoder

Rows = NDArray[np.uint32]  # a state each: its level, its mark, the key and the error
Json = dict[str, Any]

HEAD = 4  # the numbers of a row before the key
STAGE_DECODINGS = 2**15  # about the most in a stage that can be divided
LEAST_PATIENCE = 1.0  # in seconds of decoding, before a stage is left half-way
_LONGEST_EXAMPLE = 4000  # positions


class Task(NamedTuple):
    """A run's name. With the setting, the seed and the population, it fixes the result."""

    route: str  # the kind of run, such as "count" or "tilt"; for a ladder, its feature
    weight: int
    part: int = 0  # a stratum, or an overlap to count at
    effort: int = 0  # each takes about four times as long as the one before
    replica: int = 0


class Subject(NamedTuple):
    """What is examined. The judge is a decoder's native settings, or a function of `Rows`."""

    judge: Any
    backend: str
    stream: Stream
    population: int
    check: Callable[[], None]
    decoder: Decoder | None = None  # the decoder itself, if it is built in


class Run:
    """Each subclass has stages, as methods. `stage` names the next, and is empty at the end.

    A stage depends on the attributes alone, so it does not matter where a run was interrupted.
    Those that have no underscore are stored. A stage whose decodings take too long is undone, and
    their outcomes are kept in `journal` until it is run again.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json, feature: str = "") -> None:
        stream = subject.stream
        self._subject, self._task, self._hints = subject, task, hints
        self._code = Code(stream.r, stream.d, task.weight, stream.blocks)
        self._feature, self._averages = feature, not stream.given_key
        self._positions = task.weight + self._averages * stream.blocks * stream.d  # that move
        number = FEATURES.index(feature) + 1 if feature else 0
        self._native = native.Chains(subject.judge, subject.backend, stream, subject.check, number)
        self._random, self._counted = random.Random(), 0
        self.stage, self.stages, self.journal = "begin", 0, ""
        self.chains: Rows = np.zeros((0, 0), np.uint32)
        self.log2 = 0.0  # of the mass that the chains stand for
        self.finding: Json = {"decodings": 0, "levels": []}

    def advance(self, seconds: float = math.inf) -> Json | None:
        """Run for this long, or up to about twice that. Returns the finding, if there is one."""
        end = time.monotonic() + seconds
        while self.stage:
            self._random.seed(f"{self._subject.stream.key} {tuple(self._task)} {self.stages}")
            self._native.begin_stage(bytes.fromhex(self.journal), max(seconds, LEAST_PATIENCE))
            self._counted, before = self._native.decodings(), pickle.dumps(self._attributes())
            try:
                self.stage = getattr(self, self.stage)()
            except native.Paused:
                vars(self).update(pickle.loads(before), journal=self._native.journal().hex())
                return None
            self.stages, self.journal = self.stages + 1, ""
            self.finding["decodings"] += self._native.decodings() - self._counted
            if self.stage and time.monotonic() >= end:
                return None
        return self.finding

    def _attributes(self) -> Json:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def state(self) -> Json:
        items = self._attributes().items()
        return {name: x.tolist() if isinstance(x, np.ndarray) else x for name, x in items}

    def restore(self, state: Json) -> None:
        for name, fresh in self._attributes().items():
            x = state.get(name, fresh)
            setattr(self, name, np.array(x, np.uint32) if isinstance(fresh, np.ndarray) else x)

    def index(self) -> int:
        """Return a seed for one native call."""
        return self._random.getrandbits(64)

    def resample(self, rows: Rows, weights: Floats, size: int) -> Rows:
        """Draw from weighted rows, by evenly spaced marks."""
        ends = np.cumsum(weights)
        marks = (self._random.random() + np.arange(size)) * (ends[-1] / size)
        parents = np.minimum(np.searchsorted(ends, marks, "right"), np.flatnonzero(weights)[-1])
        drawn: Rows = rows[parents]
        return drawn

    def cells(self, rows: Rows, weight: int) -> dict[str, float]:
        """Return how many of these lie in each cell. A usual level counts as 0.

        A marked state has weight 0 if another mark has a higher level, and 1 / m if m marks tie
        for the highest.
        """
        if not len(rows):
            return {}
        levels, ties = np.moveaxis(self._native.extremes(rows).reshape(len(rows), -1, 2), 2, 0)
        counts = np.ones(len(rows))
        if self._feature:
            own = FEATURES.index(self._feature)
            counts = (levels[:, own] == rows[:, 0]) / np.maximum(ties[:, own], 1)
        code = self._code._replace(weight=weight)
        least = [least_unusual(code, name) for name in (FEATURES if self._averages else OF_ERRORS)]
        cells: dict[str, float] = defaultdict(float)
        for row, count in zip(levels.tolist(), counts.tolist(), strict=True):
            kept = (level * (level >= bound) for level, bound in zip(row, least, strict=False))
            cells[" ".join(map(str, kept))] += count
        return {cell: count for cell, count in cells.items() if count}

    def record(self, level: int, log2_mass: float, rows: Rows, **others: float) -> None:
        """Note the mass of the failures on a level, of which these rows are a sample."""
        rows = rows[:: 1 + len(rows) // (128 << self._task.effort)]
        weight = self._task.weight if self._feature else level
        cells = {cell: count / len(rows) for cell, count in self.cells(rows, weight).items()}
        sample = {"cells": cells, "samples": len(rows), "example": example_of(rows)}
        levels, so_far = self.finding["levels"], self._native.decodings() - self._counted
        others["decodings"] = (
            self.finding["decodings"] + so_far - sum(x["decodings"] for x in levels)
        )
        levels.append({"level": level, "log2": log2_mass, **sample, **others})


class Ending(Run):
    """Does nothing. Its finding marks, in a file, that every row has had all of its checks."""

    def begin(self) -> str:
        return ""


def masses_of(finding: Json) -> dict[int, float]:
    """Return log2 of the mass on each of a ladder's levels."""
    return {found["level"]: found["log2"] for found in finding["levels"]}


def example_of(rows: Rows) -> list[int]:
    """Return the positions of a key and then of its error, unless there are none or too many."""
    fits = len(rows) and rows.shape[1] - HEAD <= _LONGEST_EXAMPLE
    return rows[0, HEAD:].tolist() if fits else []


def log2_share(tries: int, found: int, wanted: int) -> float:
    """Return log2 of the unbiased estimate of a chance, from tries that end at `wanted` finds."""
    stopped = found == wanted > 1
    return log2((found - stopped) / (tries - stopped))


def slowest(accepted: NDArray[Any], moves_key: bool) -> float:
    """Return the moves of the lower quartile of the chains, of the error or else of the key."""
    ranked = np.sort(accepted[:, : 1 + moves_key], axis=0)
    return float(ranked[len(ranked) // 4].min())
