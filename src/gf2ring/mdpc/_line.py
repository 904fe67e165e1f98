"""Affine threshold rules, exactly and in the fixed point of the native decoders."""

from __future__ import annotations

import functools
import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import mdpc as _native
from gf2ring._util.checks import show

_LIMIT = 2**14 - 1  # on the size of a line's values


def exact(name: str, value: Any) -> Fraction:
    """Return a number as a fraction. A float means the decimal that it prints as."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise TypeError(f"'{name}' must be a number, but is {show(value)}")
    try:
        return Fraction(str(value))
    except ValueError:
        raise ValueError(f"'{name}' must be finite, but is {show(value)}") from None


def _written(value: Fraction) -> str:
    if value.denominator != 1 and abs(value) < _LIMIT and Fraction(str(float(value))) == value:
        return str(float(value))
    return str(value)


class Line(NamedTuple):
    """max(a S + b, minimum), rounded "down" or "up"."""

    a: Fraction
    b: Fraction
    minimum: int
    rounding: str

    def __str__(self) -> str:
        rounded = "floor" if self.rounding == "down" else "ceil"
        b = f"{'-' if self.b < 0 else '+'} {_written(abs(self.b))}"
        return f"max({rounded}({_written(self.a)} S {b}), {self.minimum})"

    def values(self, state: Any) -> NDArray[np.int64]:
        """The rule, as a function of a decoder's state."""
        values = self._rounded(np.asarray(state.weight).astype(object), 1)
        return np.maximum(np.asarray(values, np.int64), self.minimum)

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
    if max(abs(line.b), abs(line.a * r + line.b)) >= _LIMIT:
        raise ValueError(
            f"the rule {line} must stay within {_LIMIT} of zero for weights S up to r={r}. "
            "Check a and b, or write it as Threshold(function, name=...)"
        )
    up = line.rounding == "up"  # then the native line counts in halves
    unit = 1 << (_native.line_bits - up)
    weights = np.arange(r + 1).astype(object)
    wanted = line._rounded(weights, 1 + up) * unit
    # The slopes that some intercept completes lie between two fractions with denominators up to r.
    # That interval holds a and is many units long, so it holds a neighbour of a too.
    scaled = line.a * 2**_native.line_bits
    gaps = {slope: wanted - slope * weights for slope in (math.floor(scaled), math.ceil(scaled))}
    slope = min(gaps, key=lambda slope: gaps[slope].max() - gaps[slope].min())
    intercept = gaps[slope].max() - up * (unit - 1)
    return intercept % 2**64, slope % 2**64, line.minimum, up
