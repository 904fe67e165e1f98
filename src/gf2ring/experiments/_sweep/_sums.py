"""Adding up what a user's function returns, with the same result however the calls are grouped."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

from gf2ring._util.checks import show
from gf2ring.experiments._engine._experiment import Ranges
from gf2ring.experiments._results._cells import Codec, labelled

Sums = dict[str, NDArray[np.object_]]  # of Python numbers, so that no integer overflows

_PLAIN_TYPES = {"b": np.uint8, "f": np.float64}  # by numpy's kind


def checked_sums(function: str, answer: object) -> Sums:
    """Return the values of one call."""
    if not isinstance(answer, Mapping) or not all(isinstance(name, str) for name in answer):
        raise TypeError(
            f"{function} must return a dict from names to values that add up, such as "
            f"{{'failures': 3}}, but returned {show(answer)}."
        )
    sums = {}
    for name, value in answer.items():
        array = np.asarray(value)
        is_long = array.dtype.hasobject and all(type(x) is int for x in array.flat)
        # The labels of a Series, and the mask of a masked array, would be lost.
        is_plain = not hasattr(value, "keys") and not np.ma.is_masked(value)
        if not is_plain or (array.dtype.kind not in "biuf" and not is_long):
            raise TypeError(
                f"{function} must return real numbers or plain arrays of them, but {name!r} is a "
                f"{type(value).__name__}. For a histogram, return np.bincount(values)."
            )
        sums[name] = array.astype(_PLAIN_TYPES.get(array.dtype.kind, array.dtype)).astype(object)
    return sums


def plus(first: Sums, second: Sums) -> Sums:
    """Add by name. What one of them lacks, be it a name or the end of an array, counts as zero."""
    total = first | second
    for name in first.keys() & second.keys():
        a, b = first[name], second[name]
        if not a.size or not b.size:
            total[name] = a if a.size else b
            continue
        if a.ndim != b.ndim:
            raise ValueError(
                f"The value {name!r} has {a.ndim} axes in one call and {b.ndim} in another."
            )
        total[name] = np.zeros(tuple(map(max, a.shape, b.shape)), object)
        for part in (a, b):
            total[name][tuple(map(slice, part.shape))] += part[()]
    return total


def digest_of(sums: Sums) -> str:
    """Floats count to about seven digits, since their last ones can differ between machines."""
    numbers = [
        (name, array.shape, [f"{x:.7g}" if type(x) is float else str(x) for x in values])
        for name, array in sorted(sums.items())
        for values in [array.ravel().tolist()]
    ]
    return hashlib.sha256(repr(numbers).encode()).hexdigest()[:16]


class Blocks:
    """Sums over numbered calls, in blocks of 2^k calls that start at a multiple of 2^k.

    A block is always the sum of its two halves, so floats round the same way in every run. Two
    blocks are nested or disjoint, so calls that were stored twice are easily counted once.
    """

    def __init__(self) -> None:
        self.calls = Ranges()
        self.sums: dict[tuple[int, int], Sums] = {}  # by first call and size

    def add(self, start: int, size: int, sums: Sums) -> None:
        """Add a block, unless all its calls are there."""
        if not (new := self.calls.add(start, start + size)):
            return
        if new != [(start, start + size)]:
            self.sums = {
                key: old for key, old in self.sums.items() if not 0 <= key[0] - start < size
            }
        while (other_half := self.sums.pop((start ^ size, size), None)) is not None:
            sums = plus(other_half, sums) if start & size else plus(sums, other_half)
            start, size = start & ~size, 2 * size
        self.sums[start, size] = sums


def _write(sums: Sums) -> str:
    return " ".join(
        f"{quote(name, safe='')}={json.dumps(array.tolist(), separators=('/', ':'))}"
        for name, array in sums.items()
    )


def _read(cell: str) -> Sums:
    parts = (part.partition("=") for part in cell.replace(",", ".").split())
    return {unquote(k): np.array(json.loads(v.replace("/", ",")), object) for k, _, v in parts}


SUMS = labelled("sums", Codec(_write, _read))  # as in `sums:failures=3 cycles=[0/12/7]`
