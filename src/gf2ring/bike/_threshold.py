"""Threshold rules that users write."""

from __future__ import annotations

import functools
import hashlib
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL_RULES = {"level1": 1, "level3": 3, "level5": 5}
BUILT_IN_RULES = (*LEVEL_RULES, "model")

# Result files store digests over this grid, so it never changes.
_GRID_STEPS = 32
_GRID_WEIGHTS = 1024
_GRID_INITIAL_WEIGHTS = 8


@dataclass(frozen=True)
class State:
    """What a threshold rule sees of the trials that are not yet decoded."""

    weight: NDArray[np.int64]
    initial_weight: NDArray[np.int64]
    step: int
    r: int
    d: int
    t: int

    def __repr__(self) -> str:
        return (
            f"<state of {self.weight.size} trials at step {self.step}, "
            f"r={self.r}, d={self.d}, t={self.t}>"
        )


class Threshold:
    """A threshold rule of your own, for `Decoder` and for failure-rate experiments.

    The rule is a pure function, called on many trials at once at each step that is not masked.
    Its argument has the int64 arrays ``weight`` and ``initial_weight`` (of the syndrome, now and
    at the start) and the ints ``step`` (from 0), ``r``, ``d`` and ``t``. It returns an integer for
    each trial, or one for all. Positions whose counter reaches that integer are flipped: nothing
    is rounded or clamped. Trials whose syndrome is zero are over, and are not shown to the rule.

    A decoder with such a rule is not constant-time. It pickles if the rule does.

    Args:
        rule: The function.
        name: What results record of the rule, beside a digest of its values.

    Examples:
        >>> import numpy as np
        >>> def rounded_up(state):
        ...     return np.maximum(np.ceil(0.0069722 * state.weight + 13.53), 36).astype(int)
        >>> Threshold(rounded_up, name="level1, rounded up")
        Threshold(name='level1, rounded up')
    """

    __module__ = "gf2ring.bike"
    __slots__ = ("_name", "_rule")

    def __init__(self, rule: Callable[[Any], ArrayLike], *, name: str) -> None:
        if not callable(rule):
            raise TypeError(
                f"'rule' must be a function of the decoder's state, not {type(rule).__name__}. "
                "For a fixed threshold, pass lambda state: 36."
            )
        if not isinstance(name, str):
            raise TypeError(f"'name' must be a str, not {type(name).__name__}.")
        if not name or name != name.strip() or not name.isprintable():
            raise ValueError(
                f"'name' must be one line of text with no space at either end, not {name!r}."
            )
        if name in BUILT_IN_RULES:
            raise ValueError(f"The name {name!r} belongs to a built-in rule. Choose another.")
        self._rule = rule
        self._name = name

    @property
    def rule(self) -> Callable[[Any], ArrayLike]:
        """The function."""
        return self._rule

    @property
    def name(self) -> str:
        """The name that results record."""
        return self._name

    def __repr__(self) -> str:
        return f"Threshold(name={self._name!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Threshold):
            return NotImplemented
        return (self._rule, self._name) == (other._rule, other._name)

    def __hash__(self) -> int:
        return hash(self._name)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Threshold, name=self._name), (self._rule,)

    def _values(
        self,
        r: int,
        d: int,
        t: int,
        step: int,
        weight: NDArray[np.int64],
        initial_weight: NDArray[np.int64],
    ) -> NDArray[np.integer[Any]]:
        """Ask the rule, and return its checked answer in the shape of ``weight``."""
        values = np.asarray(self._rule(State(weight, initial_weight, step, r, d, t)))
        if values.dtype.kind not in "iu":
            raise TypeError(
                f"The rule {self._name!r} must return integers, but returned {values.dtype}. "
                "Rounding moves the failure rate, so choose it yourself: "
                "np.floor(x).astype(int) or np.ceil(x).astype(int)."
            )
        if values.shape == weight.shape:
            return values
        if values.ndim == 0:
            return np.full(weight.shape, values)
        raise ValueError(
            f"The rule {self._name!r} must return one integer, or one for each trial "
            f"(shape {weight.shape}), but returned shape {values.shape}."
        )

    def _digest(self, r: int, d: int, t: int, steps: Iterable[int]) -> str:
        """Return 16 hexadecimal digits that change with the rule's values on a fixed grid.

        ``steps`` are those at which the decoder asks the rule, which need know no others.
        """
        heaviest = min(r, d * t)
        weight, initial_weight = (
            axis.ravel()
            for axis in np.meshgrid(
                _spread(heaviest, _GRID_WEIGHTS), _spread(heaviest, _GRID_INITIAL_WEIGHTS)
            )
        )
        digest = hashlib.sha256()
        with np.errstate(all="ignore"):  # The grid has weights that no trial meets.
            for step in itertools.islice(steps, _GRID_STEPS):
                values = self._values(r, d, t, step, weight.copy(), initial_weight.copy())
                digest.update(values.astype("<i8").tobytes())
        return digest.hexdigest()[:16]


def _spread(high: int, count: int) -> NDArray[np.int64]:
    """Return up to ``count`` evenly spaced integers from 1 to ``high``."""
    return np.unique(1 + np.arange(count, dtype=np.int64) * (high - 1) // (count - 1))
