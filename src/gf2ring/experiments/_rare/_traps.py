"""A search of one key for small trapping sets, which the Markov chains seldom fall into."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.chances import log_overlaps
from gf2ring.experiments._rare._features import UNUSUAL, log2
from gf2ring.experiments._rare._run import Json, Rows, Run, Subject, Task

_LARGEST = 8  # positions in a set
_BEAM, _BEAM_WORK = 512, 2**22  # the sets kept of each size; the most times the code's length
_PROBES = 16  # the errors in which each set is tried
_MOST_TRAPS = 16  # of each size
_SAMPLE = 128  # the failures that show how often the traps share one
_TRIALS = 128  # for each of the population, at each overlap with the traps


class Traps(Run):
    """Finds small sets of positions that make errors fail, and counts the errors near them.

    For each size of set, it records what those add at the weights from the task's up to the hint
    ``start``. Sets of different sizes overlap, so their terms must not be added.
    """

    def __init__(self, subject: Subject, task: Task, hints: Json) -> None:
        super().__init__(subject, task, hints)
        self.sets = [[block * self._code.r] for block in range(self._code.blocks)]
        self.traps: list[list[int]] = []
        self.weight = task.weight

    def begin(self) -> str:
        """Extend a beam of the sets whose columns share the most checks, and try them in errors."""
        size, self.weight = len(self.sets[0]) + 1, self._task.weight
        if size > min(_LARGEST, self.weight):
            return ""
        self.sets = self._extended()
        sets = np.array(self.sets)
        is_near_codeword = self._native.extremes(self._errors(sets, size))[:, 0] == size
        rows = self._errors(
            np.tile(sets[~is_near_codeword], (_PROBES, 1)), size, self.weight - size
        )
        traps, failures = np.unique(self._failures(rows)[:, -size:], axis=0, return_counts=True)
        self.traps = traps[np.argsort(-failures, kind="stable")[:_MOST_TRAPS]].tolist()
        return "count" if self.traps else "begin"

    def count(self) -> str:
        """Count at falling overlaps with the traps' rotations, as far as failures are seen."""
        (r, _, _, blocks), traps = self._code, np.array(self.traps)
        size, random = traps.shape[1], np.random.default_rng(self.index())
        logs = log_overlaps(blocks * r, size, self.weight) / math.log(2) + log2(r * len(traps))
        for overlap in range(min(size, self.weight), 0, -1):
            if logs[overlap] > UNUSUAL:
                break
            chosen = random.choice(traps, _TRIALS * self._subject.population)
            rows = self._errors(random.permuted(chosen, axis=1), overlap, self.weight - overlap)
            failures = self._failures(rows)
            if not len(failures):
                break
            sample = failures[:_SAMPLE]
            shares = np.array([self._share(row[-self.weight :], overlap) for row in sample])
            if shares.any():
                rate = len(failures) / len(rows) * shares.mean()
                sample = self.resample(sample, shares, len(sample))
                self.record(self.weight, logs[overlap] + log2(rate), sample, size=size)
        self.weight += 1
        return "count" if self.weight <= self._hints["start"] else "begin"

    def _share(self, error: Rows, overlap: int) -> float:
        """Return 0 if a rotated trap is nearer to the error, and 1 / m if m are as near."""
        r, traps = self._code.r, np.array(self.traps)[:, :, None]
        rotations = (error - traps) % r + r * np.arange(len(traps))[:, None, None]
        _, overlaps = np.unique(rotations[error // r == traps // r], return_counts=True)
        return float(overlaps.max() == overlap) / max(1, int((overlaps == overlap).sum()))

    def _failures(self, rows: Rows) -> Rows:
        return rows[self._native.severities(rows)[:, 2] > 0] if len(rows) else rows

    def _errors(self, sets: NDArray[np.int64], inside: int, outside: int = 0) -> Rows:
        """Return errors with the first positions of each set, and uniform ones outside it."""
        if not len(sets):
            return np.zeros((0, inside), np.uint32)
        _, rows = self._native.draw(self.index(), outside, 0, False, len(sets), len(sets))
        others = rows[:, rows.shape[1] - outside :]
        is_apart = (others[:, :, None] != sets[:, None, :]).all(axis=(1, 2))
        errors: Rows = np.column_stack([rows, sets[:, :inside]]).astype(np.uint32)[is_apart]
        return errors

    def _extended(self) -> list[list[int]]:
        """Return the best sets with one more position, each in only one of its rotations."""
        r, d, _, blocks = self._code
        key = np.array(self._subject.stream.given_key, np.int64).reshape(blocks, d)
        # shared[a, b, k]: the checks that column 0 of block a shares with column k of block b.
        shared = np.array(
            [[np.bincount((a[:, None] - b).ravel() % r, minlength=r) for b in key] for a in key]
        )
        width, scores = min(_BEAM, max(8, _BEAM_WORK // (blocks * r))), {}
        for old in self.sets:
            gains = np.sum([np.roll(shared[p // r], p % r, axis=1).ravel() for p in old], axis=0)
            within = (gains[old].sum() - d * len(old)) // 2
            gains[old] = -1
            for new in np.argsort(-gains, kind="stable")[: max(8, 4 * width // len(self.sets))]:
                if gains[new] >= 0:
                    scores[_least_rotation([*old, int(new)], r)] = within + gains[new]
        return [list(found) for found in sorted(scores, key=lambda x: (-scores[x], x))[:width]]


def _least_rotation(positions: list[int], r: int) -> tuple[int, ...]:
    return min(tuple(sorted(p - p % r + (p - by) % r for p in positions)) for by in positions)
