"""From a decoder's arguments to its resolved settings."""

from __future__ import annotations

import difflib
import functools
import math
import numbers
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gf2ring._core import mdpc as _native
from gf2ring._ring.words import check_fits
from gf2ring._util.checks import choice, integer, show
from gf2ring.mdpc._algorithm import Algorithm
from gf2ring.mdpc._elements import code_sizes
from gf2ring.mdpc._line import LINE_LIMIT
from gf2ring.mdpc._table import ALGORITHMS, COMMON_DEFAULTS, MODEL_DEFAULTS, OPTIONS, Row
from gf2ring.mdpc._threshold import BUILT_IN_RULES, LEVEL_RULES, Threshold

KEYWORDS = ("blocks", "algorithm", "threshold", "iterations", *OPTIONS, "backend")  # of Decoder

_MAX_ITERATIONS = 10**6
_UNLIMITED = 2**32 - 1


@dataclass(frozen=True)
class Settings:
    """The arguments of `Decoder`, checked."""

    r: int
    d: int
    t: int
    blocks: int
    threshold: str | Threshold | None
    algorithm: str | Algorithm
    iterations: int | None
    options: tuple[tuple[str, Any], ...]  # those that this decoder uses

    def native(self) -> _native.Settings:
        """Return the settings that the decoder and the simulator run on.

        Do not keep them: they hold the rule where the garbage collector cannot see it.
        """
        name = self.algorithm if isinstance(self.algorithm, str) else ""
        return _native.Settings(name, self.iterations or _UNLIMITED, self._rule(), self._fields)

    @functools.cached_property
    def _fields(self) -> dict[str, Any]:
        fields = {"r": self.r, "d": self.d, "t": self.t, "blocks": self.blocks}
        for name, value in self.options:
            field, convert = OPTIONS[name].field or (name, lambda same: same)
            fields[field] = convert(value)
        return fields

    def _rule(self) -> object:
        if isinstance(self.threshold, Threshold):
            lines = tuple(line.fixed_point(self.r) for line in self.threshold._lines)
            return lines or self._ask_rule
        return LEVEL_RULES.get(self.threshold or "", self.threshold)

    def _ask_rule(
        self, step: int, weight: NDArray[np.int64], initial_weight: NDArray[np.int64]
    ) -> NDArray[np.int32]:
        assert isinstance(self.threshold, Threshold)
        values = self.threshold._values(self, step, weight, initial_weight)
        # No counter comes near these bounds, so they change no flip.
        bounded = np.minimum(values.astype(np.float64), _native.max_threshold)
        return np.maximum(bounded, -_native.max_threshold).astype(np.int32)


def resolve(
    sizes: tuple[Any, Any, Any, Any],
    threshold: Any,
    algorithm: Any,
    iterations: Any,
    given: dict[str, Any],
) -> Settings:
    """Check the arguments of `Decoder`, and fill in what they leave open."""
    r, d, t, blocks = code_sizes(*sizes)
    refuse_unknown("Decoder", given, KEYWORDS)
    row = _row(algorithm)
    if isinstance(algorithm, str):
        algorithm = str(algorithm)
    threshold = _rule(threshold, algorithm, row)
    defaults = defaults_of(algorithm, threshold)

    def value_of(name: str, value: Any) -> Any:
        return (
            _default(name, defaults[name], algorithm, threshold, d, t) if value is None else value
        )

    if iterations is not None or "iterations" in defaults:
        iterations = integer("iterations", value_of("iterations", iterations), 1, _MAX_ITERATIONS)
    options = {
        name: option.check(name, value_of(name, given.get(name)))
        for name, option in OPTIONS.items()
        if name in defaults
    }
    if options.get("ties") == "lowest":
        del options["draw_seed"]
    for name, value in given.items():
        if name not in options and value is not None:
            _refuse(name, algorithm)
    settings = Settings(r, d, t, blocks, threshold, algorithm, iterations, tuple(options.items()))
    _check_together(settings, options)
    return settings


def defaults_of(algorithm: object, threshold: object) -> dict[str, Any]:
    """Return the options that a decoder can use, with their defaults as its table gives them."""
    row = ALGORITHMS.get(algorithm) if isinstance(algorithm, str) else None
    model = isinstance(threshold, str) and threshold == "model"
    return (row.defaults if row else {}) | COMMON_DEFAULTS | (MODEL_DEFAULTS if model else {})


