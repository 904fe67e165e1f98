"""From a decoder's options to its resolved settings."""

from __future__ import annotations

import bisect
import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import bike as _native
from gf2ring._util.checks import MAX_R, block_size, choice, integer, show
from gf2ring.bike._threshold import BUILT_IN_RULES, LEVEL_RULES, Threshold

ALGORITHMS = ("bgf", "bg", "classic", "backflip", "bike_flip")
DEFAULT_GRAY_MARGIN = 3

_BLACK_GRAY = ("bgf", "bg")
_DEFAULT_ITERATIONS = {"bgf": 5, "bike_flip": 7}
_MAX_ITERATIONS = 10**6
_DELTAS = {"level1": 3, "level3": 5, "level5": 6}
_LIFETIMES = {"level1": (1.1, 0.45), "level3": (1.41, 0.36), "level5": (1.0, 0.45)}


@dataclass(frozen=True)
class Settings:
    """The arguments of `Decoder`, checked. An option that the algorithm does not use is None."""

    r: int
    d: int
    t: int
    threshold: str | Threshold
    algorithm: str
    iterations: int
    gray_margin: int | None
    masked_threshold: int | None
    delta: int | None
    lifetime: tuple[float, float] | None

    @property
    def steps(self) -> int:
        """A black-gray iteration is three steps. BGF has one, and BG has no other kind."""
        triples = {"bgf": 1, "bg": self.iterations}.get(self.algorithm, 0)
        return self.iterations + 2 * triples

    def native(self) -> _native.Settings:
        """Return the settings that the decoder and the simulator run on."""
        return _native.Settings(
            self.r,
            self.d,
            self.t,
            self.algorithm,
            self.steps,
            LEVEL_RULES.get(self.threshold) if isinstance(self.threshold, str) else self._ask_rule,
            self.gray_margin or 0,
            self.masked_threshold or 0,
            self.delta or 0,
            _lifetime_margins(*(self.lifetime or (0, 0))),
        )

    def _ask_rule(
        self, step: int, weight: NDArray[np.int64], initial_weight: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        assert isinstance(self.threshold, Threshold)
        values = self.threshold._values(self.r, self.d, self.t, step, weight, initial_weight)
        # No counter comes near these bounds, so they change no flip.
        bounded = np.minimum(values.astype(np.float64), _native.max_threshold)
        return np.maximum(bounded, -_native.max_threshold).astype(np.int32)


def resolve(
    r: Any,
    d: Any,
    t: Any,
    threshold: Any,
    algorithm: Any,
    iterations: Any,
    gray_margin: Any,
    masked_threshold: Any,
    delta: Any,
    lifetime: Any,
) -> Settings:
    """Check the arguments of `Decoder`, and fill in what they leave open."""
    r = block_size(r)
    d = integer("d", d, 1)
    if d > r:
        raise ValueError(f"'d' is the weight of one block, so at most r={r}, but is {show(d)}")
    t = integer("t", t, 1)
    if t > 2 * r:
        raise ValueError(f"'t' is the weight of the error, so at most 2r={2 * r}, but is {show(t)}")
    threshold = _rule(threshold)
    algorithm = choice("algorithm", algorithm, ALGORITHMS)

    if iterations is None:
        if algorithm not in _DEFAULT_ITERATIONS:
            raise ValueError(f"algorithm {algorithm!r} needs 'iterations': it has no usual number")
        iterations = _DEFAULT_ITERATIONS[algorithm]
    iterations = integer("iterations", iterations, 1, _MAX_ITERATIONS)

    if algorithm in _BLACK_GRAY:
        gray_margin = integer("gray_margin", gray_margin, 0, MAX_R)
        if masked_threshold is None:
            masked_threshold = (d + 1) // 2 + 1
        masked_threshold = integer("masked_threshold", masked_threshold, 0, MAX_R)
    else:
        if isinstance(gray_margin, numbers.Integral) and gray_margin == DEFAULT_GRAY_MARGIN:
            gray_margin = None
        _refuse("gray_margin", gray_margin, algorithm, _BLACK_GRAY)
        _refuse("masked_threshold", masked_threshold, algorithm, _BLACK_GRAY)

    if algorithm == "bike_flip":
        delta = integer("delta", _or_level("delta", delta, _DELTAS, threshold), -MAX_R, MAX_R)
    else:
        _refuse("delta", delta, algorithm, ("bike_flip",))

    if algorithm == "backflip":
        lifetime = _lifetime(_or_level("lifetime", lifetime, _LIFETIMES, threshold))
    else:
        _refuse("lifetime", lifetime, algorithm, ("backflip",))

    return Settings(
        r, d, t, threshold, algorithm, iterations, gray_margin, masked_threshold, delta, lifetime
    )


def _rule(threshold: Any) -> str | Threshold:
    if isinstance(threshold, Threshold):
        return threshold
    if isinstance(threshold, str) and threshold in BUILT_IN_RULES:
        return str(threshold)
    error = ValueError if isinstance(threshold, str) else TypeError
    raise error(
        f"'threshold' must be {', '.join(map(repr, BUILT_IN_RULES))} or "
        f"bike.Threshold(function, name=...), but is {show(threshold)}"
    )


def _refuse(name: str, value: Any, algorithm: str, users: tuple[str, ...]) -> None:
    if value is not None:
        raise ValueError(
            f"algorithm {algorithm!r} does not use '{name}': leave it out, or choose "
            + " or ".join(map(repr, users))
        )


def _or_level(name: str, value: Any, published: dict[str, Any], threshold: str | Threshold) -> Any:
    """Return the value that was given, or else the one published for the threshold's level."""
    if value is not None:
        return value
    if isinstance(threshold, str) and threshold in published:
        return published[threshold]
    raise ValueError(
        f"this algorithm needs '{name}', since threshold={threshold!r} names no level "
        f"(level 1 has {name}={published['level1']})"
    )


def _lifetime(pair: Any) -> tuple[float, float]:
    values = list(pair) if np.iterable(pair) else []
    if len(values) != 2 or not all(isinstance(c, numbers.Real) for c in values):
        raise TypeError(f"'lifetime' must be a pair of numbers (c0, c1), but is {show(pair)}")
    c0, c1 = map(float, values)
    if not (math.isfinite(c0) and 0 <= c1 < math.inf):
        raise ValueError(f"'lifetime' needs finite (c0, c1) with c1 >= 0, but is {show(pair)}")
    return c0, c1


def _lifetime_margins(c0: float, c1: float) -> tuple[int, ...]:
    """Return the least excess of a counter that earns a lifetime of 2, 3, ... steps."""
    excesses = range(2 * _native.max_threshold)
    return tuple(
        bisect.bisect_left(excesses, float(steps), key=lambda excess: c0 + c1 * excess)
        for steps in range(2, _native.max_lifetime + 1)
    )
