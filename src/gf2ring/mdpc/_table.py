"""The decoders of csrc/mdpc/table.h, and what each of their options may be."""

from __future__ import annotations

import bisect
import hashlib
import inspect
import json
import math
import numbers
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gf2ring._core import mdpc as _native
from gf2ring._util.checks import choice, integer, show

_FAR = 2**22  # beyond any counter


class Row(NamedTuple):
    """A decoder. table.h describes the defaults."""

    defaults: dict[str, Any]
    uses_threshold: bool


ALGORITHMS = {name: Row(json.loads(defaults), asks) for name, defaults, asks in _native.table()}

# The options, with their defaults, that go with any decoder, and with the model threshold.
COMMON_DEFAULTS = {"near_codewords": False}
MODEL_DEFAULTS = {"model_floor": True, "model_errors": "assumed"}


class Option(NamedTuple):
    """A keyword argument of `Decoder`."""

    kind: str  # "int", "float", "bool", "choice" or "pair"
    help: str
    # Checks a value, given the option's name, and returns it in canonical form.
    check: Callable[[str, Any], Any]
    # The native field that holds it, if that has another name, and how to compute that.
    field: tuple[str, Callable[[Any], Any]] | None = None
    choices: tuple[str, ...] = ()
    # Whether it is left out of a decoder's description at its default, as older results lack it.
    implicit: bool = False

    @property
    def description(self) -> str:
        return self.help + f": {' or '.join(map(repr, self.choices))}" * bool(self.choices)


def _integer(help: str, low: int, high: int, **more: Any) -> Option:
    return Option("int", help, lambda name, value: integer(name, value, low, high), **more)


def _switch(help: str) -> Option:
    def check(name: str, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"'{name}' must be True or False, but is {show(value)}")
        return bool(value)

    return Option("bool", help, check, implicit=True)


def _either(help: str, usual: str, other: str, field: str, implicit: bool = False) -> Option:
    def check(name: str, value: Any) -> str:
        return choice(name, value, (usual, other))

    return Option("choice", help, check, (field, other.__eq__), (usual, other), implicit)


def _alpha(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"'{name}' must be a number, but is {show(value)}")
    if not 0 < float(value) <= 1:
        raise ValueError(f"'{name}' must be above 0 and at most 1, but is {show(value)}")
    return float(value)


def _lifetime(name: str, pair: Any) -> tuple[float, float]:
    values = list(pair) if np.iterable(pair) else []
    if len(values) != 2 or not all(isinstance(c, numbers.Real) for c in values):
        raise TypeError(f"'{name}' must be a pair of numbers (c0, c1), but is {show(pair)}")
    c0, c1 = map(float, values)
    if not (math.isfinite(c0) and 0 <= c1 < math.inf):
        raise ValueError(f"'{name}' needs finite (c0, c1) with c1 >= 0, but is {show(pair)}")
    return c0, c1


def _lifetime_margins(pair: tuple[float, float]) -> tuple[int, ...]:
    """Return the least excess of a counter that earns a lifetime of 2, 3, ... steps."""
    c0, c1 = pair
    excesses = range(2 * _native.max_threshold)
    return tuple(
        bisect.bisect_left(excesses, float(steps), key=lambda excess: c0 + c1 * excess)
        for steps in range(2, _native.max_lifetime + 1)
    )


def generator_key(label: str) -> tuple[int, ...]:
    """Return the four words that a label stands for. Stored seeds rely on this never changing."""
    return struct.unpack("<4Q", hashlib.shake_256(label.encode()).digest(32))


OPTIONS = {
    "gray_margin": _integer("how far below the threshold a counter is still gray", 0, _FAR),
    "masked_threshold": _integer(
        "the threshold for black and gray positions, (d + 1) // 2 + 1 by default", 0, _FAR
    ),
    "delta": _integer("what BIKE-Flip adds to its decreasing threshold", -_FAR, _FAR),
    "lifetime": Option(
        "pair",
        "(c0, c1): a flip is undone after floor(c0 + c1 (counter - threshold)) steps",
        _lifetime,
        ("lifetime_margins", _lifetime_margins),
    ),
    "choose": _either(
        "which of BIKE-Flip's two thresholds is used", "larger", "smaller", "chooses_smaller", True
    ),
    "fix_flips": _integer("the flips of PickyFix's first step", 1, _native.max_blocks * _FAR),
    "ties": _either("which of equal counters are flipped", "lowest", "random", "random_ties"),
    "draw_seed": _integer(
        "the seed of the decoder's own draws",
        0,
        2**63 - 1,
        field=("draw_key", lambda seed: generator_key(f"gf2ring decoder {seed:x}")),
    ),
    "alpha": Option("float", "the factor on each message from a check", _alpha),
    "decision": _either(
        "how beliefs become an estimate", "belief", "weighted", "weighted_decision"
    ),
    "near_codewords": _switch("whether to detect and flip a near-codeword after each step"),
    "model_floor": _switch("whether the model threshold is at least (d + 1) // 2"),
    "model_errors": _either(
        "the number of errors that the model threshold is given",
        "assumed",
        "true",
        "model_knows_errors",
        True,
    ),
}


def describe_options(docstring: str) -> str:
    """Return the docstring with a list of the options in place of its line ``{options}``."""
    defaults: dict[str, Any] = COMMON_DEFAULTS | MODEL_DEFAULTS
    for row in ALGORITHMS.values():
        defaults |= row.defaults
    items = []
    for name, option in OPTIONS.items():
        users = ", ".join(repr(user) for user, row in ALGORITHMS.items() if name in row.defaults)
        scope = users or ("threshold='model'" if name in MODEL_DEFAULTS else "any algorithm")
        default = defaults[name]  # a dict if it depends on the level or the sizes
        usual = "" if isinstance(default, dict) else f" The default is {default!r}."
        items.append(f"- ``{name}``, for {scope}: {option.description}.{usual}")
    return inspect.cleandoc(docstring).replace("{options}", "\n".join(items))