def refuse_unknown(function: str, given: Iterable[str], known: Collection[str]) -> None:
    """Raise for a keyword that is not known, and name the nearest."""
    for name in given:
        if name not in known:
            near = difflib.get_close_matches(name, known, 1)
            hint = f"Did you mean '{near[0]}'?" if near else f"It takes {', '.join(known)}."
            raise TypeError(f"{function} has no argument '{name}'. {hint}")


def _row(algorithm: Any) -> Row:
    if isinstance(algorithm, Algorithm):
        return Row({}, uses_threshold=False)
    if callable(algorithm) and not isinstance(algorithm, Threshold):
        raise TypeError("'algorithm' is a bare function: pass mdpc.Algorithm(function, name=...)")
    return ALGORITHMS[choice("algorithm", algorithm, ALGORITHMS)]


def _rule(threshold: Any, algorithm: str | Algorithm, row: Row) -> str | Threshold | None:
    if not row.uses_threshold:
        if threshold is not None:
            raise ValueError(f"algorithm {algorithm!r} does not use 'threshold': leave it out")
        return None
    if isinstance(threshold, Threshold):
        return threshold
    if isinstance(threshold, str) and threshold in BUILT_IN_RULES:
        return str(threshold)
    if isinstance(threshold, numbers.Integral):
        return Threshold.affine(0, integer("threshold", threshold, 0, LINE_LIMIT - 1), None)
    rules = (
        f"{', '.join(map(repr, BUILT_IN_RULES))}, an integer, Threshold.fitted(r, d, t), "
        "Threshold.affine(a, b, minimum) or Threshold(function, name=...)"
    )
    if threshold is None:
        raise TypeError(f"algorithm {algorithm!r} needs 'threshold': {rules}")
    error = ValueError if isinstance(threshold, str) else TypeError
    raise error(f"'threshold' must be {rules}, but is {show(threshold)}")


def _default(name: str, default: Any, algorithm: Any, threshold: Any, d: int, t: int) -> Any:
    if default is None:
        raise ValueError(f"algorithm {algorithm!r} needs '{name}': it has no usual number")
    if not isinstance(default, dict):
        return default
    if "sum" in default:
        total = math.floor(np.dot(default["sum"], [1, d, t, d * t]))
        return min(total, _MAX_ITERATIONS) if name == "iterations" else total
    if threshold in default:
        return default[threshold]
    example = OPTIONS[name].check(name, default["level1"])
    raise ValueError(
        f"this algorithm needs '{name}', since threshold={threshold!r} names no level "
        f"(level 1 has {name}={example})"
    )


def _refuse(name: str, algorithm: str | Algorithm) -> None:
    """Raise for an option that the decoder does not use."""
    users = [other for other, row in ALGORITHMS.items() if name in row.defaults]
    if name in MODEL_DEFAULTS:
        raise ValueError(f"'{name}' goes with threshold='model' alone: leave it out")
    if algorithm in users:
        raise ValueError(f"'{name}' has no effect without ties='random': leave it out")
    raise ValueError(
        f"algorithm {algorithm!r} does not use '{name}': leave it out, or choose "
        + " or ".join(map(repr, users))
    )


def _check_together(settings: Settings, options: dict[str, Any]) -> None:
    n = settings.blocks * settings.r
    if options["near_codewords"] and settings.r % 2 == 0:
        raise ValueError(f"'near_codewords' needs an odd r, but r={settings.r}")
    if "fix_flips" in options:
        integer("fix_flips", options["fix_flips"], 1, n)
    if "alpha" in options:
        if settings.t == n:
            raise ValueError(f"belief propagation needs 't' below the {n} positions")
        advice = "take a smaller code, or an algorithm that flips bits, such as 'bf_max'"
        check_fits((n, settings.d), 8, "belief propagation's table of messages", advice)
    if settings.algorithm == "step_by_step" and n * settings.d >= 2**32:
        raise ValueError(f"'step_by_step' needs blocks * r * d below 2^32, not {n * settings.d}")
    settings._rule()  # a line must fit at this r
