"""Threshold rules that users write."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gf2ring._core import mdpc as _native
from gf2ring._util.checks import integer
from gf2ring.mdpc._elements import code_sizes
from gf2ring.mdpc._line import Line, lines_of, plain

LEVEL_RULES = {"level1": 1, "level3": 3, "level5": 5}
BUILT_IN_RULES = (*LEVEL_RULES, "model")

# Result files store digests, so what they cover never changes without a new version.
DIGEST_STEPS = 4096
_FULL_STEPS = 32
_CROSSINGS = 8

_Weights = NDArray[np.int64]
_Coefficient = float | Fraction


class Sizes(Protocol):
    """Of a code and its errors."""

    @property
    def r(self) -> int: ...
    @property
    def d(self) -> int: ...
    @property
    def t(self) -> int: ...
    @property
    def blocks(self) -> int: ...


def check_name(name: object, taken: Collection[str], what: str) -> None:
    """Raise unless results can record this name."""
    if not isinstance(name, str):
        raise TypeError(f"'name' must be a str, not {type(name).__name__}.")
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError(
            f"'name' must be one line of text with no space at either end, not {name!r}."
        )
    if name in taken:
        raise ValueError(f"The name {name!r} belongs to a built-in {what}. Choose another.")


@dataclass(frozen=True)
class State:
    """What a threshold rule sees of the trials that are not yet decoded.

    Attributes:
        weight: The weight of each trial's syndrome now, as an int64 array.
        initial_weight: The same before the first step.
        step: The number of the step, from 0.
        r: The block size.
        d: The weight of each block of the key.
        t: The weight of the error.
        blocks: The number of blocks.
    """

    __module__ = "gf2ring.mdpc"

    weight: NDArray[np.int64]
    initial_weight: NDArray[np.int64]
    step: int
    r: int
    d: int
    t: int
    blocks: int

    def __repr__(self) -> str:
        return (
            f"<state of {self.weight.size} trials at step {self.step}, "
            f"r={self.r}, d={self.d}, t={self.t}>"
        )


class _PartialState(SimpleNamespace):
    """The state of a rule that is called outside a decoder."""

    def __getattr__(self, name: str) -> Any:
        advice = f": pass it, as in rule(weights, {name}=...)" * (name in State.__annotations__)
        raise AttributeError(f"the rule reads state.{name}, which is not there{advice}")


def affine_digest(name: str) -> str:
    """Return the digest of the affine rule of this name, which spells out its lines."""
    return hashlib.sha256(name.encode()).hexdigest()[:16]


def _affine(lines: tuple[Line, ...], state: State) -> _Weights:
    return lines[min(state.step, len(lines) - 1)].values(state.weight)


@dataclass(frozen=True)
class Threshold:
    """A threshold rule of your own, for `Decoder` and for failure-rate experiments.

    The rule is a pure function, called on many trials at once, at all but black and gray steps.
    Its argument has the int64 arrays ``weight`` and ``initial_weight`` (of the syndrome, now and
    at the start) and the ints ``step`` (from 0), ``r``, ``d``, ``t`` and ``blocks``. It returns an
    integer for each trial, or one for all.

    Positions whose counter reaches that integer are flipped, with no rounding or clamping. Trials
    whose syndrome is zero are finished, and are not passed to the rule.

    A decoder with such a rule is not constant-time, but see `affine`. It pickles if the rule does.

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

    __module__ = "gf2ring.mdpc"

    rule: Callable[[Any], ArrayLike] = field(repr=False, hash=False)
    name: str = field(kw_only=True)
    _lines: tuple[Line, ...] = field(default=(), init=False, repr=False, hash=False)  # if affine

    def __post_init__(self) -> None:
        if not callable(self.rule):
            raise TypeError(
                "'rule' must be a function of the decoder's state, "
                f"not {type(self.rule).__name__}. "
                "For a fixed threshold, give the decoder the integer itself: threshold=36."
            )
        check_name(self.name, BUILT_IN_RULES, "rule")

    @classmethod
    def affine(
        cls,
        a: _Coefficient | Sequence[_Coefficient],
        b: _Coefficient | Sequence[_Coefficient],
        minimum: int | Sequence[int | None] | None,
        *,
        rounding: str = "down",
    ) -> Threshold:
        """Return the rule max(floor(a S + b), minimum) of the syndrome weight S.

        It runs natively and in constant time. It is exact: a float means the decimal that it prints
        as.

        Args:
            a: The slope. A list gives one for each of up to 16 steps, the last one repeating.
                Steps are numbered as in a trace, so entries for black and gray steps are ignored.
            b: The intercept, or a list.
            minimum: The least threshold, or a list. None is no minimum.
            rounding: ``"down"`` or ``"up"``. With ``"up"``, the decoder ``"bike_flip"`` rounds
                only at the end, as it does with a level's rule.

        Examples:
            >>> Threshold.affine(0.0069722, 13.53, 36)
            Threshold(name='max(floor(0.0069722 S + 13.53), 36)')
            >>> rule = Threshold.affine(0.007, [15, 13.5], 36)
            >>> rule([3000, 4900]).tolist(), rule([3000, 4900], step=5).tolist()
            ([36, 49], [36, 47])
        """
        lines = lines_of(a, b, minimum, rounding)
        threshold = cls(functools.partial(_affine, lines), name=" then ".join(map(str, lines)))
        object.__setattr__(threshold, "_lines", lines)
        return threshold

    @classmethod
    def fitted(cls, r: int, d: int, t: int, blocks: int = 2) -> Threshold:
        """Return the affine rule that the method of BIKE 5.2 gives for these sizes.

        Let S0 be the mean syndrome weight, rounded down. The line passes through the unrounded
        ``"model"`` thresholds at S0 and S0 + 1, and its coefficients have ten digits. The rule
        rounds up, and its minimum is (d + 1) // 2. The arguments are those of `Decoder`.

        Examples:
            >>> rule = Threshold.fitted(12323, 71, 134)
            >>> round(rule.a, 9), round(rule.b, 5), rule.minimum
            (0.006254868, 11.10143, 36)
        """
        r, d, t, blocks = code_sizes(r, d, t, blocks)
        line = _native.model_line(r, d, t, blocks)
        if line is None:
            raise ValueError(
                f"at r={r}, d={d}, t={t} the model has no threshold to fit: the counters of wrong "
                "positions are not between those of right ones and d. Use Threshold.affine"
            )
        a, b = (float(f"{coefficient:.10g}") for coefficient in line)
        return cls.affine(a, b, (d + 1) // 2, rounding="up")

    def __call__(self, weights: ArrayLike, step: int = 0, **state: Any) -> Any:
        """Return the rule's threshold for a syndrome weight, or an array for several.

        Args:
            weights: Integers.
            step: The decoder's step, from 0.
            **state: What else a function of yours reads: ``r``, ``d``, ``t``, ``blocks``, and
                ``initial_weight``, which is ``weights`` by default.
        """
        given = np.asarray(weights)
        if given.size and given.dtype.kind not in "iu":
            raise TypeError(f"'weights' must be integers, not {given.dtype}")
        weight = given.astype(np.int64).ravel()
        initial = np.broadcast_to(state.pop("initial_weight", given), given.shape)
        state |= {"weight": weight, "initial_weight": initial.astype(np.int64).ravel()}
        values = self._ask(_PartialState(step=integer("step", step, 0), **state))
        return values.reshape(given.shape) if given.shape else int(values[0])

    def _per_step(self, values: list[Any]) -> Any:
        return tuple(values) if len(values) > 1 else values[0] if values else None

    @property
    def a(self) -> Any:
        """An affine rule's slope, or a tuple if the steps differ. None for a function."""
        return self._per_step([plain(line.a) for line in self._lines])

    @property
    def b(self) -> Any:
        """An affine rule's intercept, or a tuple if the steps differ. None for a function."""
        return self._per_step([plain(line.b) for line in self._lines])

    @property
    def minimum(self) -> Any:
        """An affine rule's least threshold, or a tuple if the steps differ."""
        return self._per_step([line.minimum for line in self._lines])

    @property
    def rounding(self) -> str | None:
        """``"down"`` or ``"up"``. None for a function."""
        return self._lines[0].rounding if self._lines else None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Threshold):
            return NotImplemented
        return (self._lines or self.rule, self.name) == (other._lines or other.rule, other.name)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._lines:
            affine = functools.partial(Threshold.affine, rounding=self._lines[0].rounding)
            return affine, (self.a, self.b, self.minimum)
        return functools.partial(Threshold, name=self.name), (self.rule,)

    def _values(
        self, sizes: Sizes, step: int, weight: _Weights, initial_weight: _Weights
    ) -> NDArray[np.integer[Any]]:
        """Ask the rule, and return its checked answer in the shape of ``weight``."""
        state = State(weight, initial_weight, step, sizes.r, sizes.d, sizes.t, sizes.blocks)
        return self._ask(state)

    def _ask(self, state: Any) -> NDArray[np.integer[Any]]:
        weight, answer = state.weight, self.rule(state)
        if answer is None:
            raise TypeError(
                f"The rule {self.name!r} returned None, not integers: does it lack a 'return'?"
            )
        values = np.asarray(answer)
        if values.dtype.kind not in "iu":
            raise TypeError(
                f"The rule {self.name!r} must return integers, but returned {values.dtype}. "
                "Rounding moves the failure rate, so choose it yourself: "
                "np.floor(x).astype(int) or np.ceil(x).astype(int)."
            )
        if values.shape == weight.shape:
            return values
        if values.ndim == 0:
            return np.full(weight.shape, values)
        raise ValueError(
            f"The rule {self.name!r} must return one integer, or one for each trial "
            f"(shape {weight.shape}), but returned shape {values.shape}."
        )

    def _digest(self, sizes: Sizes, steps: Sequence[int]) -> str:
        """Return 16 hexadecimal digits that change with the rule's values.

        ``steps`` are those at which the decoder calls the rule. It may be undefined at others.
        """
        if self._lines:
            return affine_digest(self.name)
        digest = hashlib.sha256()
        with np.errstate(all="ignore"):  # It is asked about weights that no trial meets.
            for step, weight, initial_weight, rare in _probe_inputs(sizes, steps):
                try:
                    values = self._values(sizes, step, weight.copy(), initial_weight.copy())
                except (LookupError, ValueError, ArithmeticError, AssertionError):
                    if not rare:
                        raise
                    values = np.array([-1])  # stands for an error, as past the end of a table
                digest.update(values.astype("<i8").tobytes())
        return digest.hexdigest()[:16]


