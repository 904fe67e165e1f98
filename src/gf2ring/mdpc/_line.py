"""Affine threshold rules, exactly and in the fixed point of the native decoders."""

from __future__ import annotations

import functools
import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring._core import mdpc as _native
from gf2ring._util.checks import choice, integer, show

LINE_LIMIT = 2**14 - 1  # on the size of a line's values


def exact(name: str, value: Any) -> Fraction:
    """Return a number as a fraction. A float means the decimal that it prints as."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"'{name}' must be a number, but is {show(value)}")
    try:
        return Fraction(str(value))
    except ValueError:
        raise ValueError(f"'{name}' must be finite, but is {show(value)}") from None


def plain(value: Fraction) -> int | float | Fraction:
    """Return the int or the float that means this fraction, if there is one."""
    if value.denominator == 1:
        return int(value)
    return (
        float(value) if abs(value) < LINE_LIMIT and Fraction(str(float(value))) == value else value
    )


class Line(NamedTuple):
    """max(a S + b, minimum), rounded "down" or "up"."""

    a: Fraction
    b: Fraction
    minimum: int | None
    rounding: str

    def __str__(self) -> str:
        """Results record this name, so it never changes."""
        if self.minimum is None and self.a == 0 and self.b.denominator == 1:
            return str(self.b)
        rounded = "floor" if self.rounding == "down" else "ceil"
        line = f"{rounded}({plain(self.a)} S {'-' if self.b < 0 else '+'} {plain(abs(self.b))})"
        return line if self.minimum is None else f"max({line}, {self.minimum})"

    @property
    def _least(self) -> int:
        return -_native.max_threshold if self.minimum is None else self.minimum

    def values(self, weights: ArrayLike) -> NDArray[np.int64]:
        """Return the thresholds for these syndrome weights."""
        values = self._rounded(np.asarray(weights).astype(object), 1)
        return np.maximum(np.asarray(values, np.int64), self._least)

    def _rounded(self, weights: NDArray[np.object_], scale: int) -> Any:
        """Return scale * (a S + b), rounded, in Python's integers."""
        common = math.lcm(self.a.denominator, self.b.denominator)
        above = int(self.a * common * scale) * weights + int(self.b * common * scale)
        return above // common if self.rounding == "down" else -(-above // common)

    def fixed_point(self, r: int) -> tuple[int, int, int, bool]:
        """Return the fields of a native Line that has the same values at every weight up to r."""
        return _fixed_point(self, r)


@functools.lru_cache(maxsize=256)
def _fixed_point(line: Line, r: int) -> tuple[int, int, int, bool]:
    if max(abs(line.b), abs(line.a * r + line.b)) >= LINE_LIMIT:
        raise ValueError(
            f"the rule {line} must stay within {LINE_LIMIT} of zero for weights S up to r={r}. "
            "Check a and b, or write it as Threshold(function, name=...)"
        )
    up = line.rounding == "up"  # then the native line counts in halves
    unit = 1 << (_native.line_bits - up)
    weights = np.arange(r + 1).astype(object)
    wanted = line._rounded(weights, 1 + up) * unit
    # The slopes that give these values, with a suitable intercept, form an interval whose ends have
    # denominators up to r. It contains a and is many fixed-point units long, so it also contains a
    # rounded up or down.
    scaled = line.a * 2**_native.line_bits
    gaps = {slope: wanted - slope * weights for slope in (math.floor(scaled), math.ceil(scaled))}
    slope = min(gaps, key=lambda slope: gaps[slope].max() - gaps[slope].min())
    intercept = gaps[slope].max() - up * (unit - 1)
    return intercept % 2**64, slope % 2**64, line._least, up


def lines_of(a: Any, b: Any, minimum: Any, rounding: str) -> tuple[Line, ...]:
    """Return a line for each step, from arguments that are one number or a list of them."""
    given = {"a": a, "b": b, "minimum": minimum}
    lists = {
        name: list(value)
        for name, value in given.items()
        if np.iterable(value) and not isinstance(value, str | bytes)
    }
    lengths = {len(values) for values in lists.values()} or {1}
    if len(lengths) > 1 or not 1 <= max(lengths) <= _native.max_lines:
        listed = " and ".join(f"'{name}' has {len(values)}" for name, values in lists.items())
        raise ValueError(
            f"the lists must have one length, from 1 to {_native.max_lines} steps, but {listed}"
        )
    columns = (lists.get(name, [value] * max(lengths)) for name, value in given.items())
    lines = [
        Line(
            exact("a", slope),
            exact("b", intercept),
            None if least is None else integer("minimum", least, -(2**22), 2**22),
            choice("rounding", rounding, ("down", "up")),
        )
        for slope, intercept, least in zip(*columns, strict=True)
    ]
    while len(lines) > 1 and lines[-1] == lines[-2]:  # the last repeats anyway
        lines.pop()
    return tuple(lines)