# A step, weights, initial weights, and whether a valid rule may raise on these inputs.
_ProbeInputs = Iterator[tuple[int, _Weights, _Weights, bool]]


def _grid(weights: _Weights, initial_weights: _Weights) -> tuple[_Weights, _Weights]:
    return np.tile(weights, len(initial_weights)), np.repeat(initial_weights, len(weights))


def _probe_inputs(sizes: Sizes, steps: Sequence[int]) -> _ProbeInputs:
    """Yield every weight at every step. The first steps also vary the initial weight."""
    heaviest = min(sizes.r, sizes.d * sizes.t)  # of the first syndrome; wrong flips can add to it
    every, beyond = np.split(np.arange(1, sizes.r + 1, dtype=np.int64), [heaviest])
    some = _spread(heaviest, _CROSSINGS)
    for count, step in enumerate(steps):
        yield step, every, every, False
        if len(beyond):
            yield step, *_grid(beyond, some[-1:]), True
        for one in np.split(some, len(some)) if count < _FULL_STEPS else ():
            yield step, *_grid(every, one), False
            yield step, *_grid(one, every), False


def _spread(high: int, count: int) -> NDArray[np.int64]:
    """Return up to ``count`` evenly spaced integers from 1 to ``high``."""
    return np.unique(1 + np.arange(count, dtype=np.int64) * (high - 1) // (count - 1))
